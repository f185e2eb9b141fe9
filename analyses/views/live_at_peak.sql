CREATE VIEW live_at_peak AS
-- The values and local variables that are live where a function reaches its peak of a measure.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = live.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = live.function)
    ) AS function,
    live.measure AS measure,
    live.holder AS value,
    coalesce(
        (SELECT name FROM name WHERE id = live.holder),
        -- A value that is about to be stored goes by the name of its target.
        (
            SELECT name FROM store JOIN name ON name.id = store.deref
            WHERE store.store BETWEEN live.holder AND live.holder + 2 AND store.value = live.holder
        ),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = live.holder)
    ) AS name,
    live.components AS components,
    (SELECT line FROM source_line WHERE id = live.holder) AS line,
    (SELECT text FROM listing WHERE id = live.holder) AS text,
    coalesce((
        SELECT components FROM uniform_holder
        WHERE function = live.function AND measure = live.measure AND holder = live.holder
    ), 0) AS uniform_components
FROM modules
CROSS JOIN peak_holder AS live ON live.function BETWEEN modules.id AND modules.last_id
