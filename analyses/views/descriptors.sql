CREATE VIEW descriptors AS
-- Each descriptor that is declared, and whether any entry point reads or writes it. `count` is 0
-- for an array of no fixed length. A block with no name of its own has that of its type.
SELECT
    modules.module AS module,
    binding.descriptor_set AS descriptor_set,
    binding.binding AS binding,
    coalesce(
        (SELECT name FROM name WHERE id = descriptor.variable),
        (SELECT name FROM buffer_block JOIN name ON id = type WHERE variable = descriptor.variable)
    ) AS name,
    descriptor.kind AS kind,
    descriptor.descriptors AS count,
    (SELECT name FROM variable JOIN type_name USING (type) WHERE variable = descriptor.variable)
        AS type,
    EXISTS (
        SELECT 1 FROM variable_use WHERE entry BETWEEN modules.id AND modules.last_id
            AND variable = descriptor.variable AND mode = 'read'
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM variable_use WHERE entry BETWEEN modules.id AND modules.last_id
            AND variable = descriptor.variable AND mode = 'write'
    ) AS is_written,
    EXISTS (
        SELECT 1 FROM variable_use WHERE entry BETWEEN modules.id AND modules.last_id
            AND variable = descriptor.variable
    ) AS is_used,
    descriptor.variable AS id
FROM modules
CROSS JOIN descriptor ON descriptor.variable BETWEEN modules.id AND modules.last_id
LEFT JOIN binding ON binding.variable = descriptor.variable
