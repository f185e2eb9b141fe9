CREATE VIEW block_fields AS
-- For each entry point, the innermost members of each block, such as `lights[].colour`, and whether
-- it reads or writes them. Within an array, `byte_offset` is that in the first element.
WITH field (module, entry, entry_point, variable, storage, id, path, part, first, last) AS (
    SELECT
        members.module, entry.function, entry.name, members.variable, members.storage, members.id,
        json_extract(leaf.value, '$[0]'), json_extract(leaf.value, '$[1]'),
        json_extract(leaf.value, '$[2]'), json_extract(leaf.value, '$[3]')
    FROM block_members AS members
    CROSS JOIN entry_point AS entry
        ON entry.function BETWEEN members.id & ~4398046511103 AND members.id | 4398046511103
    -- As a subquery, the recursion runs only for the members that a query asks for.
    CROSS JOIN json_each((
        WITH RECURSIVE walk (path, part, first, bytes) AS (
            SELECT members.member, part, members.byte_offset, members.bytes
            FROM buffer_block JOIN type_part USING (type)
            WHERE buffer_block.variable = members.id AND type_part.position = members.position
            UNION ALL
            SELECT
                path || iif(type.kind = 'array', '[]', '.' || coalesce((
                    SELECT nullif(name, '') FROM member_name
                    WHERE type = own.type AND member = own.member
                ), type_part.position)),
                type_part.part, first + coalesce(own.byte_offset, 0),
                coalesce(own.bytes, walk.bytes)
            FROM walk
            CROSS JOIN type ON type.type = walk.part AND type.kind IN ('struct', 'array')
            CROSS JOIN type_part ON type_part.type = walk.part
            LEFT JOIN member_layout AS own
                ON own.type = walk.part AND own.member = type_part.position
            -- So that it ends even if a damaged struct holds itself.
            WHERE type_part.part < walk.part
                OR EXISTS (SELECT 1 FROM pointer_type WHERE pointer_type.type = type_part.part)
        )
        SELECT json_group_array(
            json_array(path, part, first, iif(bytes, first + bytes - 1, 1 << 62))
        )
        FROM walk CROSS JOIN type ON type.type = walk.part AND type.kind NOT IN ('struct', 'array')
    )) AS leaf
)
SELECT
    field.module AS module,
    field.entry_point AS entry_point,
    field.variable AS variable,
    field.storage AS storage,
    field.path AS field,
    (SELECT name FROM type_name WHERE type = field.part) AS type,
    field.first AS byte_offset,
    EXISTS (
        SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id AND mode = 'read'
            AND byte_offset <= field.last AND (bytes = 0 OR field.first < byte_offset + bytes)
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id AND mode = 'write'
            AND byte_offset <= field.last AND (bytes = 0 OR field.first < byte_offset + bytes)
    ) AS is_written,
    (
        SELECT group_concat(substr('xyzw', component + 1, 1), '')
        FROM type JOIN type_component USING (type)
        WHERE type = field.part AND kind = 'vector' AND EXISTS (
            SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id
                AND mode != 'query' AND field.first + component * width / 8
                    BETWEEN byte_offset AND iif(bytes, byte_offset + bytes - 1, 1 << 62)
        )
    ) AS used_components,
    field.id AS id
FROM field
