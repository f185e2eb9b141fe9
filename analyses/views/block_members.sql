CREATE VIEW block_members AS
-- The members of each uniform buffer, storage buffer and block of push constants, and whether any
-- entry point uses them. A runtime array has 0 `bytes`. `block_fields` goes on into structs.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = block.variable),
        (SELECT name FROM name WHERE id = block.type),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = block.variable)
    ) AS variable,
    block.storage AS storage,
    binding.descriptor_set AS descriptor_set,
    binding.binding AS binding,
    coalesce(
        (SELECT nullif(name, '') FROM member_name WHERE type = own.type AND member = own.member),
        CAST(own.member AS TEXT)
    ) AS member,
    (SELECT name FROM type_name WHERE type = type_part.part) AS type,
    own.byte_offset AS byte_offset,
    own.bytes AS bytes,
    EXISTS (
        SELECT 1 FROM bytes_use AS use
        WHERE use.entry BETWEEN modules.id AND modules.last_id AND use.variable = block.variable
            AND (own.bytes = 0 OR use.byte_offset < own.byte_offset + own.bytes)
            AND (use.bytes = 0 OR own.byte_offset < use.byte_offset + use.bytes)
    ) AS is_used,
    (SELECT value FROM decoration WHERE id = type_part.part AND name = 'ArrayStride')
        AS array_stride,
    (
        SELECT value FROM member_decoration
        WHERE type = own.type AND member = own.member AND name = 'MatrixStride'
    ) AS matrix_stride,
    EXISTS (
        SELECT 1 FROM member_decoration
        WHERE type = own.type AND member = own.member AND name = 'RowMajor'
    ) AS is_row_major,
    block.variable AS id,
    own.member AS position
FROM modules
CROSS JOIN buffer_block AS block ON block.variable BETWEEN modules.id AND modules.last_id
CROSS JOIN member_layout AS own ON own.type = block.type
CROSS JOIN type_part ON type_part.type = own.type AND type_part.position = own.member
LEFT JOIN binding ON binding.variable = block.variable
