PRAGMA application_id = 1399342689;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE "address_taken" ("deref" INTEGER, "instruction" INTEGER, PRIMARY KEY ("deref", "instruction")) WITHOUT ROWID;
CREATE TABLE "argument" ("call" INTEGER, "parameter" INTEGER, "value" INTEGER, PRIMARY KEY ("call", "parameter", "value")) WITHOUT ROWID;
CREATE TABLE "back_edge" ("loop" INTEGER, "block" INTEGER, PRIMARY KEY ("loop", "block")) WITHOUT ROWID;
CREATE TABLE "binding" ("variable" INTEGER, "descriptor_set" INTEGER, "binding" INTEGER, PRIMARY KEY ("variable", "descriptor_set", "binding")) WITHOUT ROWID;
CREATE TABLE "block" ("block" INTEGER, "function" INTEGER, "last" INTEGER, PRIMARY KEY ("block", "function", "last")) WITHOUT ROWID;
INSERT INTO "block" VALUES(8796093022230,8796093022229,8796093022233);
CREATE TABLE "block_exit" ("block" INTEGER, "kind" TEXT, PRIMARY KEY ("block", "kind")) WITHOUT ROWID;
INSERT INTO "block_exit" VALUES(8796093022230,'return');
CREATE TABLE "branch" ("block" INTEGER, "condition" INTEGER, "if_true" INTEGER, "if_false" INTEGER, PRIMARY KEY ("block", "condition", "if_true", "if_false")) WITHOUT ROWID;
CREATE TABLE "builtin" ("variable" INTEGER, "name" TEXT, PRIMARY KEY ("variable", "name")) WITHOUT ROWID;
CREATE TABLE "call" ("call" INTEGER, "callee" INTEGER, PRIMARY KEY ("call", "callee")) WITHOUT ROWID;
CREATE TABLE "calls" ("caller" INTEGER, "call" INTEGER, "callee" INTEGER, PRIMARY KEY ("caller", "call", "callee")) WITHOUT ROWID;
CREATE TABLE "cell" ("cell" INTEGER, "root" INTEGER, "type" INTEGER, PRIMARY KEY ("cell", "root", "type")) WITHOUT ROWID;
INSERT INTO "cell" VALUES(8796093022231,8796093022231,8796093022226);
CREATE TABLE "constant" ("value" INTEGER, "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID;
INSERT INTO "constant" VALUES(8796093022228,0,1065353216);
CREATE TABLE "constant_step" ("value" INTEGER, "component" INTEGER, "step" INTEGER, PRIMARY KEY ("value", "component", "step")) WITHOUT ROWID;
CREATE TABLE "copy_memory" ("copy" INTEGER, "target" INTEGER, "source" INTEGER, PRIMARY KEY ("copy", "target", "source")) WITHOUT ROWID;
CREATE TABLE "copy_source" ("value" INTEGER, "component" INTEGER, "source" INTEGER, "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID;
CREATE TABLE "dead_write" ("write" INTEGER, "deref" INTEGER, "reason" TEXT, PRIMARY KEY ("write", "deref", "reason")) WITHOUT ROWID;
INSERT INTO "dead_write" VALUES(8796093022232,8796093022231,'never_read');
CREATE TABLE "deref" ("deref" INTEGER, "root" INTEGER, "type" INTEGER, PRIMARY KEY ("deref", "root", "type")) WITHOUT ROWID;
INSERT INTO "deref" VALUES(8796093022231,8796093022231,8796093022226);
CREATE TABLE "deref_index" ("deref" INTEGER, "parent" INTEGER, "index" INTEGER, "type" INTEGER, PRIMARY KEY ("deref", "parent", "index", "type")) WITHOUT ROWID;
CREATE TABLE "deref_member" ("deref" INTEGER, "parent" INTEGER, "position" INTEGER, "offset" INTEGER, "type" INTEGER, PRIMARY KEY ("deref", "parent", "position", "offset", "type")) WITHOUT ROWID;
CREATE TABLE "dominator_tree" ("block" INTEGER, "parent" INTEGER, "enter" INTEGER, "leave" INTEGER, PRIMARY KEY ("block", "parent", "enter", "leave")) WITHOUT ROWID;
INSERT INTO "dominator_tree" VALUES(8796093022230,0,8796093022229,8796093022229);
CREATE TABLE "edge" ("source" INTEGER, "target" INTEGER, PRIMARY KEY ("source", "target")) WITHOUT ROWID;
CREATE TABLE "effect" ("instruction" INTEGER, "kind" TEXT, PRIMARY KEY ("instruction", "kind")) WITHOUT ROWID;
CREATE TABLE "entry_point" ("function" INTEGER, "stage" TEXT, "name" TEXT, PRIMARY KEY ("function", "stage", "name")) WITHOUT ROWID;
INSERT INTO "entry_point" VALUES(8796093022229,'compute','main');
CREATE TABLE "escapes" ("root" INTEGER, PRIMARY KEY ("root")) WITHOUT ROWID;
CREATE TABLE "float_literal" ("value" INTEGER, "component" INTEGER, "number" REAL, PRIMARY KEY ("value", "component", "number")) WITHOUT ROWID;
INSERT INTO "float_literal" VALUES(8796093022228,0,1.0);
CREATE TABLE "function" ("function" INTEGER, "module" INTEGER, "entry" INTEGER, "last" INTEGER, PRIMARY KEY ("function", "module", "entry", "last")) WITHOUT ROWID;
INSERT INTO "function" VALUES(8796093022229,8796093022208,8796093022230,8796093022233);
CREATE TABLE "hoistable" ("loop" INTEGER, "value" INTEGER, PRIMARY KEY ("loop", "value")) WITHOUT ROWID;
CREATE TABLE "implied_value" ("value" INTEGER, "block" INTEGER, "kind" TEXT, "cell" INTEGER, "type" INTEGER, PRIMARY KEY ("value", "block", "kind", "cell", "type")) WITHOUT ROWID;
CREATE TABLE "in_loop" ("block" INTEGER, "loop" INTEGER, PRIMARY KEY ("block", "loop")) WITHOUT ROWID;
CREATE TABLE "incoming" ("phi" INTEGER, "predecessor" INTEGER, "value" INTEGER, PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID;
CREATE TABLE "induction_family" ("value" INTEGER, "component" INTEGER, "scale" REAL, "offset" REAL, PRIMARY KEY ("value", "component", "scale", "offset")) WITHOUT ROWID;
CREATE TABLE "induction_step" ("value" INTEGER, "component" INTEGER, "op" TEXT, "position" INTEGER, "previous" INTEGER, "previous_component" INTEGER, "operand" INTEGER, "operand_component" INTEGER, PRIMARY KEY ("value", "component", "op", "position", "previous", "previous_component", "operand", "operand_component")) WITHOUT ROWID;
CREATE TABLE "induction_variable" ("loop" INTEGER, "value" INTEGER, "component" INTEGER, "kind" TEXT, "basis" INTEGER, "basis_component" INTEGER, PRIMARY KEY ("loop", "value", "component", "kind", "basis", "basis_component")) WITHOUT ROWID;
CREATE TABLE "initializer" ("variable" INTEGER, "value" INTEGER, PRIMARY KEY ("variable", "value")) WITHOUT ROWID;
CREATE TABLE "instruction" ("instruction" INTEGER, "block" INTEGER, "op" TEXT, "class" TEXT, "type" INTEGER, PRIMARY KEY ("instruction", "block", "op", "class", "type")) WITHOUT ROWID;
INSERT INTO "instruction" VALUES(8796093022228,0,'constant','constant',8796093022226);
INSERT INTO "instruction" VALUES(8796093022233,8796093022230,'return','control',0);
INSERT INTO "instruction" VALUES(8796093022232,8796093022230,'store','effect',0);
INSERT INTO "instruction" VALUES(8796093022231,8796093022230,'variable','variable',8796093022227);
CREATE TABLE "invariant" ("loop" INTEGER, "value" INTEGER, PRIMARY KEY ("loop", "value")) WITHOUT ROWID;
CREATE TABLE "ir_module" ("module" INTEGER, "dialect" TEXT, PRIMARY KEY ("module", "dialect")) WITHOUT ROWID;
INSERT INTO "ir_module" VALUES(8796093022208,'spirv');
CREATE TABLE "listing" ("id" INTEGER, "text" TEXT, PRIMARY KEY ("id", "text")) WITHOUT ROWID;
INSERT INTO "listing" VALUES(8796093022224,'%2 = OpTypeVoid');
INSERT INTO "listing" VALUES(8796093022225,'%3 = OpTypeFunction %2');
INSERT INTO "listing" VALUES(8796093022226,'%4 = OpTypeFloat 32');
INSERT INTO "listing" VALUES(8796093022227,'%5 = OpTypePointer Function %4');
INSERT INTO "listing" VALUES(8796093022228,'%6 = OpConstant %4 1');
INSERT INTO "listing" VALUES(8796093022229,'%1 = OpFunction %2 None %3');
INSERT INTO "listing" VALUES(8796093022230,'%7 = OpLabel');
INSERT INTO "listing" VALUES(8796093022231,'%8 = OpVariable %5 Function');
INSERT INTO "listing" VALUES(8796093022232,'OpStore %8 %6');
INSERT INTO "listing" VALUES(8796093022233,'OpReturn');
CREATE TABLE "literal" ("value" INTEGER, "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID;
INSERT INTO "literal" VALUES(8796093022228,0,1065353216);
CREATE TABLE "load" ("load" INTEGER, "deref" INTEGER, PRIMARY KEY ("load", "deref")) WITHOUT ROWID;
CREATE TABLE "loop" ("loop" INTEGER, "function" INTEGER, "parent" INTEGER, "depth" INTEGER, PRIMARY KEY ("loop", "function", "parent", "depth")) WITHOUT ROWID;
CREATE TABLE "loop_construct" ("loop" INTEGER, "merge" INTEGER, "continue" INTEGER, "last" INTEGER, "marker" INTEGER, PRIMARY KEY ("loop", "merge", "continue", "last", "marker")) WITHOUT ROWID;
CREATE TABLE "marked" ("id" INTEGER, "mark" TEXT, PRIMARY KEY ("id", "mark")) WITHOUT ROWID;
CREATE TABLE "max_trip_count" ("loop" INTEGER, "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID;
CREATE TABLE "modifiers" ("instruction" INTEGER, "text" TEXT, PRIMARY KEY ("instruction", "text")) WITHOUT ROWID;
CREATE TABLE "name" ("id" INTEGER, "name" TEXT, PRIMARY KEY ("id", "name")) WITHOUT ROWID;
INSERT INTO "name" VALUES(8796093022224,'void');
INSERT INTO "name" VALUES(8796093022225,'signature');
INSERT INTO "name" VALUES(8796093022226,'float');
INSERT INTO "name" VALUES(8796093022227,'pointer');
INSERT INTO "name" VALUES(8796093022228,'one');
INSERT INTO "name" VALUES(8796093022229,'main');
INSERT INTO "name" VALUES(8796093022230,'entry');
INSERT INTO "name" VALUES(8796093022231,'unused');
CREATE TABLE "never_runs" ("block" INTEGER, PRIMARY KEY ("block")) WITHOUT ROWID;
CREATE TABLE notes (module TEXT, note TEXT);
INSERT INTO "notes" VALUES('kept.spvasm','mine');
CREATE TABLE "operand" ("instruction" INTEGER, "position" INTEGER, "value" INTEGER, PRIMARY KEY ("instruction", "position", "value")) WITHOUT ROWID;
INSERT INTO "operand" VALUES(8796093022232,0,8796093022231);
INSERT INTO "operand" VALUES(8796093022232,1,8796093022228);
CREATE TABLE "overwritten_by" ("write" INTEGER, "later" INTEGER, PRIMARY KEY ("write", "later")) WITHOUT ROWID;
CREATE TABLE "parameter" ("parameter" INTEGER, "function" INTEGER, "position" INTEGER, PRIMARY KEY ("parameter", "function", "position")) WITHOUT ROWID;
CREATE TABLE "peak_holder" ("function" INTEGER, "measure" TEXT, "holder" INTEGER, "components" INTEGER, PRIMARY KEY ("function", "measure", "holder", "components")) WITHOUT ROWID;
CREATE TABLE "peak_pressure" ("function" INTEGER, "peak_components" INTEGER, "peak_vec4_slots" INTEGER, "components_at" INTEGER, "slots_at" INTEGER, PRIMARY KEY ("function", "peak_components", "peak_vec4_slots", "components_at", "slots_at")) WITHOUT ROWID;
INSERT INTO "peak_pressure" VALUES(8796093022229,0,0,8796093022230,8796093022230);
CREATE TABLE "phi" ("phi" INTEGER, "block" INTEGER, "type" INTEGER, PRIMARY KEY ("phi", "block", "type")) WITHOUT ROWID;
CREATE TABLE "phi_input" ("phi" INTEGER, "predecessor" INTEGER, "value" INTEGER, PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID;
CREATE TABLE "piece" ("piece" INTEGER, "deref" INTEGER, "root" INTEGER, "storage" TEXT, PRIMARY KEY ("piece", "deref", "root", "storage")) WITHOUT ROWID;
INSERT INTO "piece" VALUES(8796093022231,8796093022231,8796093022231,'function');
CREATE TABLE "placed_phi" ("phi" INTEGER, "block" INTEGER, "cell" INTEGER, PRIMARY KEY ("phi", "block", "cell")) WITHOUT ROWID;
CREATE TABLE "pointer" ("pointer" INTEGER, "kind" TEXT, "storage" TEXT, "type" INTEGER, PRIMARY KEY ("pointer", "kind", "storage", "type")) WITHOUT ROWID;
CREATE TABLE "pointer_source" ("pointer" INTEGER, "source" INTEGER, PRIMARY KEY ("pointer", "source")) WITHOUT ROWID;
CREATE TABLE "points_to" ("value" INTEGER, "deref" INTEGER, PRIMARY KEY ("value", "deref")) WITHOUT ROWID;
CREATE TABLE "reaching_value" ("point" INTEGER, "cell" INTEGER, "value" INTEGER, PRIMARY KEY ("point", "cell", "value")) WITHOUT ROWID;
CREATE TABLE "rounding_mode" ("module" INTEGER, "width" INTEGER, "mode" TEXT, PRIMARY KEY ("module", "width", "mode")) WITHOUT ROWID;
CREATE TABLE "selection" ("header" INTEGER, "merge" INTEGER, PRIMARY KEY ("header", "merge")) WITHOUT ROWID;
CREATE TABLE shaderfacts_code (
    id INTEGER PRIMARY KEY,
    dialect TEXT NOT NULL,
    data BLOB NOT NULL,
    path TEXT,
    text TEXT
);
INSERT INTO "shaderfacts_code" VALUES(4398046511104,'spirv',X'',NULL,NULL);
INSERT INTO "shaderfacts_code" VALUES(8796093022208,'spirv',X'030223070003010000000700090000000000000011000200010000000E00030000000000010000000F00050005000000010000006D61696E000000001000060001000000110000000100000001000000010000001300020002000000210003000300000002000000160003000400000020000000200004000500000007000000040000002B00040004000000060000000000803F3600050002000000010000000000000003000000F8000200070000003B0004000500000008000000070000003E0003000800000006000000FD00010038000100','kept.spvasm','OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Function %float
%one = OpConstant %float 1
%main = OpFunction %void None %signature
%entry = OpLabel
%unused = OpVariable %pointer Function

; A comment and a blank line count.
OpStore %unused %one
OpReturn
OpFunctionEnd
');
CREATE TABLE shaderfacts_inputs (
    module TEXT PRIMARY KEY,
    file TEXT NOT NULL,     -- as it was given
    location BLOB NOT NULL, -- its absolute path
    relative TEXT NOT NULL, -- the module's name below the analysed folder
    digest TEXT,            -- of the source, its includes and the flags
    id INTEGER,             -- identical modules share one
    error TEXT              -- why there is no id
) WITHOUT ROWID;
INSERT INTO "shaderfacts_inputs" VALUES('empty.spv','empty.spv',X'2F70726F6A6563742F656D7074792E737076','empty.spv','4c8de9673889d0aee58343c3fc89de79ca77a6d5d2f902d03931798c4d95a4cd',4398046511104,NULL);
INSERT INTO "shaderfacts_inputs" VALUES('kept.spvasm','kept.spvasm',X'2F70726F6A6563742F6B6570742E73707661736D','kept.spvasm','1aac694ea8b7ec26747b480ae225a8d0c0620b7d0a878be1d932432c82001037',8796093022208,NULL);
CREATE TABLE shaderfacts_modules (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    recipe TEXT, -- the engine, and any limits that stopped it, or NULL until it is derived again
    error TEXT,
    stage TEXT,
    instructions INTEGER,
    unknown TEXT -- as JSON, how often each opcode that is not understood occurs
);
INSERT INTO "shaderfacts_modules" VALUES(4398046511104,'ff1e5803defd600d5d61c2a0d0a253b456269008bb8f43e0e0ce7846dd8a4c56','sqlite','the file is empty',NULL,NULL,NULL);
INSERT INTO "shaderfacts_modules" VALUES(8796093022208,'8193291daa4d4293a7b438b2d4c35dac2f0dc9dc605bb4744885b15ec7362918','sqlite',NULL,'compute',6,NULL);
CREATE TABLE shaderfacts_objects (
    name TEXT PRIMARY KEY COLLATE NOCASE, -- a table or view that we made, and may replace
    owner TEXT NOT NULL,                  -- the library, a file of rules, or Python
    sql TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "shaderfacts_objects" VALUES('address_taken','shaderfacts','CREATE TABLE "address_taken" ("deref" INTEGER, "instruction" INTEGER, PRIMARY KEY ("deref", "instruction")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('argument','shaderfacts','CREATE TABLE "argument" ("call" INTEGER, "parameter" INTEGER, "value" INTEGER, PRIMARY KEY ("call", "parameter", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('back_edge','shaderfacts','CREATE TABLE "back_edge" ("loop" INTEGER, "block" INTEGER, PRIMARY KEY ("loop", "block")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('binding','shaderfacts','CREATE TABLE "binding" ("variable" INTEGER, "descriptor_set" INTEGER, "binding" INTEGER, PRIMARY KEY ("variable", "descriptor_set", "binding")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('block','shaderfacts','CREATE TABLE "block" ("block" INTEGER, "function" INTEGER, "last" INTEGER, PRIMARY KEY ("block", "function", "last")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('block_exit','shaderfacts','CREATE TABLE "block_exit" ("block" INTEGER, "kind" TEXT, PRIMARY KEY ("block", "kind")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('branch','shaderfacts','CREATE TABLE "branch" ("block" INTEGER, "condition" INTEGER, "if_true" INTEGER, "if_false" INTEGER, PRIMARY KEY ("block", "condition", "if_true", "if_false")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('builtin','shaderfacts','CREATE TABLE "builtin" ("variable" INTEGER, "name" TEXT, PRIMARY KEY ("variable", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('call','shaderfacts','CREATE TABLE "call" ("call" INTEGER, "callee" INTEGER, PRIMARY KEY ("call", "callee")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('calls','shaderfacts','CREATE TABLE "calls" ("caller" INTEGER, "call" INTEGER, "callee" INTEGER, PRIMARY KEY ("caller", "call", "callee")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('cell','shaderfacts','CREATE TABLE "cell" ("cell" INTEGER, "root" INTEGER, "type" INTEGER, PRIMARY KEY ("cell", "root", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('constant','shaderfacts','CREATE TABLE "constant" ("value" INTEGER, "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('constant_step','shaderfacts','CREATE TABLE "constant_step" ("value" INTEGER, "component" INTEGER, "step" INTEGER, PRIMARY KEY ("value", "component", "step")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('copy_memory','shaderfacts','CREATE TABLE "copy_memory" ("copy" INTEGER, "target" INTEGER, "source" INTEGER, PRIMARY KEY ("copy", "target", "source")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('copy_source','shaderfacts','CREATE TABLE "copy_source" ("value" INTEGER, "component" INTEGER, "source" INTEGER, "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('dead_write','shaderfacts','CREATE TABLE "dead_write" ("write" INTEGER, "deref" INTEGER, "reason" TEXT, PRIMARY KEY ("write", "deref", "reason")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('dead_writes','shaderfacts','CREATE VIEW dead_writes AS
-- The stores and copies that nothing can observe.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = block.function),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = block.function)
    ) AS function,
    dead_write.write AS instruction,
    source_file.path AS file,
    source_line.line AS line,
    coalesce(
        (SELECT name FROM name WHERE id = dead_write.deref),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = dead_write.deref)
    ) AS target,
    dead_write.reason AS reason,
    (SELECT text FROM listing WHERE id = dead_write.write) AS text
FROM modules
-- CROSS JOIN fixes the order, so that each module''s rows are found as one range of the key.
CROSS JOIN dead_write ON dead_write.write BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = dead_write.write
LEFT JOIN block ON block.block = instruction.block
LEFT JOIN source_line ON source_line.id = dead_write.write
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('deref','shaderfacts','CREATE TABLE "deref" ("deref" INTEGER, "root" INTEGER, "type" INTEGER, PRIMARY KEY ("deref", "root", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('deref_index','shaderfacts','CREATE TABLE "deref_index" ("deref" INTEGER, "parent" INTEGER, "index" INTEGER, "type" INTEGER, PRIMARY KEY ("deref", "parent", "index", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('deref_member','shaderfacts','CREATE TABLE "deref_member" ("deref" INTEGER, "parent" INTEGER, "position" INTEGER, "offset" INTEGER, "type" INTEGER, PRIMARY KEY ("deref", "parent", "position", "offset", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('dominator_tree','shaderfacts','CREATE TABLE "dominator_tree" ("block" INTEGER, "parent" INTEGER, "enter" INTEGER, "leave" INTEGER, PRIMARY KEY ("block", "parent", "enter", "leave")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('edge','shaderfacts','CREATE TABLE "edge" ("source" INTEGER, "target" INTEGER, PRIMARY KEY ("source", "target")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('effect','shaderfacts','CREATE TABLE "effect" ("instruction" INTEGER, "kind" TEXT, PRIMARY KEY ("instruction", "kind")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('entry_point','shaderfacts','CREATE TABLE "entry_point" ("function" INTEGER, "stage" TEXT, "name" TEXT, PRIMARY KEY ("function", "stage", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('escapes','shaderfacts','CREATE TABLE "escapes" ("root" INTEGER, PRIMARY KEY ("root")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('float_literal','shaderfacts','CREATE TABLE "float_literal" ("value" INTEGER, "component" INTEGER, "number" REAL, PRIMARY KEY ("value", "component", "number")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('function','shaderfacts','CREATE TABLE "function" ("function" INTEGER, "module" INTEGER, "entry" INTEGER, "last" INTEGER, PRIMARY KEY ("function", "module", "entry", "last")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('hoistable','shaderfacts','CREATE TABLE "hoistable" ("loop" INTEGER, "value" INTEGER, PRIMARY KEY ("loop", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('implied_value','shaderfacts','CREATE TABLE "implied_value" ("value" INTEGER, "block" INTEGER, "kind" TEXT, "cell" INTEGER, "type" INTEGER, PRIMARY KEY ("value", "block", "kind", "cell", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('in_loop','shaderfacts','CREATE TABLE "in_loop" ("block" INTEGER, "loop" INTEGER, PRIMARY KEY ("block", "loop")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('incoming','shaderfacts','CREATE TABLE "incoming" ("phi" INTEGER, "predecessor" INTEGER, "value" INTEGER, PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_family','shaderfacts','CREATE TABLE "induction_family" ("value" INTEGER, "component" INTEGER, "scale" REAL, "offset" REAL, PRIMARY KEY ("value", "component", "scale", "offset")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_step','shaderfacts','CREATE TABLE "induction_step" ("value" INTEGER, "component" INTEGER, "op" TEXT, "position" INTEGER, "previous" INTEGER, "previous_component" INTEGER, "operand" INTEGER, "operand_component" INTEGER, PRIMARY KEY ("value", "component", "op", "position", "previous", "previous_component", "operand", "operand_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_variable','shaderfacts','CREATE TABLE "induction_variable" ("loop" INTEGER, "value" INTEGER, "component" INTEGER, "kind" TEXT, "basis" INTEGER, "basis_component" INTEGER, PRIMARY KEY ("loop", "value", "component", "kind", "basis", "basis_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_variables','shaderfacts','CREATE VIEW induction_variables AS
-- What counts with each loop. A start, step, scale or offset is a number where it is constant, and
-- otherwise a formula in the shader''s own names.
WITH
-- Each step''s operand, as a number or a name.
amounts AS NOT MATERIALIZED (
    SELECT step.*, coalesce(
        (SELECT number FROM float_literal
         WHERE value = step.operand AND component = operand_component AND EXISTS (
            SELECT 1 FROM induction_step AS own WHERE own.value = step.value
                AND (own.op GLOB ''f*'' OR own.op = ''vector_times_scalar''))),
        (SELECT iif(step.op = ''start'' AND scalar = ''uint'', bits,
            bits << (64 - width) >> (64 - width))
         FROM constant CROSS JOIN instruction ON instruction = value CROSS JOIN type USING (type)
         WHERE value = step.operand AND component = operand_component AND width > 0),
        coalesce(
            (SELECT name FROM name WHERE id = step.operand),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = step.operand),
            (SELECT name FROM store JOIN name ON id = deref
             WHERE store BETWEEN step.operand AND step.operand + 4 AND value = step.operand),
            (SELECT name FROM load JOIN name ON id = deref WHERE load = step.operand),
            (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = step.operand)
        ) || iif(EXISTS (
            SELECT 1 FROM type_component WHERE component = 1 AND type = coalesce(
                (SELECT type FROM instruction WHERE instruction = step.operand),
                (SELECT type FROM implied_value WHERE value = step.operand))
        ), ''['' || operand_component || '']'', '''') || coalesce((
            SELECT printf('' %s %d'', iif(step < 0 = (step.op = ''iadd''), ''-'', ''+''), abs(step))
            FROM constant_step AS more WHERE more.value = step.value
                AND more.component = step.component AND step.op != ''start''
        ), ''''),
        (SELECT step FROM constant_step WHERE value = step.value AND component = step.component)
    ) AS amount
    FROM induction_step AS step
),
-- Each step as `previous * factor + addend`.
links AS NOT MATERIALIZED (
    SELECT value, component, op, previous, previous_component,
        previous = value AND op != ''start'' AS is_update,
        CASE
            WHEN op IN (''ineg'', ''fneg'') OR op IN (''isub'', ''fsub'') AND position = 1 THEN -1
            WHEN op IN (''imul'', ''fmul'', ''vector_times_scalar'') THEN amount
            WHEN op = ''shl''
                THEN iif(typeof(amount) = ''text'', ''(1 << '' || amount || '')'', 1 << amount)
            WHEN op = ''fdiv'' THEN iif(typeof(amount) = ''text'', ''1 / '' || amount, 1 / amount)
            WHEN op != ''fma'' THEN 1
        END AS factor,
        CASE
            WHEN op IN (''isub'', ''fsub'') AND position = 0 THEN iif(typeof(amount) = ''text'',
                iif(amount GLOB ''* *'', ''-('' || amount || '')'', ''-'' || amount), -amount)
            WHEN op IN (''iadd'', ''fadd'', ''isub'', ''fsub'', ''start'') THEN amount
            WHEN op != ''fma'' THEN 0
        END AS addend
    FROM amounts
),
variables AS NOT MATERIALIZED (
    SELECT modules.module, variable.*,
        (SELECT op FROM induction_step
         WHERE value = basis AND component = basis_component AND op != ''start'') AS op,
        coalesce(
            (SELECT name FROM name WHERE id = basis),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = basis)
        ) AS basis_name,
        -- The variable is `scale * walk.value + offset`, all the way down to its basis. Two more
        -- steps put the basis''s start and step in its place.
        (WITH RECURSIVE walk (value, component, stage, scale, "offset") AS (
            SELECT iif(scale IS NULL, variable.value, basis),
                iif(scale IS NULL, variable.component, basis_component), ''family'',
                coalesce(iif(scale = CAST(scale AS INT), CAST(scale AS INT), scale), 1),
                coalesce(iif("offset" = CAST("offset" AS INT), CAST("offset" AS INT), "offset"), 0)
            FROM (SELECT variable.kind != ''nonlinear'' AS linear)
            LEFT JOIN induction_family AS family
                ON family.value = variable.value AND family.component = variable.component
            WHERE linear
            UNION ALL
            SELECT previous, previous_component,
                iif(previous != walk.value, ''family'', iif(op = ''start'', op, ''step'')),
                CASE
                    WHEN scale = 1 THEN factor
                    WHEN factor = 1 THEN scale
                    WHEN ''text'' IN (typeof(scale), typeof(factor)) THEN scale || '' * '' || factor
                    ELSE scale * factor
                END,
                CASE
                    WHEN addend = 0 THEN iif(is_update, 0, "offset")
                    WHEN ''text'' NOT IN (typeof(scale), typeof(addend), typeof("offset"))
                        THEN scale * addend + iif(is_update, 0, "offset")
                    ELSE CASE
                        WHEN scale = 1 THEN addend
                        WHEN addend = 1 THEN scale
                        WHEN ''text'' NOT IN (typeof(scale), typeof(addend)) THEN scale * addend
                        ELSE scale || '' * ''
                            || iif(addend GLOB ''[^-]* [+-] *'', ''('' || addend || '')'', addend)
                    END || iif("offset" = 0 OR is_update, '''', '' + '' || "offset")
                END
            FROM walk
            CROSS JOIN links ON links.value = walk.value AND links.component = walk.component
            WHERE stage = ''family''
        ) SELECT json_group_object(stage, json_array(scale, "offset")) FROM walk WHERE value = basis
        ) AS terms
    FROM modules
    -- CROSS JOIN fixes the order, so that each module''s rows are found as one range of the key.
    CROSS JOIN induction_variable AS variable
        ON variable.loop BETWEEN modules.id AND modules.last_id
)
SELECT
    module,
    variables.loop AS loop,
    value,
    component,
    iif(kind = ''basic'', basis_name, coalesce(
        (SELECT name FROM name WHERE id = value),
        -- A temporary goes by the variable that it is stored in, unless that is its counter.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN variables.value AND variables.value + 4
            AND store.value = variables.value
            AND name IS NOT basis_name AND instr(name, basis_name || ''.'') IS NOT 1)
    )) AS name,
    source_file.path AS file,
    source_line.line AS line,
    kind,
    basis,
    basis_name,
    op,
    json_extract(terms, ''$.start[1]'') AS start,
    CASE
        WHEN op IN (''iadd'', ''isub'', ''fadd'', ''fsub'') THEN json_extract(terms, ''$.step[1]'')
        WHEN kind = ''basic'' THEN (
            SELECT amount FROM amounts WHERE amounts.value = variables.value
                AND amounts.component = variables.component AND amounts.op != ''start'')
    END AS step,
    json_extract(terms, ''$.family[0]'') AS scale,
    json_extract(terms, ''$.family[1]'') AS "offset"
FROM variables
LEFT JOIN loop_construct ON loop_construct.loop = variables.loop
LEFT JOIN source_line ON source_line.id = iif(kind = ''basic'', marker, value)
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('initializer','shaderfacts','CREATE TABLE "initializer" ("variable" INTEGER, "value" INTEGER, PRIMARY KEY ("variable", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('instruction','shaderfacts','CREATE TABLE "instruction" ("instruction" INTEGER, "block" INTEGER, "op" TEXT, "class" TEXT, "type" INTEGER, PRIMARY KEY ("instruction", "block", "op", "class", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('instructions','shaderfacts','CREATE VIEW instructions AS
-- Leads an id back to its module, its own id there, its name, its text and its source line.
WITH known (id, text, named_by, placed_at) AS (
    -- SQLite searches each part by its key only if the parts'' columns have one affinity.
    SELECT id, +text, id, +id FROM listing
    UNION ALL
    -- A deref that no instruction spells out has only its path.
    SELECT id, NULL, id, +id FROM name
    WHERE NOT EXISTS (SELECT 1 FROM listing WHERE listing.id = name.id)
    UNION ALL
    -- A value that the rules imply has its variable''s name, and the line of its place in the code.
    SELECT value, ''('' || kind || '')'', cell, (
        SELECT min(id) FROM source_line
        WHERE id BETWEEN value & ~(2097151 << 21)
            AND (SELECT last FROM block WHERE block.block = implied_value.block)
    ) FROM implied_value
)
SELECT
    known.id AS id,
    input.module AS module,
    CASE WHEN known.text GLOB ''%* = *'' OR known.text GLOB ''ssa_* = *''
        THEN substr(known.text, 1, instr(known.text, '' = '') - 1) END AS own_id,
    (SELECT name FROM name WHERE id = known.named_by) AS name,
    known.text AS text,
    (SELECT path FROM source_line JOIN source_file USING (file) WHERE id = known.placed_at) AS file,
    (SELECT line FROM source_line WHERE id = known.placed_at) AS line
FROM shaderfacts_inputs AS input
-- The same condition twice, so that a search can start from either side.
JOIN known ON known.id BETWEEN input.id AND input.id + 4398046511103
    AND input.id = known.id & ~4398046511103');
INSERT INTO "shaderfacts_objects" VALUES('invariant','shaderfacts','CREATE TABLE "invariant" ("loop" INTEGER, "value" INTEGER, PRIMARY KEY ("loop", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('invariants','shaderfacts','CREATE VIEW invariants AS
-- The values that a loop computes or uses, and that are the same on each of its iterations.
SELECT
    modules.module AS module,
    invariant.loop AS loop,
    invariant.value AS value,
    coalesce(
        (SELECT name FROM name WHERE id = invariant.value),
        (SELECT name FROM name WHERE id = implied_value.cell),
        -- A temporary goes by the variable that it is stored in, and a load by what it reads.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN invariant.value AND invariant.value + 4
            AND store.value = invariant.value),
        (SELECT name FROM load JOIN name ON id = load.deref WHERE load = invariant.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    coalesce(instruction.op, ''phi'') AS op,
    coalesce(instruction.block, implied_value.block) >= invariant.loop AS in_loop,
    EXISTS (
        SELECT 1 FROM hoistable
        WHERE hoistable.loop = invariant.loop AND hoistable.value = invariant.value
    ) AS hoistable,
    (SELECT text FROM listing WHERE id = invariant.value) AS text
FROM modules
-- CROSS JOIN fixes the order, so that each module''s rows are found as one range of the key.
CROSS JOIN invariant ON invariant.loop BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = invariant.value
LEFT JOIN implied_value ON implied_value.value = invariant.value
LEFT JOIN source_line ON source_line.id = coalesce(instruction.instruction, (
    SELECT min(id) FROM source_line
    WHERE id BETWEEN implied_value.block
        AND (SELECT last FROM block WHERE block = implied_value.block)
))
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('ir_module','shaderfacts','CREATE TABLE "ir_module" ("module" INTEGER, "dialect" TEXT, PRIMARY KEY ("module", "dialect")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('listing','shaderfacts','CREATE TABLE "listing" ("id" INTEGER, "text" TEXT, PRIMARY KEY ("id", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('literal','shaderfacts','CREATE TABLE "literal" ("value" INTEGER, "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('live_at_peak','shaderfacts','CREATE VIEW live_at_peak AS
-- The values and local variables that are live where a function reaches its peak of a measure.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = live.function),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = live.function)
    ) AS function,
    live.measure AS measure,
    live.holder AS value,
    coalesce(
        (SELECT name FROM name WHERE id = live.holder),
        -- A value that is about to be stored goes by the name of its target.
        (
            SELECT name FROM store JOIN name ON name.id = store.deref
            WHERE store.store BETWEEN live.holder AND live.holder + 2 AND store.value = live.holder
        ),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = live.holder)
    ) AS name,
    live.components AS components,
    (SELECT line FROM source_line WHERE id = live.holder) AS line,
    (SELECT text FROM listing WHERE id = live.holder) AS text
FROM modules
CROSS JOIN peak_holder AS live ON live.function BETWEEN modules.id AND modules.last_id');
INSERT INTO "shaderfacts_objects" VALUES('load','shaderfacts','CREATE TABLE "load" ("load" INTEGER, "deref" INTEGER, PRIMARY KEY ("load", "deref")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('loop','shaderfacts','CREATE TABLE "loop" ("loop" INTEGER, "function" INTEGER, "parent" INTEGER, "depth" INTEGER, PRIMARY KEY ("loop", "function", "parent", "depth")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('loop_construct','shaderfacts','CREATE TABLE "loop_construct" ("loop" INTEGER, "merge" INTEGER, "continue" INTEGER, "last" INTEGER, "marker" INTEGER, PRIMARY KEY ("loop", "merge", "continue", "last", "marker")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('loops','shaderfacts','CREATE VIEW loops AS
-- Each loop, with its trip counts where they are proved.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = loop.function),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = loop.function)
    ) AS function,
    loop.loop AS loop,
    source_file.path AS file,
    source_line.line AS line,
    loop.depth AS depth,
    nullif(loop.parent, 0) AS parent,
    (SELECT trips FROM trip_count WHERE trip_count.loop = loop.loop) AS trip_count,
    (SELECT trips FROM max_trip_count WHERE max_trip_count.loop = loop.loop) AS max_trip_count
FROM modules
-- CROSS JOIN fixes the order, so that each module''s rows are found as one range of the key.
CROSS JOIN loop ON loop.loop BETWEEN modules.id AND modules.last_id
LEFT JOIN loop_construct ON loop_construct.loop = loop.loop
LEFT JOIN source_line ON source_line.id = loop_construct.marker
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('marked','shaderfacts','CREATE TABLE "marked" ("id" INTEGER, "mark" TEXT, PRIMARY KEY ("id", "mark")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('max_trip_count','shaderfacts','CREATE TABLE "max_trip_count" ("loop" INTEGER, "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('modifiers','shaderfacts','CREATE TABLE "modifiers" ("instruction" INTEGER, "text" TEXT, PRIMARY KEY ("instruction", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('modules','shaderfacts','CREATE VIEW modules AS
-- One row for each input module. Its rows in every table have a first column from id to last_id.
SELECT
    input.module AS module,
    CASE WHEN coalesce(input.error, stored.error) IS NULL THEN ''ok'' ELSE ''failed'' END AS status,
    CASE WHEN stored.error GLOB ''line [0-9]*'' THEN input.file || '':'' || substr(stored.error, 6)
        ELSE coalesce(input.error, input.module || '': '' || stored.error) END AS error,
    stored.stage AS stage,
    stored.instructions AS instructions,
    stored.unknown AS unknown,
    input.file AS path,
    input.relative AS relative_path,
    input.id AS id,
    input.id + 4398046511103 AS last_id
FROM shaderfacts_inputs AS input
LEFT JOIN shaderfacts_modules AS stored ON stored.id = input.id
WHERE input.id IS NULL OR stored.recipe IS NOT NULL');
INSERT INTO "shaderfacts_objects" VALUES('name','shaderfacts','CREATE TABLE "name" ("id" INTEGER, "name" TEXT, PRIMARY KEY ("id", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('never_runs','shaderfacts','CREATE TABLE "never_runs" ("block" INTEGER, PRIMARY KEY ("block")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('operand','shaderfacts','CREATE TABLE "operand" ("instruction" INTEGER, "position" INTEGER, "value" INTEGER, PRIMARY KEY ("instruction", "position", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('overwritten_by','shaderfacts','CREATE TABLE "overwritten_by" ("write" INTEGER, "later" INTEGER, PRIMARY KEY ("write", "later")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('parameter','shaderfacts','CREATE TABLE "parameter" ("parameter" INTEGER, "function" INTEGER, "position" INTEGER, PRIMARY KEY ("parameter", "function", "position")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('peak_holder','shaderfacts','CREATE TABLE "peak_holder" ("function" INTEGER, "measure" TEXT, "holder" INTEGER, "components" INTEGER, PRIMARY KEY ("function", "measure", "holder", "components")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('peak_pressure','shaderfacts','CREATE TABLE "peak_pressure" ("function" INTEGER, "peak_components" INTEGER, "peak_vec4_slots" INTEGER, "components_at" INTEGER, "slots_at" INTEGER, PRIMARY KEY ("function", "peak_components", "peak_vec4_slots", "components_at", "slots_at")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('phi','shaderfacts','CREATE TABLE "phi" ("phi" INTEGER, "block" INTEGER, "type" INTEGER, PRIMARY KEY ("phi", "block", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('phi_input','shaderfacts','CREATE TABLE "phi_input" ("phi" INTEGER, "predecessor" INTEGER, "value" INTEGER, PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('piece','shaderfacts','CREATE TABLE "piece" ("piece" INTEGER, "deref" INTEGER, "root" INTEGER, "storage" TEXT, PRIMARY KEY ("piece", "deref", "root", "storage")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('placed_phi','shaderfacts','CREATE TABLE "placed_phi" ("phi" INTEGER, "block" INTEGER, "cell" INTEGER, PRIMARY KEY ("phi", "block", "cell")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('pointer','shaderfacts','CREATE TABLE "pointer" ("pointer" INTEGER, "kind" TEXT, "storage" TEXT, "type" INTEGER, PRIMARY KEY ("pointer", "kind", "storage", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('pointer_source','shaderfacts','CREATE TABLE "pointer_source" ("pointer" INTEGER, "source" INTEGER, PRIMARY KEY ("pointer", "source")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('points_to','shaderfacts','CREATE TABLE "points_to" ("value" INTEGER, "deref" INTEGER, PRIMARY KEY ("value", "deref")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('reaching_value','shaderfacts','CREATE TABLE "reaching_value" ("point" INTEGER, "cell" INTEGER, "value" INTEGER, PRIMARY KEY ("point", "cell", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('register_pressure','shaderfacts','CREATE VIEW register_pressure AS
-- The most that is live at once in each function, and where its components first reach that.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = peak.function),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = peak.function)
    ) AS function,
    peak.peak_components AS peak_components,
    peak.peak_vec4_slots AS peak_vec4_slots,
    peak.components_at AS instruction,
    source_file.path AS file,
    source_line.line AS line,
    (SELECT text FROM listing WHERE id = peak.components_at) AS text
FROM modules
CROSS JOIN peak_pressure AS peak ON peak.function BETWEEN modules.id AND modules.last_id
LEFT JOIN source_line ON source_line.id = peak.components_at
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('rounding_mode','shaderfacts','CREATE TABLE "rounding_mode" ("module" INTEGER, "width" INTEGER, "mode" TEXT, PRIMARY KEY ("module", "width", "mode")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('selection','shaderfacts','CREATE TABLE "selection" ("header" INTEGER, "merge" INTEGER, PRIMARY KEY ("header", "merge")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('source_file','shaderfacts','CREATE TABLE "source_file" ("file" INTEGER, "path" TEXT, "text" TEXT, PRIMARY KEY ("file", "path", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('source_line','shaderfacts','CREATE TABLE "source_line" ("id" INTEGER, "file" INTEGER, "line" INTEGER, PRIMARY KEY ("id", "file", "line")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('store','shaderfacts','CREATE TABLE "store" ("store" INTEGER, "deref" INTEGER, "value" INTEGER, "mask" INTEGER, PRIMARY KEY ("store", "deref", "value", "mask")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('switch','shaderfacts','CREATE TABLE "switch" ("block" INTEGER, "selector" INTEGER, "otherwise" INTEGER, PRIMARY KEY ("block", "selector", "otherwise")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('switch_case','shaderfacts','CREATE TABLE "switch_case" ("block" INTEGER, "bits" INTEGER, "target" INTEGER, PRIMARY KEY ("block", "bits", "target")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('takes_component','shaderfacts','CREATE TABLE "takes_component" ("value" INTEGER, "component" INTEGER, "source" INTEGER, "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('terminator','shaderfacts','CREATE TABLE "terminator" ("loop" INTEGER, "block" INTEGER, "kind" TEXT, "condition" INTEGER, "truth" INTEGER, PRIMARY KEY ("loop", "block", "kind", "condition", "truth")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('top_test','shaderfacts','CREATE TABLE "top_test" ("loop" INTEGER, "block" INTEGER, PRIMARY KEY ("loop", "block")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('touches','shaderfacts','CREATE TABLE "touches" ("instruction" INTEGER, "deref" INTEGER, "mode" TEXT, PRIMARY KEY ("instruction", "deref", "mode")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('trip_count','shaderfacts','CREATE TABLE "trip_count" ("loop" INTEGER, "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('type','shaderfacts','CREATE TABLE "type" ("type" INTEGER, "kind" TEXT, "scalar" TEXT, "width" INTEGER, "length" INTEGER, "components" INTEGER, "words" INTEGER, PRIMARY KEY ("type", "kind", "scalar", "width", "length", "components", "words")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('type_component','shaderfacts','CREATE TABLE "type_component" ("type" INTEGER, "component" INTEGER, PRIMARY KEY ("type", "component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('variable','shaderfacts','CREATE TABLE "variable" ("variable" INTEGER, "function" INTEGER, "storage" TEXT, "type" INTEGER, PRIMARY KEY ("variable", "function", "storage", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('wasted','rules:wasted.dl','CREATE TABLE "wasted" ("write" INTEGER, "line" INTEGER, PRIMARY KEY ("write", "line")) WITHOUT ROWID');
CREATE TABLE shaderfacts_rules (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE, -- the path from the database's folder
    sources TEXT NOT NULL,     -- as JSON, the text of the file and its includes
    is_current INTEGER NOT NULL
);
INSERT INTO "shaderfacts_rules" VALUES(1,'wasted.dl','{"/project/wasted.dl": ".decl wasted(write: Instruction, line: number)\n.output wasted\nwasted(write, line) :- dead_write(write, _, _), source_line(write, _, line).\n"}',1);
CREATE TABLE shaderfacts_settings (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
INSERT INTO "shaderfacts_settings" VALUES('release','461bb11b23a8f7ea840ff95ad9cee2af4a035e3dbabdb1fd115ec06059ac7b52');
CREATE TABLE "source_file" ("file" INTEGER, "path" TEXT, "text" TEXT, PRIMARY KEY ("file", "path", "text")) WITHOUT ROWID;
INSERT INTO "source_file" VALUES(8796093022234,'kept.spvasm','OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Function %float
%one = OpConstant %float 1
%main = OpFunction %void None %signature
%entry = OpLabel
%unused = OpVariable %pointer Function

; A comment and a blank line count.
OpStore %unused %one
OpReturn
OpFunctionEnd
');
CREATE TABLE "source_line" ("id" INTEGER, "file" INTEGER, "line" INTEGER, PRIMARY KEY ("id", "file", "line")) WITHOUT ROWID;
INSERT INTO "source_line" VALUES(8796093022224,8796093022234,5);
INSERT INTO "source_line" VALUES(8796093022225,8796093022234,6);
INSERT INTO "source_line" VALUES(8796093022226,8796093022234,7);
INSERT INTO "source_line" VALUES(8796093022227,8796093022234,8);
INSERT INTO "source_line" VALUES(8796093022228,8796093022234,9);
INSERT INTO "source_line" VALUES(8796093022229,8796093022234,10);
INSERT INTO "source_line" VALUES(8796093022230,8796093022234,11);
INSERT INTO "source_line" VALUES(8796093022231,8796093022234,12);
INSERT INTO "source_line" VALUES(8796093022232,8796093022234,15);
INSERT INTO "source_line" VALUES(8796093022233,8796093022234,16);
ANALYZE "sqlite_master";
INSERT INTO "sqlite_stat1" VALUES('listing','listing','1000000000 1');
INSERT INTO "sqlite_stat1" VALUES('name','name','1000000000 1');
INSERT INTO "sqlite_stat1" VALUES('implied_value','implied_value','1000000000 1');
CREATE TABLE "store" ("store" INTEGER, "deref" INTEGER, "value" INTEGER, "mask" INTEGER, PRIMARY KEY ("store", "deref", "value", "mask")) WITHOUT ROWID;
INSERT INTO "store" VALUES(8796093022232,8796093022231,8796093022228,-1);
CREATE TABLE "switch" ("block" INTEGER, "selector" INTEGER, "otherwise" INTEGER, PRIMARY KEY ("block", "selector", "otherwise")) WITHOUT ROWID;
CREATE TABLE "switch_case" ("block" INTEGER, "bits" INTEGER, "target" INTEGER, PRIMARY KEY ("block", "bits", "target")) WITHOUT ROWID;
CREATE TABLE "takes_component" ("value" INTEGER, "component" INTEGER, "source" INTEGER, "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID;
CREATE TABLE "terminator" ("loop" INTEGER, "block" INTEGER, "kind" TEXT, "condition" INTEGER, "truth" INTEGER, PRIMARY KEY ("loop", "block", "kind", "condition", "truth")) WITHOUT ROWID;
CREATE TABLE "top_test" ("loop" INTEGER, "block" INTEGER, PRIMARY KEY ("loop", "block")) WITHOUT ROWID;
CREATE TABLE "touches" ("instruction" INTEGER, "deref" INTEGER, "mode" TEXT, PRIMARY KEY ("instruction", "deref", "mode")) WITHOUT ROWID;
CREATE TABLE "trip_count" ("loop" INTEGER, "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID;
CREATE TABLE "type" ("type" INTEGER, "kind" TEXT, "scalar" TEXT, "width" INTEGER, "length" INTEGER, "components" INTEGER, "words" INTEGER, PRIMARY KEY ("type", "kind", "scalar", "width", "length", "components", "words")) WITHOUT ROWID;
INSERT INTO "type" VALUES(8796093022224,'opaque','',0,0,1,0);
INSERT INTO "type" VALUES(8796093022225,'opaque','',0,0,1,0);
INSERT INTO "type" VALUES(8796093022226,'scalar','float',32,0,1,1);
INSERT INTO "type" VALUES(8796093022227,'pointer','',0,0,1,0);
CREATE TABLE "type_component" ("type" INTEGER, "component" INTEGER, PRIMARY KEY ("type", "component")) WITHOUT ROWID;
INSERT INTO "type_component" VALUES(8796093022224,0);
INSERT INTO "type_component" VALUES(8796093022225,0);
INSERT INTO "type_component" VALUES(8796093022226,0);
INSERT INTO "type_component" VALUES(8796093022227,0);
CREATE TABLE "variable" ("variable" INTEGER, "function" INTEGER, "storage" TEXT, "type" INTEGER, PRIMARY KEY ("variable", "function", "storage", "type")) WITHOUT ROWID;
INSERT INTO "variable" VALUES(8796093022231,8796093022229,'function',8796093022226);
CREATE TABLE "wasted" ("write" INTEGER, "line" INTEGER, PRIMARY KEY ("write", "line")) WITHOUT ROWID;
INSERT INTO "wasted" VALUES(8796093022232,15);
CREATE INDEX shaderfacts_inputs_file ON shaderfacts_inputs (file);
CREATE INDEX shaderfacts_inputs_location ON shaderfacts_inputs (location);
CREATE INDEX shaderfacts_inputs_id ON shaderfacts_inputs (id);
CREATE INDEX shaderfacts_modules_waiting ON shaderfacts_modules (id) WHERE recipe IS NULL;
CREATE VIEW dead_writes AS
-- The stores and copies that nothing can observe.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = block.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = block.function)
    ) AS function,
    dead_write.write AS instruction,
    source_file.path AS file,
    source_line.line AS line,
    coalesce(
        (SELECT name FROM name WHERE id = dead_write.deref),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = dead_write.deref)
    ) AS target,
    dead_write.reason AS reason,
    (SELECT text FROM listing WHERE id = dead_write.write) AS text
FROM modules
-- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
CROSS JOIN dead_write ON dead_write.write BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = dead_write.write
LEFT JOIN block ON block.block = instruction.block
LEFT JOIN source_line ON source_line.id = dead_write.write
LEFT JOIN source_file ON source_file.file = source_line.file;
CREATE VIEW induction_variables AS
-- What counts with each loop. A start, step, scale or offset is a number where it is constant, and
-- otherwise a formula in the shader's own names.
WITH
-- Each step's operand, as a number or a name.
amounts AS NOT MATERIALIZED (
    SELECT step.*, coalesce(
        (SELECT number FROM float_literal
         WHERE value = step.operand AND component = operand_component AND EXISTS (
            SELECT 1 FROM induction_step AS own WHERE own.value = step.value
                AND (own.op GLOB 'f*' OR own.op = 'vector_times_scalar'))),
        (SELECT iif(step.op = 'start' AND scalar = 'uint', bits,
            bits << (64 - width) >> (64 - width))
         FROM constant CROSS JOIN instruction ON instruction = value CROSS JOIN type USING (type)
         WHERE value = step.operand AND component = operand_component AND width > 0),
        coalesce(
            (SELECT name FROM name WHERE id = step.operand),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = step.operand),
            (SELECT name FROM store JOIN name ON id = deref
             WHERE store BETWEEN step.operand AND step.operand + 4 AND value = step.operand),
            (SELECT name FROM load JOIN name ON id = deref WHERE load = step.operand),
            (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = step.operand)
        ) || iif(EXISTS (
            SELECT 1 FROM type_component WHERE component = 1 AND type = coalesce(
                (SELECT type FROM instruction WHERE instruction = step.operand),
                (SELECT type FROM implied_value WHERE value = step.operand))
        ), '[' || operand_component || ']', '') || coalesce((
            SELECT printf(' %s %d', iif(step < 0 = (step.op = 'iadd'), '-', '+'), abs(step))
            FROM constant_step AS more WHERE more.value = step.value
                AND more.component = step.component AND step.op != 'start'
        ), ''),
        (SELECT step FROM constant_step WHERE value = step.value AND component = step.component)
    ) AS amount
    FROM induction_step AS step
),
-- Each step as `previous * factor + addend`.
links AS NOT MATERIALIZED (
    SELECT value, component, op, previous, previous_component,
        previous = value AND op != 'start' AS is_update,
        CASE
            WHEN op IN ('ineg', 'fneg') OR op IN ('isub', 'fsub') AND position = 1 THEN -1
            WHEN op IN ('imul', 'fmul', 'vector_times_scalar') THEN amount
            WHEN op = 'shl'
                THEN iif(typeof(amount) = 'text', '(1 << ' || amount || ')', 1 << amount)
            WHEN op = 'fdiv' THEN iif(typeof(amount) = 'text', '1 / ' || amount, 1 / amount)
            WHEN op != 'fma' THEN 1
        END AS factor,
        CASE
            WHEN op IN ('isub', 'fsub') AND position = 0 THEN iif(typeof(amount) = 'text',
                iif(amount GLOB '* *', '-(' || amount || ')', '-' || amount), -amount)
            WHEN op IN ('iadd', 'fadd', 'isub', 'fsub', 'start') THEN amount
            WHEN op != 'fma' THEN 0
        END AS addend
    FROM amounts
),
variables AS NOT MATERIALIZED (
    SELECT modules.module, variable.*,
        (SELECT op FROM induction_step
         WHERE value = basis AND component = basis_component AND op != 'start') AS op,
        coalesce(
            (SELECT name FROM name WHERE id = basis),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = basis)
        ) AS basis_name,
        -- The variable is `scale * walk.value + offset`, all the way down to its basis. Two more
        -- steps put the basis's start and step in its place.
        (WITH RECURSIVE walk (value, component, stage, scale, "offset") AS (
            SELECT iif(scale IS NULL, variable.value, basis),
                iif(scale IS NULL, variable.component, basis_component), 'family',
                coalesce(iif(scale = CAST(scale AS INT), CAST(scale AS INT), scale), 1),
                coalesce(iif("offset" = CAST("offset" AS INT), CAST("offset" AS INT), "offset"), 0)
            FROM (SELECT variable.kind != 'nonlinear' AS linear)
            LEFT JOIN induction_family AS family
                ON family.value = variable.value AND family.component = variable.component
            WHERE linear
            UNION ALL
            SELECT previous, previous_component,
                iif(previous != walk.value, 'family', iif(op = 'start', op, 'step')),
                CASE
                    WHEN scale = 1 THEN factor
                    WHEN factor = 1 THEN scale
                    WHEN 'text' IN (typeof(scale), typeof(factor)) THEN scale || ' * ' || factor
                    ELSE scale * factor
                END,
                CASE
                    WHEN addend = 0 THEN iif(is_update, 0, "offset")
                    WHEN 'text' NOT IN (typeof(scale), typeof(addend), typeof("offset"))
                        THEN scale * addend + iif(is_update, 0, "offset")
                    ELSE CASE
                        WHEN scale = 1 THEN addend
                        WHEN addend = 1 THEN scale
                        WHEN 'text' NOT IN (typeof(scale), typeof(addend)) THEN scale * addend
                        ELSE scale || ' * '
                            || iif(addend GLOB '[^-]* [+-] *', '(' || addend || ')', addend)
                    END || iif("offset" = 0 OR is_update, '', ' + ' || "offset")
                END
            FROM walk
            CROSS JOIN links ON links.value = walk.value AND links.component = walk.component
            WHERE stage = 'family'
        ) SELECT json_group_object(stage, json_array(scale, "offset")) FROM walk WHERE value = basis
        ) AS terms
    FROM modules
    -- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
    CROSS JOIN induction_variable AS variable
        ON variable.loop BETWEEN modules.id AND modules.last_id
)
SELECT
    module,
    variables.loop AS loop,
    value,
    component,
    iif(kind = 'basic', basis_name, coalesce(
        (SELECT name FROM name WHERE id = value),
        -- A temporary goes by the variable that it is stored in, unless that is its counter.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN variables.value AND variables.value + 4
            AND store.value = variables.value
            AND name IS NOT basis_name AND instr(name, basis_name || '.') IS NOT 1)
    )) AS name,
    source_file.path AS file,
    source_line.line AS line,
    kind,
    basis,
    basis_name,
    op,
    json_extract(terms, '$.start[1]') AS start,
    CASE
        WHEN op IN ('iadd', 'isub', 'fadd', 'fsub') THEN json_extract(terms, '$.step[1]')
        WHEN kind = 'basic' THEN (
            SELECT amount FROM amounts WHERE amounts.value = variables.value
                AND amounts.component = variables.component AND amounts.op != 'start')
    END AS step,
    json_extract(terms, '$.family[0]') AS scale,
    json_extract(terms, '$.family[1]') AS "offset"
FROM variables
LEFT JOIN loop_construct ON loop_construct.loop = variables.loop
LEFT JOIN source_line ON source_line.id = iif(kind = 'basic', marker, value)
LEFT JOIN source_file ON source_file.file = source_line.file;
CREATE VIEW instructions AS
-- Leads an id back to its module, its own id there, its name, its text and its source line.
WITH known (id, text, named_by, placed_at) AS (
    -- SQLite searches each part by its key only if the parts' columns have one affinity.
    SELECT id, +text, id, +id FROM listing
    UNION ALL
    -- A deref that no instruction spells out has only its path.
    SELECT id, NULL, id, +id FROM name
    WHERE NOT EXISTS (SELECT 1 FROM listing WHERE listing.id = name.id)
    UNION ALL
    -- A value that the rules imply has its variable's name, and the line of its place in the code.
    SELECT value, '(' || kind || ')', cell, (
        SELECT min(id) FROM source_line
        WHERE id BETWEEN value & ~(2097151 << 21)
            AND (SELECT last FROM block WHERE block.block = implied_value.block)
    ) FROM implied_value
)
SELECT
    known.id AS id,
    input.module AS module,
    CASE WHEN known.text GLOB '%* = *' OR known.text GLOB 'ssa_* = *'
        THEN substr(known.text, 1, instr(known.text, ' = ') - 1) END AS own_id,
    (SELECT name FROM name WHERE id = known.named_by) AS name,
    known.text AS text,
    (SELECT path FROM source_line JOIN source_file USING (file) WHERE id = known.placed_at) AS file,
    (SELECT line FROM source_line WHERE id = known.placed_at) AS line
FROM shaderfacts_inputs AS input
-- The same condition twice, so that a search can start from either side.
JOIN known ON known.id BETWEEN input.id AND input.id + 4398046511103
    AND input.id = known.id & ~4398046511103;
CREATE VIEW invariants AS
-- The values that a loop computes or uses, and that are the same on each of its iterations.
SELECT
    modules.module AS module,
    invariant.loop AS loop,
    invariant.value AS value,
    coalesce(
        (SELECT name FROM name WHERE id = invariant.value),
        (SELECT name FROM name WHERE id = implied_value.cell),
        -- A temporary goes by the variable that it is stored in, and a load by what it reads.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN invariant.value AND invariant.value + 4
            AND store.value = invariant.value),
        (SELECT name FROM load JOIN name ON id = load.deref WHERE load = invariant.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    coalesce(instruction.op, 'phi') AS op,
    coalesce(instruction.block, implied_value.block) >= invariant.loop AS in_loop,
    EXISTS (
        SELECT 1 FROM hoistable
        WHERE hoistable.loop = invariant.loop AND hoistable.value = invariant.value
    ) AS hoistable,
    (SELECT text FROM listing WHERE id = invariant.value) AS text
FROM modules
-- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
CROSS JOIN invariant ON invariant.loop BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = invariant.value
LEFT JOIN implied_value ON implied_value.value = invariant.value
LEFT JOIN source_line ON source_line.id = coalesce(instruction.instruction, (
    SELECT min(id) FROM source_line
    WHERE id BETWEEN implied_value.block
        AND (SELECT last FROM block WHERE block = implied_value.block)
))
LEFT JOIN source_file ON source_file.file = source_line.file;
CREATE VIEW live_at_peak AS
-- The values and local variables that are live where a function reaches its peak of a measure.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = live.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = live.function)
    ) AS function,
    live.measure AS measure,
    live.holder AS value,
    coalesce(
        (SELECT name FROM name WHERE id = live.holder),
        -- A value that is about to be stored goes by the name of its target.
        (
            SELECT name FROM store JOIN name ON name.id = store.deref
            WHERE store.store BETWEEN live.holder AND live.holder + 2 AND store.value = live.holder
        ),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = live.holder)
    ) AS name,
    live.components AS components,
    (SELECT line FROM source_line WHERE id = live.holder) AS line,
    (SELECT text FROM listing WHERE id = live.holder) AS text
FROM modules
CROSS JOIN peak_holder AS live ON live.function BETWEEN modules.id AND modules.last_id;
CREATE VIEW loops AS
-- Each loop, with its trip counts where they are proved.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = loop.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = loop.function)
    ) AS function,
    loop.loop AS loop,
    source_file.path AS file,
    source_line.line AS line,
    loop.depth AS depth,
    nullif(loop.parent, 0) AS parent,
    (SELECT trips FROM trip_count WHERE trip_count.loop = loop.loop) AS trip_count,
    (SELECT trips FROM max_trip_count WHERE max_trip_count.loop = loop.loop) AS max_trip_count
FROM modules
-- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
CROSS JOIN loop ON loop.loop BETWEEN modules.id AND modules.last_id
LEFT JOIN loop_construct ON loop_construct.loop = loop.loop
LEFT JOIN source_line ON source_line.id = loop_construct.marker
LEFT JOIN source_file ON source_file.file = source_line.file;
CREATE VIEW modules AS
-- One row for each input module. Its rows in every table have a first column from id to last_id.
SELECT
    input.module AS module,
    CASE WHEN coalesce(input.error, stored.error) IS NULL THEN 'ok' ELSE 'failed' END AS status,
    CASE WHEN stored.error GLOB 'line [0-9]*' THEN input.file || ':' || substr(stored.error, 6)
        ELSE coalesce(input.error, input.module || ': ' || stored.error) END AS error,
    stored.stage AS stage,
    stored.instructions AS instructions,
    stored.unknown AS unknown,
    input.file AS path,
    input.relative AS relative_path,
    input.id AS id,
    input.id + 4398046511103 AS last_id
FROM shaderfacts_inputs AS input
LEFT JOIN shaderfacts_modules AS stored ON stored.id = input.id
WHERE input.id IS NULL OR stored.recipe IS NOT NULL;
CREATE VIEW register_pressure AS
-- The most that is live at once in each function, and where its components first reach that.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = peak.function),
        (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = peak.function)
    ) AS function,
    peak.peak_components AS peak_components,
    peak.peak_vec4_slots AS peak_vec4_slots,
    peak.components_at AS instruction,
    source_file.path AS file,
    source_line.line AS line,
    (SELECT text FROM listing WHERE id = peak.components_at) AS text
FROM modules
CROSS JOIN peak_pressure AS peak ON peak.function BETWEEN modules.id AND modules.last_id
LEFT JOIN source_line ON source_line.id = peak.components_at
LEFT JOIN source_file ON source_file.file = source_line.file;
CREATE VIEW noted AS SELECT note, line FROM notes JOIN dead_writes USING (module);
CREATE INDEX by_op ON instruction (op);
COMMIT;
