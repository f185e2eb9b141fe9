CREATE VIEW value_ranges AS
-- The bounds of each integer of which something is known. `low` and `high` are signed or unsigned
-- as its type is; a bound of 2^63 or more is a real number.
WITH
bounded AS NOT MATERIALIZED (
    SELECT modules.module, own.*
    FROM modules
    -- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
    CROSS JOIN value_range AS own ON own.value BETWEEN modules.id AND modules.last_id
    UNION ALL
    -- A computed constant is its own bounds.
    SELECT modules.module, own.value, own.component,
        (bits << (64 - width)) >> (64 - width), (bits << (64 - width)) >> (64 - width), bits, bits
    FROM modules
    CROSS JOIN constant AS own ON own.value BETWEEN modules.id AND modules.last_id
    JOIN instruction ON instruction = own.value AND class != 'constant'
    JOIN type ON type.type = instruction.type AND scalar IN ('int', 'uint')
)
SELECT
    module,
    bounded.value AS value,
    component,
    coalesce(
        (SELECT name FROM name WHERE id = bounded.value),
        (SELECT name FROM name WHERE id = implied_value.cell),
        (SELECT name FROM load JOIN name ON id = deref WHERE load = bounded.value),
        -- A temporary goes by the variable that it is stored in.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN bounded.value AND bounded.value + 4 AND store.value = bounded.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    iif(scalar = 'int', low, unsigned_low + iif(unsigned_low < 0, 18446744073709551616.0, 0))
        AS low,
    iif(scalar = 'int', high, unsigned_high + iif(unsigned_high < 0, 18446744073709551616.0, 0))
        AS high
FROM bounded
LEFT JOIN instruction ON instruction = bounded.value
LEFT JOIN implied_value ON implied_value.value = bounded.value
LEFT JOIN type ON type.type = coalesce(instruction.type, implied_value.type)
LEFT JOIN loop_construct ON loop_construct.loop = implied_value.block AND implied_value.kind = 'phi'
-- A value that no instruction makes has the line of its loop, or of its place in the program.
LEFT JOIN source_line ON source_line.id = coalesce(marker, bounded.value & ~4398044413952)
LEFT JOIN source_file ON source_file.file = source_line.file
