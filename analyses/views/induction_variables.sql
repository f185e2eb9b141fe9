CREATE VIEW induction_variables AS
-- What counts with each loop. A start, step, scale or offset is a number where it is constant, and
-- otherwise a formula in the shader's own names.
WITH
-- Each factor of a formula, as a number or by name.
factors AS NOT MATERIALIZED (
    SELECT value, component, part, term, factor, CASE form
        WHEN 'integer' THEN whole
        WHEN 'real' THEN real
        ELSE replace(form, '%s', coalesce(
            (SELECT name FROM name WHERE id = own.operand),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = own.operand),
            (SELECT name FROM store JOIN name ON id = deref
             WHERE store BETWEEN own.operand AND own.operand + 4 AND value = own.operand),
            (SELECT name FROM load JOIN name ON id = deref WHERE load = own.operand),
            (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = own.operand)
        ) || iif(EXISTS (
            SELECT 1 FROM type_component WHERE component = 1 AND type = coalesce(
                (SELECT type FROM instruction WHERE instruction = own.operand),
                (SELECT type FROM implied_value WHERE value = own.operand))
        ), '[' || operand_component || ']', ''))
    END AS spelled
    FROM induction_formula AS own
),
variables AS NOT MATERIALIZED (
    SELECT modules.module, variable.*,
        (SELECT op FROM induction_step
         WHERE value = basis AND component = basis_component AND op != 'start') AS op,
        coalesce(
            (SELECT name FROM name WHERE id = basis),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = basis)
        ) AS basis_name,
        -- Rows come in the order of their key. A lone number stays one, and a formula with a
        -- factor that has no name is NULL.
        (SELECT json_group_object(part, spelled) FROM (
            SELECT part, iif(count(*) = 1, spelled, group_concat(spelled, ' + ')) AS spelled FROM (
                SELECT part, sum(spelled IS NULL) AS nameless,
                    iif(count(*) = 1, spelled, group_concat(spelled, ' * ')) AS spelled
                FROM factors WHERE value = variable.value AND component = variable.component
                GROUP BY part, term
            ) GROUP BY part HAVING sum(nameless) = 0
        )) AS formulas
    FROM modules
    -- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
    CROSS JOIN induction_variable AS variable
        ON variable.loop BETWEEN modules.id AND modules.last_id
)
SELECT
    module,
    variables.loop AS loop,
    value,
    component,
    iif(kind = 'basic', basis_name, coalesce(
        (SELECT name FROM name WHERE id = value),
        -- A temporary goes by the variable that it is stored in, unless that is its counter.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN variables.value AND variables.value + 4
            AND store.value = variables.value
            AND name IS NOT basis_name AND instr(name, basis_name || '.') IS NOT 1)
    )) AS name,
    source_file.path AS file,
    source_line.line AS line,
    kind,
    basis,
    basis_name,
    op,
    -- JSON keeps only 15 digits of a float.
    iif(json_type(formulas, '$.start') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'start')),
        json_extract(formulas, '$.start')) AS start,
    iif(json_type(formulas, '$.step') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'step')),
        json_extract(formulas, '$.step')) AS step,
    iif(json_type(formulas, '$.scale') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'scale')),
        json_extract(formulas, '$.scale')) AS scale,
    iif(json_type(formulas, '$.offset') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'offset')),
        json_extract(formulas, '$.offset')) AS "offset"
FROM variables
LEFT JOIN loop_construct ON loop_construct.loop = variables.loop
LEFT JOIN source_line ON source_line.id = iif(kind = 'basic', marker, value)
LEFT JOIN source_file ON source_file.file = source_line.file
