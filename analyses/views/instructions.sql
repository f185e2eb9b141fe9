CREATE VIEW instructions AS
-- Leads an id back to its module, its own id there, its name, its text and its source line.
WITH known (id, text, named_by, placed_at) AS (
    -- SQLite searches each part by its key only if the parts' columns have one affinity.
    SELECT id, +text, id, +id FROM listing
    UNION ALL
    -- A deref has its path for a name, and the line of the first instruction that computes it.
    SELECT id, NULL, id, (SELECT instruction FROM deref_instruction WHERE deref = name.id) + 0
    FROM name
    WHERE NOT EXISTS (SELECT 1 FROM listing WHERE listing.id = name.id)
    UNION ALL
    -- A value that the rules imply has its variable's name, and the line of its place in the code.
    SELECT value, '(' || kind || ')', cell, (
        SELECT min(id) FROM source_line
        WHERE id BETWEEN value & ~(2097151 << 21)
            AND (SELECT last FROM block WHERE block.block = implied_value.block)
    ) FROM implied_value
)
SELECT
    known.id AS id,
    input.module AS module,
    CASE WHEN known.text GLOB '%* = *' OR known.text GLOB 'ssa_* = *'
        THEN substr(known.text, 1, instr(known.text, ' = ') - 1) END AS own_id,
    (SELECT name FROM name WHERE id = known.named_by) AS name,
    known.text AS text,
    (SELECT path FROM source_line JOIN source_file USING (file) WHERE id = known.placed_at) AS file,
    (SELECT line FROM source_line WHERE id = known.placed_at) AS line
FROM shaderfacts_inputs AS input
-- The same condition twice, so that a search can start from either side.
JOIN known ON known.id BETWEEN input.id AND input.id + 4398046511103
    AND input.id = known.id & ~4398046511103
