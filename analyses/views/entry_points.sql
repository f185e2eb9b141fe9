CREATE VIEW entry_points AS
-- Each entry point, with the size of its workgroups and the shared memory that it uses. Where a
-- specialisation constant decides one of these, it is taken at its default.
SELECT
    modules.module AS module,
    entry.name AS name,
    entry.stage AS stage,
    (SELECT size FROM workgroup_size WHERE function = entry.function AND dimension = 0)
        AS local_size_x,
    (SELECT size FROM workgroup_size WHERE function = entry.function AND dimension = 1)
        AS local_size_y,
    (SELECT size FROM workgroup_size WHERE function = entry.function AND dimension = 2)
        AS local_size_z,
    (SELECT bytes FROM shared_bytes WHERE shared_bytes.entry = entry.function) AS shared_bytes,
    EXISTS (SELECT 1 FROM workgroup_size WHERE function = entry.function AND constant != 0)
        AS has_specialized_size,
    entry.function AS id
FROM modules
CROSS JOIN entry_point AS entry ON entry.function BETWEEN modules.id AND modules.last_id
