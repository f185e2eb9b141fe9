CREATE VIEW findings AS
-- What the last `lint --db` of each module found, less what comments silence. `check` is a word of
-- SQL's, so `check_id` has the same. `notes` is JSON.
SELECT
    modules.module AS module,
    found.check_id AS "check",
    found.check_id AS check_id,
    found.severity AS severity,
    found.message AS message,
    found.file AS file,
    found.line AS line,
    found.function AS function,
    found.instruction AS instruction,
    found.text AS text,
    found.notes AS notes
FROM modules
JOIN shaderfacts_findings AS found ON found.module = modules.module AND found.id = modules.id
