CREATE VIEW invariants AS
-- The values that a loop computes or uses, and that are the same on each of its iterations.
SELECT
    modules.module AS module,
    invariant.loop AS loop,
    invariant.value AS value,
    coalesce(
        (SELECT name FROM name WHERE id = invariant.value),
        (SELECT name FROM name WHERE id = implied_value.cell),
        -- A temporary goes by the variable that it is stored in, and a load by what it reads.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN invariant.value AND invariant.value + 4
            AND store.value = invariant.value),
        (SELECT name FROM load JOIN name ON id = load.deref WHERE load = invariant.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    coalesce(instruction.op, 'phi') AS op,
    coalesce(instruction.block, implied_value.block) >= invariant.loop AS in_loop,
    EXISTS (
        SELECT 1 FROM hoistable
        WHERE hoistable.loop = invariant.loop AND hoistable.value = invariant.value
    ) AS hoistable,
    (SELECT text FROM listing WHERE id = invariant.value) AS text
FROM modules
-- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
CROSS JOIN invariant ON invariant.loop BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = invariant.value
LEFT JOIN implied_value ON implied_value.value = invariant.value
LEFT JOIN source_line ON source_line.id = coalesce(instruction.instruction, (
    SELECT min(id) FROM source_line
    WHERE id BETWEEN implied_value.block
        AND (SELECT last FROM block WHERE block = implied_value.block)
))
LEFT JOIN source_file ON source_file.file = source_line.file
