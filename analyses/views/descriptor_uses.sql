CREATE VIEW descriptor_uses AS
-- The descriptors that each entry point uses.
SELECT
    descriptors.module AS module,
    entry.name AS entry_point,
    entry.stage AS stage,
    descriptors.descriptor_set AS descriptor_set,
    descriptors.binding AS binding,
    descriptors.name AS name,
    descriptors.kind AS kind,
    EXISTS (
        SELECT 1 FROM variable_use
        WHERE variable_use.entry = entry.function AND variable = descriptors.id AND mode = 'read'
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM variable_use
        WHERE variable_use.entry = entry.function AND variable = descriptors.id AND mode = 'write'
    ) AS is_written,
    descriptors.id AS id
FROM descriptors
CROSS JOIN entry_point AS entry
    ON entry.function BETWEEN descriptors.id & ~4398046511103 AND descriptors.id | 4398046511103
WHERE EXISTS (
    SELECT 1 FROM variable_use
    WHERE variable_use.entry = entry.function AND variable = descriptors.id
)
