CREATE VIEW extensions AS
-- The SPIR-V extensions that each module declares.
SELECT modules.module AS module, extension.name AS name
FROM modules
CROSS JOIN extension ON extension.module = modules.id
