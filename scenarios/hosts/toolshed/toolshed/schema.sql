CREATE TABLE volunteers (
    id            INTEGER PRIMARY KEY,
    username      TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL
);

-- AUTOINCREMENT, so a page left open never acts on a newer record with a reused id.
CREATE TABLE tools (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    tag           TEXT NOT NULL UNIQUE COLLATE NOCASE,
    name          TEXT NOT NULL,
    category      TEXT NOT NULL,
    shelf         TEXT NOT NULL,
    deposit_pence INTEGER NOT NULL CHECK (deposit_pence >= 0),
    description   TEXT NOT NULL
);

CREATE TABLE members (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    email     TEXT NOT NULL UNIQUE COLLATE NOCASE,
    phone     TEXT NOT NULL,
    joined_on DATE NOT NULL
);

CREATE TABLE loans (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    tool_id     INTEGER NOT NULL REFERENCES tools ON DELETE CASCADE,
    member_id   INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lent_on     DATE NOT NULL,
    due_on      DATE NOT NULL CHECK (due_on >= lent_on),
    returned_on DATE
);

-- A tool can only be in one pair of hands.
CREATE UNIQUE INDEX one_open_loan ON loans (tool_id) WHERE returned_on IS NULL;
