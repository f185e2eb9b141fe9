CREATE VIEW capabilities AS
-- The capabilities that each module declares, by SPIR-V's names.
SELECT modules.module AS module, capability.name AS name
FROM modules
CROSS JOIN capability ON capability.module = modules.id
