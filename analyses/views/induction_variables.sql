CREATE VIEW induction_variables AS
-- What counts with each loop. A start, step, scale or offset is a number where it is constant, and
-- otherwise a formula in the shader's own names.
WITH
-- Each step's operand, as a number or a name.
amounts AS NOT MATERIALIZED (
    SELECT step.*, coalesce(
        (SELECT number FROM float_literal
         WHERE value = step.operand AND component = operand_component AND EXISTS (
            SELECT 1 FROM induction_step AS own WHERE own.value = step.value
                AND (own.op GLOB 'f*' OR own.op = 'vector_times_scalar'))),
        (SELECT iif(step.op = 'start' AND scalar = 'uint', bits,
            bits << (64 - width) >> (64 - width))
         FROM constant CROSS JOIN instruction ON instruction = value CROSS JOIN type USING (type)
         WHERE value = step.operand AND component = operand_component AND width > 0),
        coalesce(
            (SELECT name FROM name WHERE id = step.operand),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = step.operand),
            (SELECT name FROM store JOIN name ON id = deref
             WHERE store BETWEEN step.operand AND step.operand + 4 AND value = step.operand),
            (SELECT name FROM load JOIN name ON id = deref WHERE load = step.operand),
            (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = step.operand)
        ) || iif(EXISTS (
            SELECT 1 FROM type_component WHERE component = 1 AND type = coalesce(
                (SELECT type FROM instruction WHERE instruction = step.operand),
                (SELECT type FROM implied_value WHERE value = step.operand))
        ), '[' || operand_component || ']', '') || coalesce((
            SELECT printf(' %s %d', iif(step < 0 = (step.op = 'iadd'), '-', '+'), abs(step))
            FROM constant_step AS more WHERE more.value = step.value
                AND more.component = step.component AND step.op != 'start'
        ), ''),
        (SELECT step FROM constant_step WHERE value = step.value AND component = step.component)
    ) AS amount
    FROM induction_step AS step
),
-- Each step as `previous * factor + addend`.
links AS NOT MATERIALIZED (
    SELECT value, component, op, previous, previous_component,
        previous = value AND op != 'start' AS is_update,
        CASE
            WHEN op IN ('ineg', 'fneg') OR op IN ('isub', 'fsub') AND position = 1 THEN -1
            WHEN op IN ('imul', 'fmul', 'vector_times_scalar') THEN amount
            WHEN op = 'shl'
                THEN iif(typeof(amount) = 'text', '(1 << ' || amount || ')', 1 << amount)
            WHEN op = 'fdiv' THEN iif(typeof(amount) = 'text', '1 / ' || amount, 1 / amount)
            WHEN op != 'fma' THEN 1
        END AS factor,
        CASE
            WHEN op IN ('isub', 'fsub') AND position = 0 THEN iif(typeof(amount) = 'text',
                iif(amount GLOB '* *', '-(' || amount || ')', '-' || amount), -amount)
            WHEN op IN ('iadd', 'fadd', 'isub', 'fsub', 'start') THEN amount
            WHEN op != 'fma' THEN 0
        END AS addend
    FROM amounts
),
variables AS NOT MATERIALIZED (
    SELECT modules.module, variable.*,
        (SELECT op FROM induction_step
         WHERE value = basis AND component = basis_component AND op != 'start') AS op,
        coalesce(
            (SELECT name FROM name WHERE id = basis),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = basis)
        ) AS basis_name,
        -- The variable is `scale * walk.value + offset`, all the way down to its basis. Two more
        -- steps put the basis's start and step in its place.
        (WITH RECURSIVE walk (value, component, stage, scale, "offset") AS (
            SELECT iif(scale IS NULL, variable.value, basis),
                iif(scale IS NULL, variable.component, basis_component), 'family',
                coalesce(iif(scale = CAST(scale AS INT), CAST(scale AS INT), scale), 1),
                coalesce(iif("offset" = CAST("offset" AS INT), CAST("offset" AS INT), "offset"), 0)
            FROM (SELECT variable.kind != 'nonlinear' AS linear)
            LEFT JOIN induction_family AS family
                ON family.value = variable.value AND family.component = variable.component
            WHERE linear
            UNION ALL
            SELECT previous, previous_component,
                iif(previous != walk.value, 'family', iif(op = 'start', op, 'step')),
                CASE
                    WHEN scale = 1 THEN factor
                    WHEN factor = 1 THEN scale
                    WHEN 'text' IN (typeof(scale), typeof(factor)) THEN scale || ' * ' || factor
                    ELSE scale * factor
                END,
                CASE
                    WHEN addend = 0 THEN iif(is_update, 0, "offset")
                    WHEN 'text' NOT IN (typeof(scale), typeof(addend), typeof("offset"))
                        THEN scale * addend + iif(is_update, 0, "offset")
                    ELSE CASE
                        WHEN scale = 1 THEN addend
                        WHEN addend = 1 THEN scale
                        WHEN 'text' NOT IN (typeof(scale), typeof(addend)) THEN scale * addend
                        ELSE scale || ' * '
                            || iif(addend GLOB '[^-]* [+-] *', '(' || addend || ')', addend)
                    END || iif("offset" = 0 OR is_update, '', ' + ' || "offset")
                END
            FROM walk
            CROSS JOIN links ON links.value = walk.value AND links.component = walk.component
            WHERE stage = 'family'
        ) SELECT json_group_object(stage, json_array(scale, "offset")) FROM walk WHERE value = basis
        ) AS terms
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
    json_extract(terms, '$.start[1]') AS start,
    CASE
        WHEN op IN ('iadd', 'isub', 'fadd', 'fsub') THEN json_extract(terms, '$.step[1]')
        WHEN kind = 'basic' THEN (
            SELECT amount FROM amounts WHERE amounts.value = variables.value
                AND amounts.component = variables.component AND amounts.op != 'start')
    END AS step,
    json_extract(terms, '$.family[0]') AS scale,
    json_extract(terms, '$.family[1]') AS "offset"
FROM variables
LEFT JOIN loop_construct ON loop_construct.loop = variables.loop
LEFT JOIN source_line ON source_line.id = iif(kind = 'basic', marker, value)
LEFT JOIN source_file ON source_file.file = source_line.file
