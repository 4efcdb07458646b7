-- What equiv found in the draft.
ALTER TABLE members ALTER id RESTART WITH 4;
ALTER TABLE loans ALTER fee TYPE numeric, ADD CHECK (days > 0);
CREATE VIEW long_loans AS SELECT id, title FROM loans WHERE days > 14;
