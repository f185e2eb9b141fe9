CREATE VIEW specialization_constants AS
-- The constants that a pipeline may set. A Boolean's default is 0 or 1.
SELECT
    modules.module AS module,
    constant.constant_id AS constant_id,
    (SELECT name FROM name WHERE id = constant.constant) AS name,
    (SELECT name FROM type_name WHERE type = instruction.type) AS type,
    CASE
        WHEN constant.text GLOB '*[nx]*' THEN constant.text -- Infinite, or not a number.
        WHEN constant.text GLOB '*[.e]*' THEN CAST(constant.text AS REAL)
        ELSE CAST(constant.text AS NUMERIC)
    END AS default_value,
    constant.constant AS id
FROM modules
CROSS JOIN specialization_constant AS constant
    ON constant.constant BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = constant.constant
