CREATE TABLE members (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  mail TEXT NOT NULL UNIQUE,
  active BOOLEAN NOT NULL DEFAULT 1
);
CREATE TABLE loans (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  member_id INTEGER NOT NULL REFERENCES members (id),
  title TEXT NOT NULL,
  days INTEGER NOT NULL CHECK (days > 0),
  fee NUMERIC,
  note TEXT
);
CREATE VIEW long_loans AS SELECT id, title FROM loans WHERE days > 14;

INSERT INTO members VALUES (1, 'one@example.com', 1), (2, 'two@example.com', 0), (3, 'left@example.com', 0);
DELETE FROM members WHERE id = 3;
INSERT INTO loans VALUES
  (1, 1, 'Tides', 7, 0.875, ''),
  (2, 1, 'Knots', 21, 2.625, NULL),
  (3, 2, 'Café Stories', 28, 3.5, 'cover torn');
