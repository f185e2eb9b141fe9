CREATE VIEW uniformity AS
-- Each value in a function, with the widest scope over which all its components are proved uniform:
-- `dispatch` (or draw), `workgroup`, `subgroup`, `quad` or `none`.
SELECT
    defined.module AS module,
    defined.value AS value,
    coalesce(
        (SELECT name FROM name WHERE id = defined.value),
        (SELECT name FROM name WHERE id = defined.cell),
        -- A temporary goes by the variable that it is stored in, and a load by what it reads.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN defined.value AND defined.value + 4
            AND store.value = defined.value AND name != 'param'),
        (SELECT name FROM load JOIN name ON id = load.deref WHERE load = defined.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    coalesce((
        SELECT CASE within
            WHEN 'quad' THEN 'none' WHEN 'subgroup' THEN 'quad'
            WHEN 'workgroup' THEN 'subgroup' ELSE 'workgroup' END
        FROM varying_value WHERE value = defined.value
        ORDER BY instr('quad subgroup workgroup dispatch', within) LIMIT 1
    ), 'dispatch') AS scope,
    (SELECT coalesce(sum(components), 0) FROM varying_value WHERE value = defined.value)
        AS varying_components,
    defined.op AS op,
    defined.block AS block,
    (SELECT text FROM listing WHERE id = defined.value) AS text
FROM (
    -- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
    SELECT modules.module, instruction AS value, block, op, type, 0 AS cell, instruction AS place
    FROM modules
    CROSS JOIN instruction ON instruction BETWEEN modules.id AND modules.last_id
    WHERE block != 0
    UNION ALL
    SELECT modules.module, value, block, 'phi', type, cell, (
        SELECT min(id) FROM source_line WHERE id BETWEEN implied_value.block
            AND (SELECT last FROM block WHERE block = implied_value.block)
    )
    FROM modules
    CROSS JOIN implied_value ON value BETWEEN modules.id AND modules.last_id
    WHERE kind = 'phi'
) AS defined
CROSS JOIN type ON type.type = defined.type
LEFT JOIN source_line ON source_line.id = defined.place
LEFT JOIN source_file ON source_file.file = source_line.file
WHERE type.kind != 'pointer'
    AND NOT EXISTS (SELECT 1 FROM opaque_type WHERE type = defined.type AND kind = 'void')
