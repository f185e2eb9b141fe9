CREATE VIEW block_fields AS
-- For each entry point, the innermost members of each block, such as `lights[].colour`, and whether
-- it reads or writes them. Within an array, `byte_offset` is that in the first element.
WITH RECURSIVE walk (module, variable, storage, id, path, part, byte_offset, bytes) AS (
    SELECT module, variable, storage, id, member, (
        SELECT part FROM buffer_block JOIN type_part USING (type)
        WHERE buffer_block.variable = block_members.id
            AND type_part.position = block_members.position
    ), byte_offset, bytes
    FROM block_members
    UNION ALL
    SELECT module, variable, storage, id, path || coalesce('.' || coalesce(
        (SELECT nullif(name, '') FROM member_name WHERE type = own.type AND member = own.member),
        own.member
    ), '[]'), type_part.part, walk.byte_offset + coalesce(own.byte_offset, 0),
        coalesce(own.bytes, walk.bytes)
    FROM walk
    CROSS JOIN type ON type.type = walk.part AND type.kind IN ('struct', 'array')
    CROSS JOIN type_part ON type_part.type = walk.part
    CROSS JOIN type AS inside ON inside.type = type_part.part
    LEFT JOIN member_layout AS own ON own.type = walk.part AND own.member = type_part.position
    WHERE type.kind = 'struct' OR inside.kind IN ('struct', 'array')
)
SELECT
    walk.module AS module,
    entry.name AS entry_point,
    walk.variable AS variable,
    walk.storage AS storage,
    walk.path AS field,
    (SELECT name FROM type_name WHERE type = walk.part) AS type,
    walk.byte_offset AS byte_offset,
    coalesce(max(use.mode = 'read'), 0) AS is_read,
    coalesce(max(use.mode = 'write'), 0) AS is_written,
    iif(type.kind = 'vector', (
        SELECT group_concat(substr('xyzw', component + 1, 1), '') FROM type_component
        WHERE type_component.type = walk.part AND EXISTS (
            SELECT 1 FROM bytes_use AS some
            WHERE some.entry = entry.function AND some.variable = walk.id AND some.mode != 'query'
                AND walk.byte_offset + component * type.width / 8 BETWEEN some.byte_offset
                    AND iif(some.bytes, some.byte_offset + some.bytes - 1, 1 << 62)
        )
    ), NULL) AS used_components,
    walk.id AS id
FROM walk
CROSS JOIN type ON type.type = walk.part AND type.kind != 'struct' AND NOT (
    type.kind = 'array' AND EXISTS (
        SELECT 1 FROM type_part JOIN type AS inside ON inside.type = type_part.part
        WHERE type_part.type = walk.part AND inside.kind IN ('struct', 'array')
    )
)
CROSS JOIN entry_point AS entry
    ON entry.function BETWEEN walk.id & ~4398046511103 AND walk.id | 4398046511103
LEFT JOIN bytes_use AS use ON use.entry = entry.function AND use.variable = walk.id
    AND (walk.bytes = 0 OR use.byte_offset < walk.byte_offset + walk.bytes)
    AND (use.bytes = 0 OR walk.byte_offset < use.byte_offset + use.bytes)
GROUP BY walk.module, entry.function, entry.name, walk.id, walk.byte_offset, walk.path
