CREATE VIEW kernels AS
-- From `lint --db`: each entry point that uses shared memory. `verdict` is `race`, `free` or
-- `undecided`. `is_checked` is 0 if the size of its workgroup has yet to be given.
SELECT
    modules.module AS module,
    kernel.entry_point AS entry_point,
    kernel.verdict AS verdict,
    kernel.reason AS reason,
    kernel.is_checked AS is_checked
FROM modules
JOIN shaderfacts_kernels AS kernel ON kernel.module = modules.module AND kernel.id = modules.id
