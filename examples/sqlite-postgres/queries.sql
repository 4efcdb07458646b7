-- name: fees by member
SELECT member_id, sum(fee) AS fees FROM loans GROUP BY member_id ORDER BY member_id;

-- name: long loans
SELECT * FROM long_loans;

-- name: loans with no note
SELECT id FROM loans WHERE note IS NULL;

-- name: a new loan
INSERT INTO loans (member_id, title, days) VALUES (2, 'Maps', 7) RETURNING id;

-- name: a loan of no days
INSERT INTO loans (member_id, title, days) VALUES (2, 'Maps', 0);
