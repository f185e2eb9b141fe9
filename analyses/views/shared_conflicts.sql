CREATE VIEW shared_conflicts AS
-- From `lint --db`: each write to shared memory, with each other access that may share a barrier
-- interval with it. `verdict` is `race`, `free` or `undecided`. A race has a `witness`, as JSON.
SELECT
    modules.module AS module,
    pair.entry_point AS entry_point,
    pair.variable AS variable,
    pair.verdict AS verdict,
    pair.reason AS reason,
    pair.file AS file,
    pair.line AS line,
    pair.other_file AS other_file,
    pair.other_line AS other_line,
    pair.instruction AS instruction,
    pair.other_instruction AS other_instruction,
    pair.witness AS witness
FROM modules
JOIN shaderfacts_conflicts AS pair ON pair.module = modules.module AND pair.id = modules.id
