PRAGMA application_id = 1399342689;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE "address_taken" ("deref" INTEGER REFERENCES deref (deref), "instruction" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "instruction")) WITHOUT ROWID;
CREATE TABLE "argument" ("call" INTEGER REFERENCES listing (id), "parameter" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("call", "parameter", "value")) WITHOUT ROWID;
CREATE TABLE "back_edge" ("loop" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "block")) WITHOUT ROWID;
CREATE TABLE "barrier" ("instruction" INTEGER REFERENCES listing (id), "execution" TEXT, "memory" TEXT, PRIMARY KEY ("instruction", "execution", "memory")) WITHOUT ROWID;
CREATE TABLE "barrier_orders" ("instruction" INTEGER REFERENCES listing (id), "storage" TEXT, PRIMARY KEY ("instruction", "storage")) WITHOUT ROWID;
CREATE TABLE "barrier_semantics" ("instruction" INTEGER REFERENCES listing (id), "semantics" TEXT, PRIMARY KEY ("instruction", "semantics")) WITHOUT ROWID;
CREATE TABLE "binding" ("variable" INTEGER REFERENCES listing (id), "descriptor_set" INTEGER, "binding" INTEGER, PRIMARY KEY ("variable", "descriptor_set", "binding")) WITHOUT ROWID;
CREATE TABLE "block" ("block" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "last" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "function", "last")) WITHOUT ROWID;
INSERT INTO "block" VALUES(8796093022230,8796093022229,8796093022233);
CREATE TABLE "block_exit" ("block" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("block", "kind")) WITHOUT ROWID;
INSERT INTO "block_exit" VALUES(8796093022230,'return');
CREATE TABLE "branch" ("block" INTEGER REFERENCES listing (id), "condition" INTEGER REFERENCES listing (id), "if_true" INTEGER REFERENCES listing (id), "if_false" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "condition", "if_true", "if_false")) WITHOUT ROWID;
CREATE TABLE "buffer_block" ("variable" INTEGER REFERENCES listing (id), "storage" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("variable", "storage", "type")) WITHOUT ROWID;
CREATE TABLE "builtin" ("variable" INTEGER REFERENCES deref (deref), "name" TEXT, PRIMARY KEY ("variable", "name")) WITHOUT ROWID;
CREATE TABLE "byte_access" ("access" INTEGER REFERENCES listing (id), "offset" INTEGER REFERENCES listing (id), "base" INTEGER, "bytes" INTEGER, PRIMARY KEY ("access", "offset", "base", "bytes")) WITHOUT ROWID;
CREATE TABLE "bytes_use" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "byte_offset" INTEGER, "bytes" INTEGER, "mode" TEXT, PRIMARY KEY ("entry", "variable", "byte_offset", "bytes", "mode")) WITHOUT ROWID;
CREATE TABLE "call" ("call" INTEGER REFERENCES listing (id), "callee" INTEGER REFERENCES listing (id), PRIMARY KEY ("call", "callee")) WITHOUT ROWID;
CREATE TABLE "calls" ("caller" INTEGER REFERENCES listing (id), "call" INTEGER REFERENCES listing (id), "callee" INTEGER REFERENCES listing (id), PRIMARY KEY ("caller", "call", "callee")) WITHOUT ROWID;
CREATE TABLE "capability" ("module" INTEGER REFERENCES shaderfacts_modules (id), "name" TEXT, PRIMARY KEY ("module", "name")) WITHOUT ROWID;
INSERT INTO "capability" VALUES(8796093022208,'Shader');
CREATE TABLE "cell" ("cell" INTEGER REFERENCES deref (deref), "root" INTEGER REFERENCES deref (deref), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("cell", "root", "type")) WITHOUT ROWID;
INSERT INTO "cell" VALUES(8796093022231,8796093022231,8796093022226);
CREATE TABLE "constant" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID;
INSERT INTO "constant" VALUES(8796093022228,0,1065353216);
CREATE TABLE "constant_step" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "step" INTEGER, PRIMARY KEY ("value", "component", "step")) WITHOUT ROWID;
CREATE TABLE "copy_memory" ("copy" INTEGER REFERENCES listing (id), "target" INTEGER REFERENCES deref (deref), "source" INTEGER REFERENCES deref (deref), PRIMARY KEY ("copy", "target", "source")) WITHOUT ROWID;
CREATE TABLE "copy_source" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "source" INTEGER REFERENCES listing (id), "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID;
CREATE TABLE "dead_write" ("write" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), "reason" TEXT, PRIMARY KEY ("write", "deref", "reason")) WITHOUT ROWID;
INSERT INTO "dead_write" VALUES(8796093022232,8796093022231,'never_read');
CREATE TABLE "declaration_operand" ("id" INTEGER, "position" INTEGER, "operand" INTEGER, PRIMARY KEY ("id", "position", "operand")) WITHOUT ROWID;
INSERT INTO "declaration_operand" VALUES(8796093022229,1,8796093022225);
CREATE TABLE "decoration" ("id" INTEGER, "name" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("id", "name", "position", "value", "text")) WITHOUT ROWID;
CREATE TABLE "default_literal" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID;
CREATE TABLE "deref" ("deref" INTEGER, "root" INTEGER REFERENCES deref (deref), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref"));
INSERT INTO "deref" VALUES(8796093022231,8796093022231,8796093022226);
CREATE TABLE "deref_index" ("deref" INTEGER REFERENCES deref (deref), "parent" INTEGER REFERENCES deref (deref), "index" INTEGER REFERENCES listing (id), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "parent", "index", "type")) WITHOUT ROWID;
CREATE TABLE "deref_instruction" ("deref" INTEGER REFERENCES deref (deref), "instruction" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "instruction")) WITHOUT ROWID;
CREATE TABLE "deref_member" ("deref" INTEGER REFERENCES deref (deref), "parent" INTEGER REFERENCES deref (deref), "position" INTEGER, "offset" INTEGER, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "parent", "position", "offset", "type")) WITHOUT ROWID;
CREATE TABLE "descriptor" ("variable" INTEGER REFERENCES listing (id), "kind" TEXT, "descriptors" INTEGER, PRIMARY KEY ("variable", "kind", "descriptors")) WITHOUT ROWID;
CREATE TABLE "divergent_block" ("block" INTEGER REFERENCES listing (id), "within" TEXT, PRIMARY KEY ("block", "within")) WITHOUT ROWID;
CREATE TABLE "divergent_loop" ("loop" INTEGER REFERENCES listing (id), "within" TEXT, PRIMARY KEY ("loop", "within")) WITHOUT ROWID;
CREATE TABLE "dominator_tree" ("block" INTEGER REFERENCES listing (id), "parent" INTEGER REFERENCES listing (id), "enter" INTEGER, "leave" INTEGER, PRIMARY KEY ("block", "parent", "enter", "leave")) WITHOUT ROWID;
INSERT INTO "dominator_tree" VALUES(8796093022230,0,8796093022229,8796093022229);
CREATE TABLE "edge" ("source" INTEGER REFERENCES listing (id), "target" INTEGER REFERENCES listing (id), PRIMARY KEY ("source", "target")) WITHOUT ROWID;
CREATE TABLE "effect" ("instruction" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("instruction", "kind")) WITHOUT ROWID;
CREATE TABLE "entry_interface" ("function" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), PRIMARY KEY ("function", "variable")) WITHOUT ROWID;
CREATE TABLE "entry_point" ("function" INTEGER REFERENCES listing (id), "stage" TEXT, "name" TEXT, PRIMARY KEY ("function", "stage", "name")) WITHOUT ROWID;
INSERT INTO "entry_point" VALUES(8796093022229,'compute','main');
CREATE TABLE "escapes" ("root" INTEGER REFERENCES deref (deref), PRIMARY KEY ("root")) WITHOUT ROWID;
CREATE TABLE "execution_mode" ("function" INTEGER REFERENCES listing (id), "name" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("function", "name", "position", "value", "text")) WITHOUT ROWID;
INSERT INTO "execution_mode" VALUES(8796093022229,'LocalSize',0,1,'');
INSERT INTO "execution_mode" VALUES(8796093022229,'LocalSize',1,1,'');
INSERT INTO "execution_mode" VALUES(8796093022229,'LocalSize',2,1,'');
CREATE TABLE "extension" ("module" INTEGER REFERENCES shaderfacts_modules (id), "name" TEXT, PRIMARY KEY ("module", "name")) WITHOUT ROWID;
CREATE TABLE "float_literal" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "number" REAL, PRIMARY KEY ("value", "component", "number")) WITHOUT ROWID;
INSERT INTO "float_literal" VALUES(8796093022228,0,1.0);
CREATE TABLE "function" ("function" INTEGER REFERENCES listing (id), "module" INTEGER REFERENCES shaderfacts_modules (id), "entry" INTEGER REFERENCES listing (id), "last" INTEGER REFERENCES listing (id), PRIMARY KEY ("function", "module", "entry", "last")) WITHOUT ROWID;
INSERT INTO "function" VALUES(8796093022229,8796093022208,8796093022230,8796093022233);
CREATE TABLE "guarded_range" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "block" INTEGER REFERENCES listing (id), "low" INTEGER, "high" INTEGER, "unsigned_low" INTEGER, "unsigned_high" INTEGER, PRIMARY KEY ("value", "component", "block", "low", "high", "unsigned_low", "unsigned_high")) WITHOUT ROWID;
CREATE TABLE "hoistable" ("loop" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "value")) WITHOUT ROWID;
CREATE TABLE "image_operand" ("instruction" INTEGER REFERENCES listing (id), "name" TEXT, "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "name", "value")) WITHOUT ROWID;
CREATE TABLE "image_operation" ("instruction" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("instruction", "kind")) WITHOUT ROWID;
CREATE TABLE "image_type" ("type" INTEGER REFERENCES listing (id), "dimension" TEXT, "depth" INTEGER, "arrayed" INTEGER, "multisampled" INTEGER, "sampled" INTEGER, "format" TEXT, PRIMARY KEY ("type", "dimension", "depth", "arrayed", "multisampled", "sampled", "format")) WITHOUT ROWID;
CREATE TABLE "implied_value" ("value" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "kind" TEXT, "cell" INTEGER REFERENCES deref (deref), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("value", "block", "kind", "cell", "type")) WITHOUT ROWID;
CREATE TABLE "in_loop" ("block" INTEGER REFERENCES listing (id), "loop" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "loop")) WITHOUT ROWID;
CREATE TABLE "incoming" ("phi" INTEGER REFERENCES listing (id), "predecessor" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID;
CREATE TABLE "induction_family" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "scale" REAL, "offset" REAL, PRIMARY KEY ("value", "component", "scale", "offset")) WITHOUT ROWID;
CREATE TABLE "induction_formula" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "part" TEXT, "term" INTEGER, "factor" INTEGER, "form" TEXT, "operand" INTEGER REFERENCES listing (id), "operand_component" INTEGER, "whole" INTEGER, "real" REAL, PRIMARY KEY ("value", "component", "part", "term", "factor", "form", "operand", "operand_component", "whole", "real")) WITHOUT ROWID;
CREATE TABLE "induction_step" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "op" TEXT, "position" INTEGER, "previous" INTEGER REFERENCES listing (id), "previous_component" INTEGER, "operand" INTEGER REFERENCES listing (id), "operand_component" INTEGER, PRIMARY KEY ("value", "component", "op", "position", "previous", "previous_component", "operand", "operand_component")) WITHOUT ROWID;
CREATE TABLE "induction_variable" ("loop" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), "component" INTEGER, "kind" TEXT, "basis" INTEGER REFERENCES listing (id), "basis_component" INTEGER, PRIMARY KEY ("loop", "value", "component", "kind", "basis", "basis_component")) WITHOUT ROWID;
CREATE TABLE "initializer" ("variable" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("variable", "value")) WITHOUT ROWID;
CREATE TABLE "instruction" ("instruction" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "op" TEXT, "class" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "block", "op", "class", "type")) WITHOUT ROWID;
INSERT INTO "instruction" VALUES(8796093022228,0,'constant','constant',8796093022226);
INSERT INTO "instruction" VALUES(8796093022233,8796093022230,'return','control',0);
INSERT INTO "instruction" VALUES(8796093022232,8796093022230,'store','effect',0);
INSERT INTO "instruction" VALUES(8796093022231,8796093022230,'variable','variable',8796093022227);
CREATE TABLE "invariant" ("loop" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "value")) WITHOUT ROWID;
CREATE TABLE "ir_module" ("module" INTEGER REFERENCES shaderfacts_modules (id), "dialect" TEXT, PRIMARY KEY ("module", "dialect")) WITHOUT ROWID;
INSERT INTO "ir_module" VALUES(8796093022208,'spirv');
CREATE TABLE "known_bits" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "zeros" INTEGER, "ones" INTEGER, PRIMARY KEY ("value", "component", "zeros", "ones")) WITHOUT ROWID;
CREATE TABLE "length_constant" ("type" INTEGER REFERENCES listing (id), "constant" INTEGER REFERENCES listing (id), PRIMARY KEY ("type", "constant")) WITHOUT ROWID;
CREATE TABLE "listing" ("id" INTEGER, "text" TEXT, PRIMARY KEY ("id"));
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
CREATE TABLE "literal" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID;
INSERT INTO "literal" VALUES(8796093022228,0,1065353216);
CREATE TABLE "literal_operand" ("id" INTEGER, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("id", "position", "value", "text")) WITHOUT ROWID;
CREATE TABLE "load" ("load" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), PRIMARY KEY ("load", "deref")) WITHOUT ROWID;
CREATE TABLE "location_use" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "member" INTEGER, "location" INTEGER, "mode" TEXT, "components" INTEGER, PRIMARY KEY ("entry", "variable", "member", "location", "mode", "components")) WITHOUT ROWID;
CREATE TABLE "loop" ("loop" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "parent" INTEGER REFERENCES listing (id), "depth" INTEGER, PRIMARY KEY ("loop", "function", "parent", "depth")) WITHOUT ROWID;
CREATE TABLE "loop_construct" ("loop" INTEGER REFERENCES listing (id), "merge" INTEGER REFERENCES listing (id), "continue" INTEGER REFERENCES listing (id), "last" INTEGER REFERENCES listing (id), "marker" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "merge", "continue", "last", "marker")) WITHOUT ROWID;
CREATE TABLE "marked" ("id" INTEGER, "mark" TEXT, PRIMARY KEY ("id", "mark")) WITHOUT ROWID;
CREATE TABLE "max_trip_count" ("loop" INTEGER REFERENCES listing (id), "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID;
CREATE TABLE "member_decoration" ("type" INTEGER REFERENCES listing (id), "member" INTEGER, "name" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("type", "member", "name", "position", "value", "text")) WITHOUT ROWID;
CREATE TABLE "member_layout" ("type" INTEGER REFERENCES listing (id), "member" INTEGER, "byte_offset" INTEGER, "bytes" INTEGER, PRIMARY KEY ("type", "member", "byte_offset", "bytes")) WITHOUT ROWID;
CREATE TABLE "member_name" ("type" INTEGER REFERENCES listing (id), "member" INTEGER, "name" TEXT, PRIMARY KEY ("type", "member", "name")) WITHOUT ROWID;
CREATE TABLE "memory_model" ("module" INTEGER REFERENCES shaderfacts_modules (id), "addressing" TEXT, "memory" TEXT, PRIMARY KEY ("module", "addressing", "memory")) WITHOUT ROWID;
INSERT INTO "memory_model" VALUES(8796093022208,'Logical','GLSL450');
CREATE TABLE "modifiers" ("instruction" INTEGER REFERENCES listing (id), "text" TEXT, PRIMARY KEY ("instruction", "text")) WITHOUT ROWID;
CREATE TABLE "module_header" ("module" INTEGER REFERENCES shaderfacts_modules (id), "version" TEXT, "tool" INTEGER, "tool_version" INTEGER, PRIMARY KEY ("module", "version", "tool", "tool_version")) WITHOUT ROWID;
INSERT INTO "module_header" VALUES(8796093022208,'1.3',7,0);
CREATE TABLE "module_statement" ("module" INTEGER REFERENCES shaderfacts_modules (id), "number" INTEGER, "opcode" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("module", "number", "opcode", "position", "value", "text")) WITHOUT ROWID;
CREATE TABLE "name" ("id" INTEGER, "name" TEXT, PRIMARY KEY ("id", "name")) WITHOUT ROWID;
INSERT INTO "name" VALUES(8796093022224,'void');
INSERT INTO "name" VALUES(8796093022225,'signature');
INSERT INTO "name" VALUES(8796093022226,'float');
INSERT INTO "name" VALUES(8796093022227,'pointer');
INSERT INTO "name" VALUES(8796093022228,'one');
INSERT INTO "name" VALUES(8796093022229,'main');
INSERT INTO "name" VALUES(8796093022230,'entry');
INSERT INTO "name" VALUES(8796093022231,'unused');
CREATE TABLE "never_runs" ("block" INTEGER REFERENCES listing (id), PRIMARY KEY ("block")) WITHOUT ROWID;
CREATE TABLE notes (module TEXT, note TEXT);
INSERT INTO "notes" VALUES('kept.spvasm','mine');
CREATE TABLE "offset_bounds" ("access" INTEGER REFERENCES listing (id), "offset" INTEGER REFERENCES listing (id), "low" INTEGER, "high" INTEGER, PRIMARY KEY ("access", "offset", "low", "high")) WITHOUT ROWID;
CREATE TABLE "opaque_type" ("type" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("type", "kind")) WITHOUT ROWID;
INSERT INTO "opaque_type" VALUES(8796093022224,'void');
INSERT INTO "opaque_type" VALUES(8796093022225,'function');
CREATE TABLE "opcode" ("id" INTEGER, "name" TEXT, PRIMARY KEY ("id", "name")) WITHOUT ROWID;
CREATE TABLE "operand" ("instruction" INTEGER REFERENCES listing (id), "position" INTEGER, "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "position", "value")) WITHOUT ROWID;
INSERT INTO "operand" VALUES(8796093022232,0,8796093022231);
INSERT INTO "operand" VALUES(8796093022232,1,8796093022228);
CREATE TABLE "overwritten_by" ("write" INTEGER REFERENCES listing (id), "later" INTEGER REFERENCES listing (id), PRIMARY KEY ("write", "later")) WITHOUT ROWID;
CREATE TABLE "parameter" ("parameter" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "position" INTEGER, PRIMARY KEY ("parameter", "function", "position")) WITHOUT ROWID;
CREATE TABLE "peak_holder" ("function" INTEGER REFERENCES listing (id), "measure" TEXT, "holder" INTEGER, "components" INTEGER, PRIMARY KEY ("function", "measure", "holder", "components")) WITHOUT ROWID;
CREATE TABLE "peak_pressure" ("function" INTEGER REFERENCES listing (id), "peak_components" INTEGER, "peak_vec4_slots" INTEGER, "components_at" INTEGER, "slots_at" INTEGER, PRIMARY KEY ("function", "peak_components", "peak_vec4_slots", "components_at", "slots_at")) WITHOUT ROWID;
INSERT INTO "peak_pressure" VALUES(8796093022229,0,0,8796093022230,8796093022230);
CREATE TABLE "peak_varying_pressure" ("function" INTEGER REFERENCES listing (id), "components" INTEGER, "at" INTEGER, PRIMARY KEY ("function", "components", "at")) WITHOUT ROWID;
INSERT INTO "peak_varying_pressure" VALUES(8796093022229,0,8796093022230);
CREATE TABLE "phi" ("phi" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("phi", "block", "type")) WITHOUT ROWID;
CREATE TABLE "phi_input" ("phi" INTEGER REFERENCES listing (id), "predecessor" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID;
CREATE TABLE "piece" ("piece" INTEGER, "deref" INTEGER REFERENCES deref (deref), "root" INTEGER REFERENCES deref (deref), "storage" TEXT, PRIMARY KEY ("piece", "deref", "root", "storage")) WITHOUT ROWID;
INSERT INTO "piece" VALUES(8796093022231,8796093022231,8796093022231,'function');
CREATE TABLE "placed_phi" ("phi" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "cell" INTEGER REFERENCES deref (deref), PRIMARY KEY ("phi", "block", "cell")) WITHOUT ROWID;
CREATE TABLE "pointer" ("pointer" INTEGER REFERENCES deref (deref), "kind" TEXT, "storage" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("pointer", "kind", "storage", "type")) WITHOUT ROWID;
CREATE TABLE "pointer_source" ("pointer" INTEGER REFERENCES deref (deref), "source" INTEGER REFERENCES deref (deref), PRIMARY KEY ("pointer", "source")) WITHOUT ROWID;
CREATE TABLE "pointer_type" ("type" INTEGER REFERENCES listing (id), "storage_class" TEXT, PRIMARY KEY ("type", "storage_class")) WITHOUT ROWID;
INSERT INTO "pointer_type" VALUES(8796093022227,'Function');
CREATE TABLE "points_to" ("value" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), PRIMARY KEY ("value", "deref")) WITHOUT ROWID;
CREATE TABLE "reaching_value" ("point" INTEGER REFERENCES listing (id), "cell" INTEGER REFERENCES deref (deref), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("point", "cell", "value")) WITHOUT ROWID;
CREATE TABLE "rounding_mode" ("module" INTEGER REFERENCES shaderfacts_modules (id), "width" INTEGER, "mode" TEXT, PRIMARY KEY ("module", "width", "mode")) WITHOUT ROWID;
CREATE TABLE "selection" ("header" INTEGER REFERENCES listing (id), "merge" INTEGER REFERENCES listing (id), PRIMARY KEY ("header", "merge")) WITHOUT ROWID;
CREATE TABLE shaderfacts_code (
    id INTEGER PRIMARY KEY,
    dialect TEXT NOT NULL,
    data BLOB NOT NULL,
    path TEXT,
    text TEXT
, bytes INTEGER /* once inflated */);
INSERT INTO "shaderfacts_code" VALUES(4398046511104,'spirv',X'7801030000000001',NULL,NULL,0);
INSERT INTO "shaderfacts_code" VALUES(8796093022208,'spirv',X'78012D8EC10AC2400C44C7DDB65B2FB545E859E9B1F72214F45B7AF4A0DFE0677B29382F986592C9241336A7A9281F24151D9D894149289D72F4F0936A3F85FEDA9E6F06BD9AE887BFCE1E38DB9F5CAFF673013E9A55AE974015B78A39DAEC4C6D0CE9F3583CC5C32D821B5F2BECAFDEE41FAD417FF7148E77B7E366FC0064300718','kept.spvasm','OpCapability Shader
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
',212);
CREATE TABLE shaderfacts_conflicts (module TEXT, id INTEGER, position INTEGER, entry_point TEXT, variable TEXT, verdict TEXT, reason TEXT,
        file TEXT, line INTEGER, other_file TEXT, other_line INTEGER, instruction INTEGER,
        other_instruction INTEGER, witness TEXT, UNIQUE (module, position));
CREATE TABLE shaderfacts_findings (module TEXT, id INTEGER, position INTEGER, check_id TEXT, severity TEXT, message TEXT, file TEXT, line INTEGER,
        function TEXT, instruction INTEGER, text TEXT, notes TEXT, UNIQUE (module, position));
CREATE TABLE shaderfacts_folders (
    location BLOB PRIMARY KEY, -- a folder above an input
    identity TEXT NOT NULL     -- its device and inode, when the input was last seen
) WITHOUT ROWID;
INSERT INTO "shaderfacts_folders" VALUES(X'2F','65024:2');
INSERT INTO "shaderfacts_folders" VALUES(X'2F746D70','65024:260072');
INSERT INTO "shaderfacts_folders" VALUES(X'2F70726F6A656374','65024:2147863');
CREATE TABLE shaderfacts_former_ids (
    id INTEGER PRIMARY KEY, -- of a module that waits to be derived again
    meaning TEXT NOT NULL   -- what the id stood for in the release before
);
CREATE TABLE shaderfacts_inputs (
    module TEXT PRIMARY KEY,
    file TEXT NOT NULL,     -- as it was given
    location BLOB NOT NULL, -- its absolute path
    relative TEXT NOT NULL, -- the module's name below the analysed folder
    digest TEXT,            -- of the source, its includes and the flags
    id INTEGER,             -- identical modules share one
    error TEXT              -- why there is no id
) WITHOUT ROWID;
INSERT INTO "shaderfacts_inputs" VALUES('empty.spv','empty.spv',X'2F70726F6A6563742F656D7074792E737076','empty.spv','2e8f3e3b82ae8b561a538a9c101796a0d584851c08194d3e378d267142680205',4398046511104,NULL);
INSERT INTO "shaderfacts_inputs" VALUES('kept.spvasm','kept.spvasm',X'2F70726F6A6563742F6B6570742E73707661736D','kept.spvasm','bc17e4e1ac5e3e2f38ddbc8419177082415ce9a9e4ad890f04561987a1f1de2b2df402a4e53bd74105d3c8e36dba5975',8796093022208,NULL);
CREATE TABLE shaderfacts_kernels (module TEXT, id INTEGER, position INTEGER, entry_point TEXT, verdict TEXT, reason TEXT, is_checked INTEGER, UNIQUE (module, position));
CREATE TABLE shaderfacts_modules (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    recipe TEXT, -- the engine, and any limits that stopped it, or NULL until it is derived again
    error TEXT,
    stage TEXT,
    instructions INTEGER,
    unknown TEXT -- as JSON, how often each opcode that is not understood occurs
);
INSERT INTO "shaderfacts_modules" VALUES(4398046511104,'ff1e5803defd600d5d61c2a0d0a253b456269008bb8f43e0e0ce7846dd8a4c56','native','the file is empty',NULL,NULL,NULL);
INSERT INTO "shaderfacts_modules" VALUES(8796093022208,'8193291daa4d4293a7b438b2d4c35dac2f0dc9dc605bb4744885b15ec7362918','native',NULL,'compute',6,NULL);
CREATE TABLE shaderfacts_objects (
    name TEXT PRIMARY KEY COLLATE NOCASE, -- a table or view that we made, and may replace
    owner TEXT NOT NULL,                  -- the library, a file of rules, or Python
    sql TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "shaderfacts_objects" VALUES('address_taken','shaderfacts','CREATE TABLE "address_taken" ("deref" INTEGER REFERENCES deref (deref), "instruction" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "instruction")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('argument','shaderfacts','CREATE TABLE "argument" ("call" INTEGER REFERENCES listing (id), "parameter" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("call", "parameter", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('back_edge','shaderfacts','CREATE TABLE "back_edge" ("loop" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "block")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('barrier','shaderfacts','CREATE TABLE "barrier" ("instruction" INTEGER REFERENCES listing (id), "execution" TEXT, "memory" TEXT, PRIMARY KEY ("instruction", "execution", "memory")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('barrier_orders','shaderfacts','CREATE TABLE "barrier_orders" ("instruction" INTEGER REFERENCES listing (id), "storage" TEXT, PRIMARY KEY ("instruction", "storage")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('barrier_semantics','shaderfacts','CREATE TABLE "barrier_semantics" ("instruction" INTEGER REFERENCES listing (id), "semantics" TEXT, PRIMARY KEY ("instruction", "semantics")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('binding','shaderfacts','CREATE TABLE "binding" ("variable" INTEGER REFERENCES listing (id), "descriptor_set" INTEGER, "binding" INTEGER, PRIMARY KEY ("variable", "descriptor_set", "binding")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('block','shaderfacts','CREATE TABLE "block" ("block" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "last" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "function", "last")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('block_exit','shaderfacts','CREATE TABLE "block_exit" ("block" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("block", "kind")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('block_fields','shaderfacts','CREATE VIEW block_fields AS
-- For each entry point, the innermost members of each block, such as `lights[].colour`, and whether
-- it reads or writes them. Within an array, `byte_offset` is that in the first element.
WITH field (module, entry, entry_point, variable, storage, id, path, part, first, last) AS (
    SELECT
        members.module, entry.function, entry.name, members.variable, members.storage, members.id,
        json_extract(leaf.value, ''$[0]''), json_extract(leaf.value, ''$[1]''),
        json_extract(leaf.value, ''$[2]''), json_extract(leaf.value, ''$[3]'')
    FROM block_members AS members
    CROSS JOIN entry_point AS entry
        ON entry.function BETWEEN members.id & ~4398046511103 AND members.id | 4398046511103
    -- As a subquery, the recursion runs only for the members that a query asks for.
    CROSS JOIN json_each((
        WITH RECURSIVE walk (path, part, first, bytes) AS (
            SELECT members.member, part, members.byte_offset, members.bytes
            FROM buffer_block JOIN type_part USING (type)
            WHERE buffer_block.variable = members.id AND type_part.position = members.position
            UNION ALL
            SELECT
                path || iif(type.kind = ''array'', ''[]'', ''.'' || coalesce((
                    SELECT nullif(name, '''') FROM member_name
                    WHERE type = own.type AND member = own.member
                ), type_part.position)),
                type_part.part, first + coalesce(own.byte_offset, 0),
                coalesce(own.bytes, walk.bytes)
            FROM walk
            CROSS JOIN type ON type.type = walk.part AND type.kind IN (''struct'', ''array'')
            CROSS JOIN type_part ON type_part.type = walk.part
            LEFT JOIN member_layout AS own
                ON own.type = walk.part AND own.member = type_part.position
            -- So that it ends even if a damaged struct holds itself.
            WHERE type_part.part < walk.part
                OR EXISTS (SELECT 1 FROM pointer_type WHERE pointer_type.type = type_part.part)
        )
        SELECT json_group_array(
            json_array(path, part, first, iif(bytes, first + bytes - 1, 1 << 62))
        )
        FROM walk CROSS JOIN type ON type.type = walk.part AND type.kind NOT IN (''struct'', ''array'')
    )) AS leaf
)
SELECT
    field.module AS module,
    field.entry_point AS entry_point,
    field.variable AS variable,
    field.storage AS storage,
    field.path AS field,
    (SELECT name FROM type_name WHERE type = field.part) AS type,
    field.first AS byte_offset,
    EXISTS (
        SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id AND mode = ''read''
            AND byte_offset <= field.last AND (bytes = 0 OR field.first < byte_offset + bytes)
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id AND mode = ''write''
            AND byte_offset <= field.last AND (bytes = 0 OR field.first < byte_offset + bytes)
    ) AS is_written,
    (
        SELECT group_concat(substr(''xyzw'', component + 1, 1), '''')
        FROM type JOIN type_component USING (type)
        WHERE type = field.part AND kind = ''vector'' AND EXISTS (
            SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id
                AND mode != ''query'' AND field.first + component * width / 8
                    BETWEEN byte_offset AND iif(bytes, byte_offset + bytes - 1, 1 << 62)
        )
    ) AS used_components,
    field.id AS id
FROM field');
INSERT INTO "shaderfacts_objects" VALUES('block_members','shaderfacts','CREATE VIEW block_members AS
-- The members of each uniform buffer, storage buffer and block of push constants, and whether any
-- entry point uses them. A runtime array has 0 `bytes`. `block_fields` goes on into structs.
SELECT
    modules.module AS module,
    coalesce(
        (SELECT name FROM name WHERE id = block.variable),
        (SELECT name FROM name WHERE id = block.type),
        (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = block.variable)
    ) AS variable,
    block.storage AS storage,
    binding.descriptor_set AS descriptor_set,
    binding.binding AS binding,
    coalesce(
        (SELECT nullif(name, '''') FROM member_name WHERE type = own.type AND member = own.member),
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
    (SELECT value FROM decoration WHERE id = type_part.part AND name = ''ArrayStride'')
        AS array_stride,
    (
        SELECT value FROM member_decoration
        WHERE type = own.type AND member = own.member AND name = ''MatrixStride''
    ) AS matrix_stride,
    EXISTS (
        SELECT 1 FROM member_decoration
        WHERE type = own.type AND member = own.member AND name = ''RowMajor''
    ) AS is_row_major,
    block.variable AS id,
    own.member AS position
FROM modules
CROSS JOIN buffer_block AS block ON block.variable BETWEEN modules.id AND modules.last_id
CROSS JOIN member_layout AS own ON own.type = block.type
CROSS JOIN type_part ON type_part.type = own.type AND type_part.position = own.member
LEFT JOIN binding ON binding.variable = block.variable');
INSERT INTO "shaderfacts_objects" VALUES('branch','shaderfacts','CREATE TABLE "branch" ("block" INTEGER REFERENCES listing (id), "condition" INTEGER REFERENCES listing (id), "if_true" INTEGER REFERENCES listing (id), "if_false" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "condition", "if_true", "if_false")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('buffer_block','shaderfacts','CREATE TABLE "buffer_block" ("variable" INTEGER REFERENCES listing (id), "storage" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("variable", "storage", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('builtin','shaderfacts','CREATE TABLE "builtin" ("variable" INTEGER REFERENCES deref (deref), "name" TEXT, PRIMARY KEY ("variable", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('byte_access','shaderfacts','CREATE TABLE "byte_access" ("access" INTEGER REFERENCES listing (id), "offset" INTEGER REFERENCES listing (id), "base" INTEGER, "bytes" INTEGER, PRIMARY KEY ("access", "offset", "base", "bytes")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('bytes_use','shaderfacts','CREATE TABLE "bytes_use" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "byte_offset" INTEGER, "bytes" INTEGER, "mode" TEXT, PRIMARY KEY ("entry", "variable", "byte_offset", "bytes", "mode")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('call','shaderfacts','CREATE TABLE "call" ("call" INTEGER REFERENCES listing (id), "callee" INTEGER REFERENCES listing (id), PRIMARY KEY ("call", "callee")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('calls','shaderfacts','CREATE TABLE "calls" ("caller" INTEGER REFERENCES listing (id), "call" INTEGER REFERENCES listing (id), "callee" INTEGER REFERENCES listing (id), PRIMARY KEY ("caller", "call", "callee")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('capabilities','shaderfacts','CREATE VIEW capabilities AS
-- The capabilities that each module declares, by SPIR-V''s names.
SELECT modules.module AS module, capability.name AS name
FROM modules
CROSS JOIN capability ON capability.module = modules.id');
INSERT INTO "shaderfacts_objects" VALUES('capability','shaderfacts','CREATE TABLE "capability" ("module" INTEGER REFERENCES shaderfacts_modules (id), "name" TEXT, PRIMARY KEY ("module", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('cell','shaderfacts','CREATE TABLE "cell" ("cell" INTEGER REFERENCES deref (deref), "root" INTEGER REFERENCES deref (deref), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("cell", "root", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('constant','shaderfacts','CREATE TABLE "constant" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('constant_step','shaderfacts','CREATE TABLE "constant_step" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "step" INTEGER, PRIMARY KEY ("value", "component", "step")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('copy_memory','shaderfacts','CREATE TABLE "copy_memory" ("copy" INTEGER REFERENCES listing (id), "target" INTEGER REFERENCES deref (deref), "source" INTEGER REFERENCES deref (deref), PRIMARY KEY ("copy", "target", "source")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('copy_source','shaderfacts','CREATE TABLE "copy_source" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "source" INTEGER REFERENCES listing (id), "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('dead_write','shaderfacts','CREATE TABLE "dead_write" ("write" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), "reason" TEXT, PRIMARY KEY ("write", "deref", "reason")) WITHOUT ROWID');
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
INSERT INTO "shaderfacts_objects" VALUES('declaration_operand','shaderfacts','CREATE TABLE "declaration_operand" ("id" INTEGER, "position" INTEGER, "operand" INTEGER, PRIMARY KEY ("id", "position", "operand")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('decoration','shaderfacts','CREATE TABLE "decoration" ("id" INTEGER, "name" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("id", "name", "position", "value", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('default_literal','shaderfacts','CREATE TABLE "default_literal" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('deref','shaderfacts','CREATE TABLE "deref" ("deref" INTEGER, "root" INTEGER REFERENCES deref (deref), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref"))');
INSERT INTO "shaderfacts_objects" VALUES('deref_index','shaderfacts','CREATE TABLE "deref_index" ("deref" INTEGER REFERENCES deref (deref), "parent" INTEGER REFERENCES deref (deref), "index" INTEGER REFERENCES listing (id), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "parent", "index", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('deref_instruction','shaderfacts','CREATE TABLE "deref_instruction" ("deref" INTEGER REFERENCES deref (deref), "instruction" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "instruction")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('deref_member','shaderfacts','CREATE TABLE "deref_member" ("deref" INTEGER REFERENCES deref (deref), "parent" INTEGER REFERENCES deref (deref), "position" INTEGER, "offset" INTEGER, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("deref", "parent", "position", "offset", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('descriptor','shaderfacts','CREATE TABLE "descriptor" ("variable" INTEGER REFERENCES listing (id), "kind" TEXT, "descriptors" INTEGER, PRIMARY KEY ("variable", "kind", "descriptors")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('descriptor_uses','shaderfacts','CREATE VIEW descriptor_uses AS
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
        WHERE variable_use.entry = entry.function AND variable = descriptors.id AND mode = ''read''
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM variable_use
        WHERE variable_use.entry = entry.function AND variable = descriptors.id AND mode = ''write''
    ) AS is_written,
    descriptors.id AS id
FROM descriptors
CROSS JOIN entry_point AS entry
    ON entry.function BETWEEN descriptors.id & ~4398046511103 AND descriptors.id | 4398046511103
WHERE EXISTS (
    SELECT 1 FROM variable_use
    WHERE variable_use.entry = entry.function AND variable = descriptors.id
)');
INSERT INTO "shaderfacts_objects" VALUES('descriptors','shaderfacts','CREATE VIEW descriptors AS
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
            AND variable = descriptor.variable AND mode = ''read''
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM variable_use WHERE entry BETWEEN modules.id AND modules.last_id
            AND variable = descriptor.variable AND mode = ''write''
    ) AS is_written,
    EXISTS (
        SELECT 1 FROM variable_use WHERE entry BETWEEN modules.id AND modules.last_id
            AND variable = descriptor.variable
    ) AS is_used,
    descriptor.variable AS id
FROM modules
CROSS JOIN descriptor ON descriptor.variable BETWEEN modules.id AND modules.last_id
LEFT JOIN binding ON binding.variable = descriptor.variable');
INSERT INTO "shaderfacts_objects" VALUES('divergent_block','shaderfacts','CREATE TABLE "divergent_block" ("block" INTEGER REFERENCES listing (id), "within" TEXT, PRIMARY KEY ("block", "within")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('divergent_loop','shaderfacts','CREATE TABLE "divergent_loop" ("loop" INTEGER REFERENCES listing (id), "within" TEXT, PRIMARY KEY ("loop", "within")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('dominator_tree','shaderfacts','CREATE TABLE "dominator_tree" ("block" INTEGER REFERENCES listing (id), "parent" INTEGER REFERENCES listing (id), "enter" INTEGER, "leave" INTEGER, PRIMARY KEY ("block", "parent", "enter", "leave")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('edge','shaderfacts','CREATE TABLE "edge" ("source" INTEGER REFERENCES listing (id), "target" INTEGER REFERENCES listing (id), PRIMARY KEY ("source", "target")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('effect','shaderfacts','CREATE TABLE "effect" ("instruction" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("instruction", "kind")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('entry_interface','shaderfacts','CREATE TABLE "entry_interface" ("function" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), PRIMARY KEY ("function", "variable")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('entry_point','shaderfacts','CREATE TABLE "entry_point" ("function" INTEGER REFERENCES listing (id), "stage" TEXT, "name" TEXT, PRIMARY KEY ("function", "stage", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('entry_points','shaderfacts','CREATE VIEW entry_points AS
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
CROSS JOIN entry_point AS entry ON entry.function BETWEEN modules.id AND modules.last_id');
INSERT INTO "shaderfacts_objects" VALUES('escapes','shaderfacts','CREATE TABLE "escapes" ("root" INTEGER REFERENCES deref (deref), PRIMARY KEY ("root")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('execution_mode','shaderfacts','CREATE TABLE "execution_mode" ("function" INTEGER REFERENCES listing (id), "name" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("function", "name", "position", "value", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('extension','shaderfacts','CREATE TABLE "extension" ("module" INTEGER REFERENCES shaderfacts_modules (id), "name" TEXT, PRIMARY KEY ("module", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('extensions','shaderfacts','CREATE VIEW extensions AS
-- The SPIR-V extensions that each module declares.
SELECT modules.module AS module, extension.name AS name
FROM modules
CROSS JOIN extension ON extension.module = modules.id');
INSERT INTO "shaderfacts_objects" VALUES('findings','shaderfacts','CREATE VIEW findings AS
-- What the last `lint --db` of each module found, less what comments silence. `check` is a word of
-- SQL''s, so `check_id` has the same. `notes` is JSON.
SELECT
    modules.module AS module,
    found.check_id AS "check",
    found.check_id AS check_id,
    found.severity AS severity,
    found.message AS message,
    found.file AS file,
    found.line AS line,
    found.function AS function,
    found.instruction AS instruction,
    found.text AS text,
    found.notes AS notes
FROM modules
JOIN shaderfacts_findings AS found ON found.module = modules.module AND found.id = modules.id');
INSERT INTO "shaderfacts_objects" VALUES('float_literal','shaderfacts','CREATE TABLE "float_literal" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "number" REAL, PRIMARY KEY ("value", "component", "number")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('function','shaderfacts','CREATE TABLE "function" ("function" INTEGER REFERENCES listing (id), "module" INTEGER REFERENCES shaderfacts_modules (id), "entry" INTEGER REFERENCES listing (id), "last" INTEGER REFERENCES listing (id), PRIMARY KEY ("function", "module", "entry", "last")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('guarded_range','shaderfacts','CREATE TABLE "guarded_range" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "block" INTEGER REFERENCES listing (id), "low" INTEGER, "high" INTEGER, "unsigned_low" INTEGER, "unsigned_high" INTEGER, PRIMARY KEY ("value", "component", "block", "low", "high", "unsigned_low", "unsigned_high")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('hoistable','shaderfacts','CREATE TABLE "hoistable" ("loop" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('image_operand','shaderfacts','CREATE TABLE "image_operand" ("instruction" INTEGER REFERENCES listing (id), "name" TEXT, "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "name", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('image_operation','shaderfacts','CREATE TABLE "image_operation" ("instruction" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("instruction", "kind")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('image_type','shaderfacts','CREATE TABLE "image_type" ("type" INTEGER REFERENCES listing (id), "dimension" TEXT, "depth" INTEGER, "arrayed" INTEGER, "multisampled" INTEGER, "sampled" INTEGER, "format" TEXT, PRIMARY KEY ("type", "dimension", "depth", "arrayed", "multisampled", "sampled", "format")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('implied_value','shaderfacts','CREATE TABLE "implied_value" ("value" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "kind" TEXT, "cell" INTEGER REFERENCES deref (deref), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("value", "block", "kind", "cell", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('in_loop','shaderfacts','CREATE TABLE "in_loop" ("block" INTEGER REFERENCES listing (id), "loop" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "loop")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('incoming','shaderfacts','CREATE TABLE "incoming" ("phi" INTEGER REFERENCES listing (id), "predecessor" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_family','shaderfacts','CREATE TABLE "induction_family" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "scale" REAL, "offset" REAL, PRIMARY KEY ("value", "component", "scale", "offset")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_formula','shaderfacts','CREATE TABLE "induction_formula" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "part" TEXT, "term" INTEGER, "factor" INTEGER, "form" TEXT, "operand" INTEGER REFERENCES listing (id), "operand_component" INTEGER, "whole" INTEGER, "real" REAL, PRIMARY KEY ("value", "component", "part", "term", "factor", "form", "operand", "operand_component", "whole", "real")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_step','shaderfacts','CREATE TABLE "induction_step" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "op" TEXT, "position" INTEGER, "previous" INTEGER REFERENCES listing (id), "previous_component" INTEGER, "operand" INTEGER REFERENCES listing (id), "operand_component" INTEGER, PRIMARY KEY ("value", "component", "op", "position", "previous", "previous_component", "operand", "operand_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_variable','shaderfacts','CREATE TABLE "induction_variable" ("loop" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), "component" INTEGER, "kind" TEXT, "basis" INTEGER REFERENCES listing (id), "basis_component" INTEGER, PRIMARY KEY ("loop", "value", "component", "kind", "basis", "basis_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('induction_variables','shaderfacts','CREATE VIEW induction_variables AS
-- What counts with each loop. A start, step, scale or offset is a number where it is constant, and
-- otherwise a formula in the shader''s own names.
WITH
-- Each factor of a formula, as a number or by name.
factors AS NOT MATERIALIZED (
    SELECT value, component, part, term, factor, CASE form
        WHEN ''integer'' THEN whole
        WHEN ''real'' THEN real
        ELSE replace(form, ''%s'', coalesce(
            (SELECT name FROM name WHERE id = own.operand),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = own.operand),
            (SELECT name FROM store JOIN name ON id = deref
             WHERE store BETWEEN own.operand AND own.operand + 4 AND value = own.operand),
            (SELECT name FROM load JOIN name ON id = deref WHERE load = own.operand),
            (SELECT substr(text, 1, instr(text, '' = '') - 1) FROM listing WHERE id = own.operand)
        ) || iif(EXISTS (
            SELECT 1 FROM type_component WHERE component = 1 AND type = coalesce(
                (SELECT type FROM instruction WHERE instruction = own.operand),
                (SELECT type FROM implied_value WHERE value = own.operand))
        ), ''['' || operand_component || '']'', ''''))
    END AS spelled
    FROM induction_formula AS own
),
variables AS NOT MATERIALIZED (
    SELECT modules.module, variable.*,
        (SELECT op FROM induction_step
         WHERE value = basis AND component = basis_component AND op != ''start'') AS op,
        coalesce(
            (SELECT name FROM name WHERE id = basis),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = basis)
        ) AS basis_name,
        -- Rows come in the order of their key. A lone number stays one, and a formula with a
        -- factor that has no name is NULL.
        (SELECT json_group_object(part, spelled) FROM (
            SELECT part, iif(count(*) = 1, spelled, group_concat(spelled, '' + '')) AS spelled FROM (
                SELECT part, sum(spelled IS NULL) AS nameless,
                    iif(count(*) = 1, spelled, group_concat(spelled, '' * '')) AS spelled
                FROM factors WHERE value = variable.value AND component = variable.component
                GROUP BY part, term
            ) GROUP BY part HAVING sum(nameless) = 0
        )) AS formulas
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
    -- JSON keeps only 15 digits of a float.
    iif(json_type(formulas, ''$.start'') = ''real'',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, ''start'')),
        json_extract(formulas, ''$.start'')) AS start,
    iif(json_type(formulas, ''$.step'') = ''real'',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, ''step'')),
        json_extract(formulas, ''$.step'')) AS step,
    iif(json_type(formulas, ''$.scale'') = ''real'',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, ''scale'')),
        json_extract(formulas, ''$.scale'')) AS scale,
    iif(json_type(formulas, ''$.offset'') = ''real'',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, ''offset'')),
        json_extract(formulas, ''$.offset'')) AS "offset"
FROM variables
LEFT JOIN loop_construct ON loop_construct.loop = variables.loop
LEFT JOIN source_line ON source_line.id = iif(kind = ''basic'', marker, value)
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('initializer','shaderfacts','CREATE TABLE "initializer" ("variable" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("variable", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('instruction','shaderfacts','CREATE TABLE "instruction" ("instruction" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "op" TEXT, "class" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "block", "op", "class", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('instructions','shaderfacts','CREATE VIEW instructions AS
-- Leads an id back to its module, its own id there, its name, its text and its source line.
WITH known (id, text, named_by, placed_at) AS (
    -- SQLite searches each part by its key only if the parts'' columns have one affinity.
    SELECT id, +text, id, +id FROM listing
    UNION ALL
    -- A deref has its path for a name, and the line of the first instruction that computes it.
    SELECT id, NULL, id, (SELECT instruction FROM deref_instruction WHERE deref = name.id) + 0
    FROM name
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
INSERT INTO "shaderfacts_objects" VALUES('invariant','shaderfacts','CREATE TABLE "invariant" ("loop" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "value")) WITHOUT ROWID');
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
INSERT INTO "shaderfacts_objects" VALUES('ir_module','shaderfacts','CREATE TABLE "ir_module" ("module" INTEGER REFERENCES shaderfacts_modules (id), "dialect" TEXT, PRIMARY KEY ("module", "dialect")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('kernels','shaderfacts','CREATE VIEW kernels AS
-- From `lint --db`: each entry point that uses shared memory. `verdict` is `race`, `free` or
-- `undecided`. `is_checked` is 0 if the size of its workgroup has yet to be given.
SELECT
    modules.module AS module,
    kernel.entry_point AS entry_point,
    kernel.verdict AS verdict,
    kernel.reason AS reason,
    kernel.is_checked AS is_checked
FROM modules
JOIN shaderfacts_kernels AS kernel ON kernel.module = modules.module AND kernel.id = modules.id');
INSERT INTO "shaderfacts_objects" VALUES('known_bits','shaderfacts','CREATE TABLE "known_bits" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "zeros" INTEGER, "ones" INTEGER, PRIMARY KEY ("value", "component", "zeros", "ones")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('length_constant','shaderfacts','CREATE TABLE "length_constant" ("type" INTEGER REFERENCES listing (id), "constant" INTEGER REFERENCES listing (id), PRIMARY KEY ("type", "constant")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('listing','shaderfacts','CREATE TABLE "listing" ("id" INTEGER, "text" TEXT, PRIMARY KEY ("id"))');
INSERT INTO "shaderfacts_objects" VALUES('literal','shaderfacts','CREATE TABLE "literal" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "bits" INTEGER, PRIMARY KEY ("value", "component", "bits")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('literal_operand','shaderfacts','CREATE TABLE "literal_operand" ("id" INTEGER, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("id", "position", "value", "text")) WITHOUT ROWID');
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
    (SELECT text FROM listing WHERE id = live.holder) AS text,
    coalesce((
        SELECT components FROM uniform_holder
        WHERE function = live.function AND measure = live.measure AND holder = live.holder
    ), 0) AS uniform_components
FROM modules
CROSS JOIN peak_holder AS live ON live.function BETWEEN modules.id AND modules.last_id');
INSERT INTO "shaderfacts_objects" VALUES('load','shaderfacts','CREATE TABLE "load" ("load" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), PRIMARY KEY ("load", "deref")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('location_use','shaderfacts','CREATE TABLE "location_use" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "member" INTEGER, "location" INTEGER, "mode" TEXT, "components" INTEGER, PRIMARY KEY ("entry", "variable", "member", "location", "mode", "components")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('loop','shaderfacts','CREATE TABLE "loop" ("loop" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "parent" INTEGER REFERENCES listing (id), "depth" INTEGER, PRIMARY KEY ("loop", "function", "parent", "depth")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('loop_construct','shaderfacts','CREATE TABLE "loop_construct" ("loop" INTEGER REFERENCES listing (id), "merge" INTEGER REFERENCES listing (id), "continue" INTEGER REFERENCES listing (id), "last" INTEGER REFERENCES listing (id), "marker" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "merge", "continue", "last", "marker")) WITHOUT ROWID');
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
INSERT INTO "shaderfacts_objects" VALUES('max_trip_count','shaderfacts','CREATE TABLE "max_trip_count" ("loop" INTEGER REFERENCES listing (id), "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('member_decoration','shaderfacts','CREATE TABLE "member_decoration" ("type" INTEGER REFERENCES listing (id), "member" INTEGER, "name" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("type", "member", "name", "position", "value", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('member_layout','shaderfacts','CREATE TABLE "member_layout" ("type" INTEGER REFERENCES listing (id), "member" INTEGER, "byte_offset" INTEGER, "bytes" INTEGER, PRIMARY KEY ("type", "member", "byte_offset", "bytes")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('member_name','shaderfacts','CREATE TABLE "member_name" ("type" INTEGER REFERENCES listing (id), "member" INTEGER, "name" TEXT, PRIMARY KEY ("type", "member", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('memory_model','shaderfacts','CREATE TABLE "memory_model" ("module" INTEGER REFERENCES shaderfacts_modules (id), "addressing" TEXT, "memory" TEXT, PRIMARY KEY ("module", "addressing", "memory")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('modifiers','shaderfacts','CREATE TABLE "modifiers" ("instruction" INTEGER REFERENCES listing (id), "text" TEXT, PRIMARY KEY ("instruction", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('module_header','shaderfacts','CREATE TABLE "module_header" ("module" INTEGER REFERENCES shaderfacts_modules (id), "version" TEXT, "tool" INTEGER, "tool_version" INTEGER, PRIMARY KEY ("module", "version", "tool", "tool_version")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('module_statement','shaderfacts','CREATE TABLE "module_statement" ("module" INTEGER REFERENCES shaderfacts_modules (id), "number" INTEGER, "opcode" TEXT, "position" INTEGER, "value" INTEGER, "text" TEXT, PRIMARY KEY ("module", "number", "opcode", "position", "value", "text")) WITHOUT ROWID');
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
INSERT INTO "shaderfacts_objects" VALUES('never_runs','shaderfacts','CREATE TABLE "never_runs" ("block" INTEGER REFERENCES listing (id), PRIMARY KEY ("block")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('offset_bounds','shaderfacts','CREATE TABLE "offset_bounds" ("access" INTEGER REFERENCES listing (id), "offset" INTEGER REFERENCES listing (id), "low" INTEGER, "high" INTEGER, PRIMARY KEY ("access", "offset", "low", "high")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('opaque_type','shaderfacts','CREATE TABLE "opaque_type" ("type" INTEGER REFERENCES listing (id), "kind" TEXT, PRIMARY KEY ("type", "kind")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('opcode','shaderfacts','CREATE TABLE "opcode" ("id" INTEGER, "name" TEXT, PRIMARY KEY ("id", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('operand','shaderfacts','CREATE TABLE "operand" ("instruction" INTEGER REFERENCES listing (id), "position" INTEGER, "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "position", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('overwritten_by','shaderfacts','CREATE TABLE "overwritten_by" ("write" INTEGER REFERENCES listing (id), "later" INTEGER REFERENCES listing (id), PRIMARY KEY ("write", "later")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('parameter','shaderfacts','CREATE TABLE "parameter" ("parameter" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "position" INTEGER, PRIMARY KEY ("parameter", "function", "position")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('peak_holder','shaderfacts','CREATE TABLE "peak_holder" ("function" INTEGER REFERENCES listing (id), "measure" TEXT, "holder" INTEGER, "components" INTEGER, PRIMARY KEY ("function", "measure", "holder", "components")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('peak_pressure','shaderfacts','CREATE TABLE "peak_pressure" ("function" INTEGER REFERENCES listing (id), "peak_components" INTEGER, "peak_vec4_slots" INTEGER, "components_at" INTEGER, "slots_at" INTEGER, PRIMARY KEY ("function", "peak_components", "peak_vec4_slots", "components_at", "slots_at")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('peak_varying_pressure','shaderfacts','CREATE TABLE "peak_varying_pressure" ("function" INTEGER REFERENCES listing (id), "components" INTEGER, "at" INTEGER, PRIMARY KEY ("function", "components", "at")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('phi','shaderfacts','CREATE TABLE "phi" ("phi" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("phi", "block", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('phi_input','shaderfacts','CREATE TABLE "phi_input" ("phi" INTEGER REFERENCES listing (id), "predecessor" INTEGER REFERENCES listing (id), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("phi", "predecessor", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('piece','shaderfacts','CREATE TABLE "piece" ("piece" INTEGER, "deref" INTEGER REFERENCES deref (deref), "root" INTEGER REFERENCES deref (deref), "storage" TEXT, PRIMARY KEY ("piece", "deref", "root", "storage")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('placed_phi','shaderfacts','CREATE TABLE "placed_phi" ("phi" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "cell" INTEGER REFERENCES deref (deref), PRIMARY KEY ("phi", "block", "cell")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('pointer','shaderfacts','CREATE TABLE "pointer" ("pointer" INTEGER REFERENCES deref (deref), "kind" TEXT, "storage" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("pointer", "kind", "storage", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('pointer_source','shaderfacts','CREATE TABLE "pointer_source" ("pointer" INTEGER REFERENCES deref (deref), "source" INTEGER REFERENCES deref (deref), PRIMARY KEY ("pointer", "source")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('pointer_type','shaderfacts','CREATE TABLE "pointer_type" ("type" INTEGER REFERENCES listing (id), "storage_class" TEXT, PRIMARY KEY ("type", "storage_class")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('points_to','shaderfacts','CREATE TABLE "points_to" ("value" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), PRIMARY KEY ("value", "deref")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('reaching_value','shaderfacts','CREATE TABLE "reaching_value" ("point" INTEGER REFERENCES listing (id), "cell" INTEGER REFERENCES deref (deref), "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("point", "cell", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('register_pressure','shaderfacts','CREATE VIEW register_pressure AS
-- The most that is live at once in each function, and where its components first reach that. There,
-- `uniform_components` are uniform over a subgroup; the others have `peak_varying_components`.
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
    (SELECT text FROM listing WHERE id = peak.components_at) AS text,
    (SELECT components FROM peak_varying_pressure WHERE function = peak.function)
        AS peak_varying_components,
    (
        SELECT coalesce(sum(components), 0) FROM uniform_holder
        WHERE function = peak.function AND measure = ''components''
    ) AS uniform_components
FROM modules
CROSS JOIN peak_pressure AS peak ON peak.function BETWEEN modules.id AND modules.last_id
LEFT JOIN source_line ON source_line.id = peak.components_at
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('rounding_mode','shaderfacts','CREATE TABLE "rounding_mode" ("module" INTEGER REFERENCES shaderfacts_modules (id), "width" INTEGER, "mode" TEXT, PRIMARY KEY ("module", "width", "mode")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('selection','shaderfacts','CREATE TABLE "selection" ("header" INTEGER REFERENCES listing (id), "merge" INTEGER REFERENCES listing (id), PRIMARY KEY ("header", "merge")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('shaderfacts_conflicts','shaderfacts','CREATE TABLE shaderfacts_conflicts (module TEXT, id INTEGER, position INTEGER, entry_point TEXT, variable TEXT, verdict TEXT, reason TEXT,
        file TEXT, line INTEGER, other_file TEXT, other_line INTEGER, instruction INTEGER,
        other_instruction INTEGER, witness TEXT, UNIQUE (module, position))');
INSERT INTO "shaderfacts_objects" VALUES('shaderfacts_findings','shaderfacts','CREATE TABLE shaderfacts_findings (module TEXT, id INTEGER, position INTEGER, check_id TEXT, severity TEXT, message TEXT, file TEXT, line INTEGER,
        function TEXT, instruction INTEGER, text TEXT, notes TEXT, UNIQUE (module, position))');
INSERT INTO "shaderfacts_objects" VALUES('shaderfacts_kernels','shaderfacts','CREATE TABLE shaderfacts_kernels (module TEXT, id INTEGER, position INTEGER, entry_point TEXT, verdict TEXT, reason TEXT, is_checked INTEGER, UNIQUE (module, position))');
INSERT INTO "shaderfacts_objects" VALUES('shared_bytes','shaderfacts','CREATE TABLE "shared_bytes" ("entry" INTEGER REFERENCES listing (id), "bytes" INTEGER, PRIMARY KEY ("entry", "bytes")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('shared_conflicts','shaderfacts','CREATE VIEW shared_conflicts AS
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
JOIN shaderfacts_conflicts AS pair ON pair.module = modules.module AND pair.id = modules.id');
INSERT INTO "shaderfacts_objects" VALUES('shared_variable','shaderfacts','CREATE TABLE "shared_variable" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "bytes" INTEGER, PRIMARY KEY ("entry", "variable", "bytes")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('source_file','shaderfacts','CREATE TABLE "source_file" ("file" INTEGER, "path" TEXT, "text" TEXT, PRIMARY KEY ("file"))');
INSERT INTO "shaderfacts_objects" VALUES('source_line','shaderfacts','CREATE TABLE "source_line" ("id" INTEGER, "file" INTEGER REFERENCES source_file (file), "line" INTEGER, PRIMARY KEY ("id", "file", "line")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('specialization_constant','shaderfacts','CREATE TABLE "specialization_constant" ("constant" INTEGER REFERENCES listing (id), "constant_id" INTEGER, "bits" INTEGER, "text" TEXT, PRIMARY KEY ("constant", "constant_id", "bits", "text")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('specialization_constants','shaderfacts','CREATE VIEW specialization_constants AS
-- The constants that a pipeline may set. A Boolean''s default is 0 or 1.
SELECT
    modules.module AS module,
    constant.constant_id AS constant_id,
    (SELECT name FROM name WHERE id = constant.constant) AS name,
    (SELECT name FROM type_name WHERE type = instruction.type) AS type,
    CASE
        WHEN constant.text GLOB ''*[nx]*'' THEN constant.text -- Infinite, or not a number.
        WHEN constant.text GLOB ''*[.e]*'' THEN CAST(constant.text AS REAL)
        ELSE CAST(constant.text AS NUMERIC)
    END AS default_value,
    constant.constant AS id
FROM modules
CROSS JOIN specialization_constant AS constant
    ON constant.constant BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = constant.constant');
INSERT INTO "shaderfacts_objects" VALUES('stage_variable','shaderfacts','CREATE TABLE "stage_variable" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "member" INTEGER, "direction" TEXT, "location" INTEGER, "component" INTEGER, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("entry", "variable", "member", "direction", "location", "component", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('stage_variables','shaderfacts','CREATE VIEW stage_variables AS
-- The inputs and outputs of each entry point; a block has a row for each member. `type` is for one
-- vertex. `used_components` are those that are read or written: `xy`, or over several locations
-- `4.xyz 6.x`.
SELECT
    modules.module AS module,
    entry.name AS entry_point,
    entry.stage AS stage,
    own.direction AS direction,
    nullif(own.location, -1) AS location,
    iif(own.location = -1, NULL, own.component) AS component,
    iif(
        own.member = -1,
        (SELECT name FROM builtin WHERE variable = own.variable),
        (
            SELECT text FROM member_decoration
            WHERE type = own.block AND member = own.member AND name = ''BuiltIn''
        )
    ) AS builtin,
    iif(
        own.member = -1,
        (SELECT name FROM name WHERE id = own.variable),
        coalesce((SELECT name || ''.'' FROM name WHERE id = own.variable), '''')
            || (SELECT name FROM member_name WHERE type = own.block AND member = own.member)
    ) AS name,
    (SELECT name FROM type_name WHERE type = own.type) AS type,
    EXISTS (
        SELECT 1 FROM location_use AS use
        WHERE (use.entry, use.variable, use.member) = (own.entry, own.variable, own.member)
    ) AS is_used,
    (
        SELECT group_concat(letters, '' '') FROM (
            SELECT iif(held.kind IN (''scalar'', ''vector'') AND held.words <= 4, '''',
                    use.location || ''.'')
                || iif(max(components & 1), ''x'', '''') || iif(max(components & 2), ''y'', '''')
                || iif(max(components & 4), ''z'', '''') || iif(max(components & 8), ''w'', '''') AS letters
            FROM location_use AS use
            WHERE (use.entry, use.variable, use.member) = (own.entry, own.variable, own.member)
            GROUP BY use.location
        )
    ) AS used_components,
    own.variable AS id,
    nullif(own.member, -1) AS position
FROM modules
CROSS JOIN (
    SELECT stage_variable.*, (
        SELECT iif(kind = ''array'', (SELECT part FROM type_part WHERE type = type.type), type)
        FROM variable JOIN type USING (type) WHERE variable.variable = stage_variable.variable
    ) AS block
    FROM stage_variable
) AS own ON own.entry BETWEEN modules.id AND modules.last_id
CROSS JOIN entry_point AS entry ON entry.function = own.entry
LEFT JOIN type AS held ON held.type = own.type');
INSERT INTO "shaderfacts_objects" VALUES('store','shaderfacts','CREATE TABLE "store" ("store" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), "value" INTEGER REFERENCES listing (id), "mask" INTEGER, PRIMARY KEY ("store", "deref", "value", "mask")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('subgroup_operand','shaderfacts','CREATE TABLE "subgroup_operand" ("instruction" INTEGER REFERENCES listing (id), "name" TEXT, "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "name", "value")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('subgroup_operation','shaderfacts','CREATE TABLE "subgroup_operation" ("instruction" INTEGER REFERENCES listing (id), "kind" TEXT, "operation" TEXT, "scope" TEXT, PRIMARY KEY ("instruction", "kind", "operation", "scope")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('switch','shaderfacts','CREATE TABLE "switch" ("block" INTEGER REFERENCES listing (id), "selector" INTEGER REFERENCES listing (id), "otherwise" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "selector", "otherwise")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('switch_case','shaderfacts','CREATE TABLE "switch_case" ("block" INTEGER REFERENCES listing (id), "bits" INTEGER, "target" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "bits", "target")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('takes_component','shaderfacts','CREATE TABLE "takes_component" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "source" INTEGER REFERENCES listing (id), "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('terminator','shaderfacts','CREATE TABLE "terminator" ("loop" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "kind" TEXT, "condition" INTEGER REFERENCES listing (id), "truth" INTEGER, PRIMARY KEY ("loop", "block", "kind", "condition", "truth")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('top_test','shaderfacts','CREATE TABLE "top_test" ("loop" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "block")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('touches','shaderfacts','CREATE TABLE "touches" ("instruction" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), "mode" TEXT, PRIMARY KEY ("instruction", "deref", "mode")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('trip_count','shaderfacts','CREATE TABLE "trip_count" ("loop" INTEGER REFERENCES listing (id), "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('type','shaderfacts','CREATE TABLE "type" ("type" INTEGER REFERENCES listing (id), "kind" TEXT, "scalar" TEXT, "width" INTEGER, "length" INTEGER, "components" INTEGER, "words" INTEGER, PRIMARY KEY ("type", "kind", "scalar", "width", "length", "components", "words")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('type_component','shaderfacts','CREATE TABLE "type_component" ("type" INTEGER REFERENCES listing (id), "component" INTEGER, PRIMARY KEY ("type", "component")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('type_name','shaderfacts','CREATE TABLE "type_name" ("type" INTEGER REFERENCES listing (id), "name" TEXT, PRIMARY KEY ("type", "name")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('type_part','shaderfacts','CREATE TABLE "type_part" ("type" INTEGER REFERENCES listing (id), "position" INTEGER, "part" INTEGER REFERENCES listing (id), PRIMARY KEY ("type", "position", "part")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('uniform_holder','shaderfacts','CREATE TABLE "uniform_holder" ("function" INTEGER REFERENCES listing (id), "measure" TEXT, "holder" INTEGER, "components" INTEGER, PRIMARY KEY ("function", "measure", "holder", "components")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('uniformity','shaderfacts','CREATE VIEW uniformity AS
-- Each value in a function, with the widest scope over which all its components are proved uniform:
-- `dispatch` (or draw), `workgroup`, `subgroup`, `quad` or `none`.
SELECT
    defined.module AS module,
    defined.value AS value,
    coalesce(
        (SELECT name FROM name WHERE id = defined.value),
        (SELECT name FROM name WHERE id = defined.cell),
        -- A temporary goes by the variable that it is stored in, and a load by what it reads.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN defined.value AND defined.value + 4
            AND store.value = defined.value AND name != ''param''),
        (SELECT name FROM load JOIN name ON id = load.deref WHERE load = defined.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    coalesce((
        SELECT CASE within
            WHEN ''quad'' THEN ''none'' WHEN ''subgroup'' THEN ''quad''
            WHEN ''workgroup'' THEN ''subgroup'' ELSE ''workgroup'' END
        FROM varying_value WHERE value = defined.value
        ORDER BY instr(''quad subgroup workgroup dispatch'', within) LIMIT 1
    ), ''dispatch'') AS scope,
    (SELECT coalesce(sum(components), 0) FROM varying_value WHERE value = defined.value)
        AS varying_components,
    defined.op AS op,
    defined.block AS block,
    (SELECT text FROM listing WHERE id = defined.value) AS text
FROM (
    -- CROSS JOIN fixes the order, so that each module''s rows are found as one range of the key.
    SELECT modules.module, instruction AS value, block, op, type, 0 AS cell, instruction AS place
    FROM modules
    CROSS JOIN instruction ON instruction BETWEEN modules.id AND modules.last_id
    WHERE block != 0
    UNION ALL
    SELECT modules.module, value, block, ''phi'', type, cell, (
        SELECT min(id) FROM source_line WHERE id BETWEEN implied_value.block
            AND (SELECT last FROM block WHERE block = implied_value.block)
    )
    FROM modules
    CROSS JOIN implied_value ON value BETWEEN modules.id AND modules.last_id
    WHERE kind = ''phi''
) AS defined
CROSS JOIN type ON type.type = defined.type
LEFT JOIN source_line ON source_line.id = defined.place
LEFT JOIN source_file ON source_file.file = source_line.file
WHERE type.kind != ''pointer''
    AND NOT EXISTS (SELECT 1 FROM opaque_type WHERE type = defined.type AND kind = ''void'')');
INSERT INTO "shaderfacts_objects" VALUES('value_range','shaderfacts','CREATE TABLE "value_range" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "low" INTEGER, "high" INTEGER, "unsigned_low" INTEGER, "unsigned_high" INTEGER, PRIMARY KEY ("value", "component", "low", "high", "unsigned_low", "unsigned_high")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('value_ranges','shaderfacts','CREATE VIEW value_ranges AS
-- The bounds of each integer of which something is known. `low` and `high` are signed or unsigned
-- as its type is; a bound of 2^63 or more is a real number.
WITH
bounded AS NOT MATERIALIZED (
    SELECT modules.module, own.*
    FROM modules
    -- CROSS JOIN fixes the order, so that each module''s rows are found as one range of the key.
    CROSS JOIN value_range AS own ON own.value BETWEEN modules.id AND modules.last_id
    UNION ALL
    -- A computed constant is its own bounds.
    SELECT modules.module, own.value, own.component,
        (bits << (64 - width)) >> (64 - width), (bits << (64 - width)) >> (64 - width), bits, bits
    FROM modules
    CROSS JOIN constant AS own ON own.value BETWEEN modules.id AND modules.last_id
    JOIN instruction ON instruction = own.value AND class != ''constant''
    JOIN type ON type.type = instruction.type AND scalar IN (''int'', ''uint'')
)
SELECT
    module,
    bounded.value AS value,
    component,
    coalesce(
        (SELECT name FROM name WHERE id = bounded.value),
        (SELECT name FROM name WHERE id = implied_value.cell),
        (SELECT name FROM load JOIN name ON id = deref WHERE load = bounded.value),
        -- A temporary goes by the variable that it is stored in.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN bounded.value AND bounded.value + 4 AND store.value = bounded.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    iif(scalar = ''int'', low, unsigned_low + iif(unsigned_low < 0, 18446744073709551616.0, 0))
        AS low,
    iif(scalar = ''int'', high, unsigned_high + iif(unsigned_high < 0, 18446744073709551616.0, 0))
        AS high
FROM bounded
LEFT JOIN instruction ON instruction = bounded.value
LEFT JOIN implied_value ON implied_value.value = bounded.value
LEFT JOIN type ON type.type = coalesce(instruction.type, implied_value.type)
LEFT JOIN loop_construct ON loop_construct.loop = implied_value.block AND implied_value.kind = ''phi''
-- A value that no instruction makes has the line of its loop, or of its place in the program.
LEFT JOIN source_line ON source_line.id = coalesce(marker, bounded.value & ~4398044413952)
LEFT JOIN source_file ON source_file.file = source_line.file');
INSERT INTO "shaderfacts_objects" VALUES('variable','shaderfacts','CREATE TABLE "variable" ("variable" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "storage" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("variable", "function", "storage", "type")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('variable_use','shaderfacts','CREATE TABLE "variable_use" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "mode" TEXT, PRIMARY KEY ("entry", "variable", "mode")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('varying_value','shaderfacts','CREATE TABLE "varying_value" ("value" INTEGER REFERENCES listing (id), "components" INTEGER, "within" TEXT, PRIMARY KEY ("value", "components", "within")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('wasted','rules:wasted.dl','CREATE TABLE "wasted" ("write" INTEGER, "line" INTEGER, PRIMARY KEY ("write", "line")) WITHOUT ROWID');
INSERT INTO "shaderfacts_objects" VALUES('workgroup_size','shaderfacts','CREATE TABLE "workgroup_size" ("function" INTEGER REFERENCES listing (id), "dimension" INTEGER, "size" INTEGER, "constant" INTEGER REFERENCES listing (id), PRIMARY KEY ("function", "dimension", "size", "constant")) WITHOUT ROWID');
CREATE TABLE shaderfacts_rules (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE, -- the path from the database's folder
    sources TEXT NOT NULL,     -- as JSON, the text of the file and its includes
    is_current INTEGER NOT NULL
, inputs TEXT /* as JSON, digests of the tables it read */);
INSERT INTO "shaderfacts_rules" VALUES(1,'wasted.dl','{"/project/wasted.dl": ".decl wasted(write: Instruction, line: number)\n.output wasted\nwasted(write, line) :- dead_write(write, _, _), source_line(write, _, line).\n"}',1,'{}');
CREATE TABLE shaderfacts_settings (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
INSERT INTO "shaderfacts_settings" VALUES('folder',X'2F70726F6A656374');
INSERT INTO "shaderfacts_settings" VALUES('release','05d3c8e36dba5975b34823d84e641994ca1495811a190260c912d7b56805a65e');
INSERT INTO "shaderfacts_settings" VALUES('retired id','0');
CREATE TABLE "shared_bytes" ("entry" INTEGER REFERENCES listing (id), "bytes" INTEGER, PRIMARY KEY ("entry", "bytes")) WITHOUT ROWID;
INSERT INTO "shared_bytes" VALUES(8796093022229,0);
CREATE TABLE "shared_variable" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "bytes" INTEGER, PRIMARY KEY ("entry", "variable", "bytes")) WITHOUT ROWID;
CREATE TABLE "source_file" ("file" INTEGER, "path" TEXT, "text" TEXT, PRIMARY KEY ("file"));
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
CREATE TABLE "source_line" ("id" INTEGER, "file" INTEGER REFERENCES source_file (file), "line" INTEGER, PRIMARY KEY ("id", "file", "line")) WITHOUT ROWID;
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
CREATE TABLE "specialization_constant" ("constant" INTEGER REFERENCES listing (id), "constant_id" INTEGER, "bits" INTEGER, "text" TEXT, PRIMARY KEY ("constant", "constant_id", "bits", "text")) WITHOUT ROWID;
ANALYZE "sqlite_master";
INSERT INTO "sqlite_stat1" VALUES('listing',NULL,'1000000000 1');
INSERT INTO "sqlite_stat1" VALUES('name','name','1000000000 1');
INSERT INTO "sqlite_stat1" VALUES('implied_value','implied_value','1000000000 1');
CREATE TABLE "stage_variable" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "member" INTEGER, "direction" TEXT, "location" INTEGER, "component" INTEGER, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("entry", "variable", "member", "direction", "location", "component", "type")) WITHOUT ROWID;
CREATE TABLE "store" ("store" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), "value" INTEGER REFERENCES listing (id), "mask" INTEGER, PRIMARY KEY ("store", "deref", "value", "mask")) WITHOUT ROWID;
INSERT INTO "store" VALUES(8796093022232,8796093022231,8796093022228,-1);
CREATE TABLE "subgroup_operand" ("instruction" INTEGER REFERENCES listing (id), "name" TEXT, "value" INTEGER REFERENCES listing (id), PRIMARY KEY ("instruction", "name", "value")) WITHOUT ROWID;
CREATE TABLE "subgroup_operation" ("instruction" INTEGER REFERENCES listing (id), "kind" TEXT, "operation" TEXT, "scope" TEXT, PRIMARY KEY ("instruction", "kind", "operation", "scope")) WITHOUT ROWID;
CREATE TABLE "switch" ("block" INTEGER REFERENCES listing (id), "selector" INTEGER REFERENCES listing (id), "otherwise" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "selector", "otherwise")) WITHOUT ROWID;
CREATE TABLE "switch_case" ("block" INTEGER REFERENCES listing (id), "bits" INTEGER, "target" INTEGER REFERENCES listing (id), PRIMARY KEY ("block", "bits", "target")) WITHOUT ROWID;
CREATE TABLE "takes_component" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "source" INTEGER REFERENCES listing (id), "source_component" INTEGER, PRIMARY KEY ("value", "component", "source", "source_component")) WITHOUT ROWID;
CREATE TABLE "terminator" ("loop" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), "kind" TEXT, "condition" INTEGER REFERENCES listing (id), "truth" INTEGER, PRIMARY KEY ("loop", "block", "kind", "condition", "truth")) WITHOUT ROWID;
CREATE TABLE "top_test" ("loop" INTEGER REFERENCES listing (id), "block" INTEGER REFERENCES listing (id), PRIMARY KEY ("loop", "block")) WITHOUT ROWID;
CREATE TABLE "touches" ("instruction" INTEGER REFERENCES listing (id), "deref" INTEGER REFERENCES deref (deref), "mode" TEXT, PRIMARY KEY ("instruction", "deref", "mode")) WITHOUT ROWID;
CREATE TABLE "trip_count" ("loop" INTEGER REFERENCES listing (id), "trips" INTEGER, PRIMARY KEY ("loop", "trips")) WITHOUT ROWID;
CREATE TABLE "type" ("type" INTEGER REFERENCES listing (id), "kind" TEXT, "scalar" TEXT, "width" INTEGER, "length" INTEGER, "components" INTEGER, "words" INTEGER, PRIMARY KEY ("type", "kind", "scalar", "width", "length", "components", "words")) WITHOUT ROWID;
INSERT INTO "type" VALUES(8796093022224,'opaque','',0,0,1,0);
INSERT INTO "type" VALUES(8796093022225,'opaque','',0,0,1,0);
INSERT INTO "type" VALUES(8796093022226,'scalar','float',32,0,1,1);
INSERT INTO "type" VALUES(8796093022227,'pointer','',0,0,1,0);
CREATE TABLE "type_component" ("type" INTEGER REFERENCES listing (id), "component" INTEGER, PRIMARY KEY ("type", "component")) WITHOUT ROWID;
INSERT INTO "type_component" VALUES(8796093022224,0);
INSERT INTO "type_component" VALUES(8796093022225,0);
INSERT INTO "type_component" VALUES(8796093022226,0);
INSERT INTO "type_component" VALUES(8796093022227,0);
CREATE TABLE "type_name" ("type" INTEGER REFERENCES listing (id), "name" TEXT, PRIMARY KEY ("type", "name")) WITHOUT ROWID;
INSERT INTO "type_name" VALUES(8796093022224,'void');
INSERT INTO "type_name" VALUES(8796093022226,'float');
CREATE TABLE "type_part" ("type" INTEGER REFERENCES listing (id), "position" INTEGER, "part" INTEGER REFERENCES listing (id), PRIMARY KEY ("type", "position", "part")) WITHOUT ROWID;
INSERT INTO "type_part" VALUES(8796093022225,0,8796093022224);
INSERT INTO "type_part" VALUES(8796093022227,0,8796093022226);
CREATE TABLE "uniform_holder" ("function" INTEGER REFERENCES listing (id), "measure" TEXT, "holder" INTEGER, "components" INTEGER, PRIMARY KEY ("function", "measure", "holder", "components")) WITHOUT ROWID;
CREATE TABLE "value_range" ("value" INTEGER REFERENCES listing (id), "component" INTEGER, "low" INTEGER, "high" INTEGER, "unsigned_low" INTEGER, "unsigned_high" INTEGER, PRIMARY KEY ("value", "component", "low", "high", "unsigned_low", "unsigned_high")) WITHOUT ROWID;
CREATE TABLE "variable" ("variable" INTEGER REFERENCES listing (id), "function" INTEGER REFERENCES listing (id), "storage" TEXT, "type" INTEGER REFERENCES listing (id), PRIMARY KEY ("variable", "function", "storage", "type")) WITHOUT ROWID;
INSERT INTO "variable" VALUES(8796093022231,8796093022229,'function',8796093022226);
CREATE TABLE "variable_use" ("entry" INTEGER REFERENCES listing (id), "variable" INTEGER REFERENCES listing (id), "mode" TEXT, PRIMARY KEY ("entry", "variable", "mode")) WITHOUT ROWID;
CREATE TABLE "varying_value" ("value" INTEGER REFERENCES listing (id), "components" INTEGER, "within" TEXT, PRIMARY KEY ("value", "components", "within")) WITHOUT ROWID;
CREATE TABLE "wasted" ("write" INTEGER, "line" INTEGER, PRIMARY KEY ("write", "line")) WITHOUT ROWID;
INSERT INTO "wasted" VALUES(8796093022232,15);
CREATE TABLE "workgroup_size" ("function" INTEGER REFERENCES listing (id), "dimension" INTEGER, "size" INTEGER, "constant" INTEGER REFERENCES listing (id), PRIMARY KEY ("function", "dimension", "size", "constant")) WITHOUT ROWID;
INSERT INTO "workgroup_size" VALUES(8796093022229,0,1,0);
INSERT INTO "workgroup_size" VALUES(8796093022229,1,1,0);
INSERT INTO "workgroup_size" VALUES(8796093022229,2,1,0);
CREATE INDEX shaderfacts_inputs_file ON shaderfacts_inputs (file);
CREATE INDEX shaderfacts_inputs_location ON shaderfacts_inputs (location);
CREATE INDEX shaderfacts_inputs_id ON shaderfacts_inputs (id);
CREATE INDEX shaderfacts_modules_waiting ON shaderfacts_modules (id) WHERE recipe IS NULL;
CREATE VIEW block_fields AS
-- For each entry point, the innermost members of each block, such as `lights[].colour`, and whether
-- it reads or writes them. Within an array, `byte_offset` is that in the first element.
WITH field (module, entry, entry_point, variable, storage, id, path, part, first, last) AS (
    SELECT
        members.module, entry.function, entry.name, members.variable, members.storage, members.id,
        json_extract(leaf.value, '$[0]'), json_extract(leaf.value, '$[1]'),
        json_extract(leaf.value, '$[2]'), json_extract(leaf.value, '$[3]')
    FROM block_members AS members
    CROSS JOIN entry_point AS entry
        ON entry.function BETWEEN members.id & ~4398046511103 AND members.id | 4398046511103
    -- As a subquery, the recursion runs only for the members that a query asks for.
    CROSS JOIN json_each((
        WITH RECURSIVE walk (path, part, first, bytes) AS (
            SELECT members.member, part, members.byte_offset, members.bytes
            FROM buffer_block JOIN type_part USING (type)
            WHERE buffer_block.variable = members.id AND type_part.position = members.position
            UNION ALL
            SELECT
                path || iif(type.kind = 'array', '[]', '.' || coalesce((
                    SELECT nullif(name, '') FROM member_name
                    WHERE type = own.type AND member = own.member
                ), type_part.position)),
                type_part.part, first + coalesce(own.byte_offset, 0),
                coalesce(own.bytes, walk.bytes)
            FROM walk
            CROSS JOIN type ON type.type = walk.part AND type.kind IN ('struct', 'array')
            CROSS JOIN type_part ON type_part.type = walk.part
            LEFT JOIN member_layout AS own
                ON own.type = walk.part AND own.member = type_part.position
            -- So that it ends even if a damaged struct holds itself.
            WHERE type_part.part < walk.part
                OR EXISTS (SELECT 1 FROM pointer_type WHERE pointer_type.type = type_part.part)
        )
        SELECT json_group_array(
            json_array(path, part, first, iif(bytes, first + bytes - 1, 1 << 62))
        )
        FROM walk CROSS JOIN type ON type.type = walk.part AND type.kind NOT IN ('struct', 'array')
    )) AS leaf
)
SELECT
    field.module AS module,
    field.entry_point AS entry_point,
    field.variable AS variable,
    field.storage AS storage,
    field.path AS field,
    (SELECT name FROM type_name WHERE type = field.part) AS type,
    field.first AS byte_offset,
    EXISTS (
        SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id AND mode = 'read'
            AND byte_offset <= field.last AND (bytes = 0 OR field.first < byte_offset + bytes)
    ) AS is_read,
    EXISTS (
        SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id AND mode = 'write'
            AND byte_offset <= field.last AND (bytes = 0 OR field.first < byte_offset + bytes)
    ) AS is_written,
    (
        SELECT group_concat(substr('xyzw', component + 1, 1), '')
        FROM type JOIN type_component USING (type)
        WHERE type = field.part AND kind = 'vector' AND EXISTS (
            SELECT 1 FROM bytes_use WHERE entry = field.entry AND variable = field.id
                AND mode != 'query' AND field.first + component * width / 8
                    BETWEEN byte_offset AND iif(bytes, byte_offset + bytes - 1, 1 << 62)
        )
    ) AS used_components,
    field.id AS id
FROM field;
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
LEFT JOIN binding ON binding.variable = block.variable;
CREATE VIEW capabilities AS
-- The capabilities that each module declares, by SPIR-V's names.
SELECT modules.module AS module, capability.name AS name
FROM modules
CROSS JOIN capability ON capability.module = modules.id;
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
);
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
LEFT JOIN binding ON binding.variable = descriptor.variable;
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
CROSS JOIN entry_point AS entry ON entry.function BETWEEN modules.id AND modules.last_id;
CREATE VIEW extensions AS
-- The SPIR-V extensions that each module declares.
SELECT modules.module AS module, extension.name AS name
FROM modules
CROSS JOIN extension ON extension.module = modules.id;
CREATE VIEW findings AS
-- What the last `lint --db` of each module found, less what comments silence. `check` is a word of
-- SQL's, so `check_id` has the same. `notes` is JSON.
SELECT
    modules.module AS module,
    found.check_id AS "check",
    found.check_id AS check_id,
    found.severity AS severity,
    found.message AS message,
    found.file AS file,
    found.line AS line,
    found.function AS function,
    found.instruction AS instruction,
    found.text AS text,
    found.notes AS notes
FROM modules
JOIN shaderfacts_findings AS found ON found.module = modules.module AND found.id = modules.id;
CREATE VIEW induction_variables AS
-- What counts with each loop. A start, step, scale or offset is a number where it is constant, and
-- otherwise a formula in the shader's own names.
WITH
-- Each factor of a formula, as a number or by name.
factors AS NOT MATERIALIZED (
    SELECT value, component, part, term, factor, CASE form
        WHEN 'integer' THEN whole
        WHEN 'real' THEN real
        ELSE replace(form, '%s', coalesce(
            (SELECT name FROM name WHERE id = own.operand),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = own.operand),
            (SELECT name FROM store JOIN name ON id = deref
             WHERE store BETWEEN own.operand AND own.operand + 4 AND value = own.operand),
            (SELECT name FROM load JOIN name ON id = deref WHERE load = own.operand),
            (SELECT substr(text, 1, instr(text, ' = ') - 1) FROM listing WHERE id = own.operand)
        ) || iif(EXISTS (
            SELECT 1 FROM type_component WHERE component = 1 AND type = coalesce(
                (SELECT type FROM instruction WHERE instruction = own.operand),
                (SELECT type FROM implied_value WHERE value = own.operand))
        ), '[' || operand_component || ']', ''))
    END AS spelled
    FROM induction_formula AS own
),
variables AS NOT MATERIALIZED (
    SELECT modules.module, variable.*,
        (SELECT op FROM induction_step
         WHERE value = basis AND component = basis_component AND op != 'start') AS op,
        coalesce(
            (SELECT name FROM name WHERE id = basis),
            (SELECT name FROM implied_value JOIN name ON id = cell WHERE value = basis)
        ) AS basis_name,
        -- Rows come in the order of their key. A lone number stays one, and a formula with a
        -- factor that has no name is NULL.
        (SELECT json_group_object(part, spelled) FROM (
            SELECT part, iif(count(*) = 1, spelled, group_concat(spelled, ' + ')) AS spelled FROM (
                SELECT part, sum(spelled IS NULL) AS nameless,
                    iif(count(*) = 1, spelled, group_concat(spelled, ' * ')) AS spelled
                FROM factors WHERE value = variable.value AND component = variable.component
                GROUP BY part, term
            ) GROUP BY part HAVING sum(nameless) = 0
        )) AS formulas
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
    -- JSON keeps only 15 digits of a float.
    iif(json_type(formulas, '$.start') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'start')),
        json_extract(formulas, '$.start')) AS start,
    iif(json_type(formulas, '$.step') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'step')),
        json_extract(formulas, '$.step')) AS step,
    iif(json_type(formulas, '$.scale') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'scale')),
        json_extract(formulas, '$.scale')) AS scale,
    iif(json_type(formulas, '$.offset') = 'real',
        (SELECT real FROM induction_formula AS own
         WHERE (own.value, own.component, part) = (variables.value, variables.component, 'offset')),
        json_extract(formulas, '$.offset')) AS "offset"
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
    -- A deref has its path for a name, and the line of the first instruction that computes it.
    SELECT id, NULL, id, (SELECT instruction FROM deref_instruction WHERE deref = name.id) + 0
    FROM name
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
JOIN shaderfacts_kernels AS kernel ON kernel.module = modules.module AND kernel.id = modules.id;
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
    (SELECT text FROM listing WHERE id = live.holder) AS text,
    coalesce((
        SELECT components FROM uniform_holder
        WHERE function = live.function AND measure = live.measure AND holder = live.holder
    ), 0) AS uniform_components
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
-- The most that is live at once in each function, and where its components first reach that. There,
-- `uniform_components` are uniform over a subgroup; the others have `peak_varying_components`.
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
    (SELECT text FROM listing WHERE id = peak.components_at) AS text,
    (SELECT components FROM peak_varying_pressure WHERE function = peak.function)
        AS peak_varying_components,
    (
        SELECT coalesce(sum(components), 0) FROM uniform_holder
        WHERE function = peak.function AND measure = 'components'
    ) AS uniform_components
FROM modules
CROSS JOIN peak_pressure AS peak ON peak.function BETWEEN modules.id AND modules.last_id
LEFT JOIN source_line ON source_line.id = peak.components_at
LEFT JOIN source_file ON source_file.file = source_line.file;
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
JOIN shaderfacts_conflicts AS pair ON pair.module = modules.module AND pair.id = modules.id;
CREATE VIEW specialization_constants AS
-- The constants that a pipeline may set. A Boolean's default is 0 or 1.
SELECT
    modules.module AS module,
    constant.constant_id AS constant_id,
    (SELECT name FROM name WHERE id = constant.constant) AS name,
    (SELECT name FROM type_name WHERE type = instruction.type) AS type,
    CASE
        WHEN constant.text GLOB '*[nx]*' THEN constant.text -- Infinite, or not a number.
        WHEN constant.text GLOB '*[.e]*' THEN CAST(constant.text AS REAL)
        ELSE CAST(constant.text AS NUMERIC)
    END AS default_value,
    constant.constant AS id
FROM modules
CROSS JOIN specialization_constant AS constant
    ON constant.constant BETWEEN modules.id AND modules.last_id
LEFT JOIN instruction ON instruction.instruction = constant.constant;
CREATE VIEW stage_variables AS
-- The inputs and outputs of each entry point; a block has a row for each member. `type` is for one
-- vertex. `used_components` are those that are read or written: `xy`, or over several locations
-- `4.xyz 6.x`.
SELECT
    modules.module AS module,
    entry.name AS entry_point,
    entry.stage AS stage,
    own.direction AS direction,
    nullif(own.location, -1) AS location,
    iif(own.location = -1, NULL, own.component) AS component,
    iif(
        own.member = -1,
        (SELECT name FROM builtin WHERE variable = own.variable),
        (
            SELECT text FROM member_decoration
            WHERE type = own.block AND member = own.member AND name = 'BuiltIn'
        )
    ) AS builtin,
    iif(
        own.member = -1,
        (SELECT name FROM name WHERE id = own.variable),
        coalesce((SELECT name || '.' FROM name WHERE id = own.variable), '')
            || (SELECT name FROM member_name WHERE type = own.block AND member = own.member)
    ) AS name,
    (SELECT name FROM type_name WHERE type = own.type) AS type,
    EXISTS (
        SELECT 1 FROM location_use AS use
        WHERE (use.entry, use.variable, use.member) = (own.entry, own.variable, own.member)
    ) AS is_used,
    (
        SELECT group_concat(letters, ' ') FROM (
            SELECT iif(held.kind IN ('scalar', 'vector') AND held.words <= 4, '',
                    use.location || '.')
                || iif(max(components & 1), 'x', '') || iif(max(components & 2), 'y', '')
                || iif(max(components & 4), 'z', '') || iif(max(components & 8), 'w', '') AS letters
            FROM location_use AS use
            WHERE (use.entry, use.variable, use.member) = (own.entry, own.variable, own.member)
            GROUP BY use.location
        )
    ) AS used_components,
    own.variable AS id,
    nullif(own.member, -1) AS position
FROM modules
CROSS JOIN (
    SELECT stage_variable.*, (
        SELECT iif(kind = 'array', (SELECT part FROM type_part WHERE type = type.type), type)
        FROM variable JOIN type USING (type) WHERE variable.variable = stage_variable.variable
    ) AS block
    FROM stage_variable
) AS own ON own.entry BETWEEN modules.id AND modules.last_id
CROSS JOIN entry_point AS entry ON entry.function = own.entry
LEFT JOIN type AS held ON held.type = own.type;
CREATE VIEW uniformity AS
-- Each value in a function, with the widest scope over which all its components are proved uniform:
-- `dispatch` (or draw), `workgroup`, `subgroup`, `quad` or `none`.
SELECT
    defined.module AS module,
    defined.value AS value,
    coalesce(
        (SELECT name FROM name WHERE id = defined.value),
        (SELECT name FROM name WHERE id = defined.cell),
        -- A temporary goes by the variable that it is stored in, and a load by what it reads.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN defined.value AND defined.value + 4
            AND store.value = defined.value AND name != 'param'),
        (SELECT name FROM load JOIN name ON id = load.deref WHERE load = defined.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    coalesce((
        SELECT CASE within
            WHEN 'quad' THEN 'none' WHEN 'subgroup' THEN 'quad'
            WHEN 'workgroup' THEN 'subgroup' ELSE 'workgroup' END
        FROM varying_value WHERE value = defined.value
        ORDER BY instr('quad subgroup workgroup dispatch', within) LIMIT 1
    ), 'dispatch') AS scope,
    (SELECT coalesce(sum(components), 0) FROM varying_value WHERE value = defined.value)
        AS varying_components,
    defined.op AS op,
    defined.block AS block,
    (SELECT text FROM listing WHERE id = defined.value) AS text
FROM (
    -- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
    SELECT modules.module, instruction AS value, block, op, type, 0 AS cell, instruction AS place
    FROM modules
    CROSS JOIN instruction ON instruction BETWEEN modules.id AND modules.last_id
    WHERE block != 0
    UNION ALL
    SELECT modules.module, value, block, 'phi', type, cell, (
        SELECT min(id) FROM source_line WHERE id BETWEEN implied_value.block
            AND (SELECT last FROM block WHERE block = implied_value.block)
    )
    FROM modules
    CROSS JOIN implied_value ON value BETWEEN modules.id AND modules.last_id
    WHERE kind = 'phi'
) AS defined
CROSS JOIN type ON type.type = defined.type
LEFT JOIN source_line ON source_line.id = defined.place
LEFT JOIN source_file ON source_file.file = source_line.file
WHERE type.kind != 'pointer'
    AND NOT EXISTS (SELECT 1 FROM opaque_type WHERE type = defined.type AND kind = 'void');
CREATE VIEW value_ranges AS
-- The bounds of each integer of which something is known. `low` and `high` are signed or unsigned
-- as its type is; a bound of 2^63 or more is a real number.
WITH
bounded AS NOT MATERIALIZED (
    SELECT modules.module, own.*
    FROM modules
    -- CROSS JOIN fixes the order, so that each module's rows are found as one range of the key.
    CROSS JOIN value_range AS own ON own.value BETWEEN modules.id AND modules.last_id
    UNION ALL
    -- A computed constant is its own bounds.
    SELECT modules.module, own.value, own.component,
        (bits << (64 - width)) >> (64 - width), (bits << (64 - width)) >> (64 - width), bits, bits
    FROM modules
    CROSS JOIN constant AS own ON own.value BETWEEN modules.id AND modules.last_id
    JOIN instruction ON instruction = own.value AND class != 'constant'
    JOIN type ON type.type = instruction.type AND scalar IN ('int', 'uint')
)
SELECT
    module,
    bounded.value AS value,
    component,
    coalesce(
        (SELECT name FROM name WHERE id = bounded.value),
        (SELECT name FROM name WHERE id = implied_value.cell),
        (SELECT name FROM load JOIN name ON id = deref WHERE load = bounded.value),
        -- A temporary goes by the variable that it is stored in.
        (SELECT name FROM store JOIN name ON id = store.deref
         WHERE store BETWEEN bounded.value AND bounded.value + 4 AND store.value = bounded.value)
    ) AS name,
    source_file.path AS file,
    source_line.line AS line,
    iif(scalar = 'int', low, unsigned_low + iif(unsigned_low < 0, 18446744073709551616.0, 0))
        AS low,
    iif(scalar = 'int', high, unsigned_high + iif(unsigned_high < 0, 18446744073709551616.0, 0))
        AS high
FROM bounded
LEFT JOIN instruction ON instruction = bounded.value
LEFT JOIN implied_value ON implied_value.value = bounded.value
LEFT JOIN type ON type.type = coalesce(instruction.type, implied_value.type)
LEFT JOIN loop_construct ON loop_construct.loop = implied_value.block AND implied_value.kind = 'phi'
-- A value that no instruction makes has the line of its loop, or of its place in the program.
LEFT JOIN source_line ON source_line.id = coalesce(marker, bounded.value & ~4398044413952)
LEFT JOIN source_file ON source_file.file = source_line.file;
CREATE VIEW noted AS SELECT note, line FROM notes JOIN dead_writes USING (module);
CREATE INDEX by_op ON instruction (op);
COMMIT;
