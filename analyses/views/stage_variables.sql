CREATE VIEW stage_variables AS
-- The inputs and outputs of each entry point; a block has a row for each member. `type` is for one
-- vertex. `used_components` are those that are read or written: `xy`, or over several locations
-- `4.xyz 6.x`.
SELECT
    modules.module AS module,
    entry.name AS entry_point,
    entry.stage AS stage,
    own.direction AS direction,
    nullif(own.location, -1) AS location,
    iif(own.location = -1, NULL, own.component) AS component,
    iif(
        own.member = -1,
        (SELECT name FROM builtin WHERE variable = own.variable),
        (
            SELECT text FROM member_decoration
            WHERE type = own.block AND member = own.member AND name = 'BuiltIn'
        )
    ) AS builtin,
    iif(
        own.member = -1,
        (SELECT name FROM name WHERE id = own.variable),
        coalesce((SELECT name || '.' FROM name WHERE id = own.variable), '')
            || (SELECT name FROM member_name WHERE type = own.block AND member = own.member)
    ) AS name,
    (SELECT name FROM type_name WHERE type = own.type) AS type,
    EXISTS (
        SELECT 1 FROM location_use AS use
        WHERE (use.entry, use.variable, use.member) = (own.entry, own.variable, own.member)
    ) AS is_used,
    (
        SELECT group_concat(letters, ' ') FROM (
            SELECT iif(held.kind IN ('scalar', 'vector') AND held.words <= 4, '',
                    use.location || '.')
                || iif(max(components & 1), 'x', '') || iif(max(components & 2), 'y', '')
                || iif(max(components & 4), 'z', '') || iif(max(components & 8), 'w', '') AS letters
            FROM location_use AS use
            WHERE (use.entry, use.variable, use.member) = (own.entry, own.variable, own.member)
            GROUP BY use.location
        )
    ) AS used_components,
    own.variable AS id,
    nullif(own.member, -1) AS position
FROM modules
CROSS JOIN (
    SELECT stage_variable.*, (
        SELECT iif(kind = 'array', (SELECT part FROM type_part WHERE type = type.type), type)
        FROM variable JOIN type USING (type) WHERE variable.variable = stage_variable.variable
    ) AS block
    FROM stage_variable
) AS own ON own.entry BETWEEN modules.id AND modules.last_id
CROSS JOIN entry_point AS entry ON entry.function = own.entry
LEFT JOIN type AS held ON held.type = own.type
