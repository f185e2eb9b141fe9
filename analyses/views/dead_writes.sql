CREATE VIEW dead_writes AS
-- The stores and copies that nothing can observe.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = block.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = block.function)
    ) AS function,
    dead_write.write AS instruction,
    source_file.path AS file,
    source_line.line AS line,
    coalesce(
        (SELECT name FROM name WHERE id = dead_write.deref),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = dead_write.deref)
    ) AS target,
    dead_write.reason AS reason,
    (SELECT text FROM listing WHERE id = dead_write.write) AS text
FROM modules
-- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
CROSS JOIN dead_write ON dead_write.write BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = dead_write.write
LEFT JOIN block ON block.block = instruction.block
LEFT JOIN source_line ON source_line.id = dead_write.write
LEFT JOIN source_file ON source_file.file = source_line.file
