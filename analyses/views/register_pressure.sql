CREATE VIEW register_pressure AS
-- The most that is live at once in each function, and where its components first reach that. There,
-- `uniform_components` are uniform over a subgroup; the others have `peak_varying_components`.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = peak.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = peak.function)
    ) AS function,
    peak.peak_components AS peak_components,
    peak.peak_vec4_slots AS peak_vec4_slots,
    peak.components_at AS instruction,
    source_file.path AS file,
    source_line.line AS line,
    (SELECT text FROM listing WHERE id = peak.components_at) AS text,
    (SELECT components FROM peak_varying_pressure WHERE function = peak.function)
        AS peak_varying_components,
    (
        SELECT coalesce(sum(components), 0) FROM uniform_holder
        WHERE function = peak.function AND measure = 'components'
    ) AS uniform_components
FROM modules
CROSS JOIN peak_pressure AS peak ON peak.function BETWEEN modules.id AND modules.last_id
LEFT JOIN source_line ON source_line.id = peak.components_at
LEFT JOIN source_file ON source_file.file = source_line.file
