CREATE VIEW loops AS
-- Each loop, with its trip counts where they are proved.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = loop.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = loop.function)
    ) AS function,
    loop.loop AS loop,
    source_file.path AS file,
    source_line.line AS line,
    loop.depth AS depth,
    nullif(loop.parent, 0) AS parent,
    (SELECT trips FROM trip_count WHERE trip_count.loop = loop.loop) AS trip_count,
    (SELECT trips FROM max_trip_count WHERE max_trip_count.loop = loop.loop) AS max_trip_count
FROM modules
-- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
CROSS JOIN loop ON loop.loop BETWEEN modules.id AND modules.last_id
LEFT JOIN loop_construct ON loop_construct.loop = loop.loop
LEFT JOIN source_line ON source_line.id = loop_construct.marker
LEFT JOIN source_file ON source_file.file = source_line.file
