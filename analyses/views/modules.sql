CREATE VIEW modules AS
-- One row for each input module. Its rows in every table have a first column from id to last_id.
SELECT
    input.module AS module,
    CASE WHEN coalesce(input.error, stored.error) IS NULL THEN 'ok' ELSE 'failed' END AS status,
    CASE WHEN stored.error GLOB 'line [0-9]*' THEN input.file || ':' || substr(stored.error, 6)
        ELSE coalesce(input.error, input.module || ': ' || stored.error) END AS error,
    stored.stage AS stage,
    stored.instructions AS instructions,
    stored.unknown AS unknown,
    input.file AS path,
    input.relative AS relative_path,
    input.id AS id,
    input.id + 4398046511103 AS last_id
FROM shaderfacts_inputs AS input
LEFT JOIN shaderfacts_modules AS stored ON stored.id = input.id
WHERE input.id IS NULL OR stored.recipe IS NOT NULL
