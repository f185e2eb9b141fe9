"""Writes small NIR dumps in either of Mesa's syntaxes."""

import re
from itertools import count
from pathlib import Path

from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.nir import export_nir, split_log

DUMPS = Path(__file__).with_name("dumps")

#: Every function that `shader` writes starts with these.
PRELUDE = """
32 %900 = load_const (0x00000000)
32 %901 = load_const (0x00000001)
32 %904 = load_const (0x00000004)
32 %908 = load_const (0x00000008)
32 %910 = @load_push_constant (%900 (0x0)) (base=0, range=8)
32 %911 = @load_push_constant (%900 (0x0)) (base=4, range=8)
1 %912 = ilt %910, %911
32x2 %920 = vec2 %910, %911
32x4 %940 = vec4 %910, %911, %910, %911
"""


def function(name, body, declared="()"):
    """Blocks are numbered as Mesa does it: b0, and the next after each brace."""
    lines = [line.strip() for line in body.splitlines() if line.strip()]
    declarations = [line for line in lines if line.startswith(("decl_var", "decl_reg"))]
    blocks = (f"block b{number}:" for number in count())
    text = [f"decl_function {name} {declared}", "", f"impl {name} {{", *declarations, next(blocks)]
    for line in lines:
        if line not in declarations:
            text += [line, next(blocks)] if line.endswith(("{", "}")) else [line]
    return "\n".join([*text, next(blocks), "}", ""])


def shader(body, stage="COMPUTE", declarations="", functions=""):
    main = function("main", PRELUDE + body, "() (entrypoint)")
    return f"shader: MESA_SHADER_{stage}\n{declarations}\n{main}{functions}"


def older(text):
    """The same shader, line for line, as Mesa 22.3 prints it."""
    for pattern, replacement in [
        (r"(?m)^(\d+)(?:x(\d+))? %", lambda m: f"vec{m[2] or 1} {m[1]:>2} %"),
        (r"(%\d+) \(0x\w+\)", r"\1"),
        (r"@(\w+) \(%", r"intrinsic \1 (%"),
        (r"@(\w+)", r"intrinsic \1 ()"),
        (r"intrinsic barrier", "intrinsic scoped_barrier"),
        (r"intrinsic terminate", "intrinsic discard"),
        (r"%(\d+)", r"ssa_\1"),
        (r"\bb(\d+):", r"block_\1:"),
        (r"access=(\w+)", lambda m: f"access={4 * (m[1] == 'volatile')}"),
        (r"(INTERP_MODE_\w+) none", r"\1"),
        (r"(decl_function \w+) \((.*?)\).*", lambda m: f"{m[1]} ({len(m[2].split())} params)"),
        (r"// (.*)", r"/* \1 */"),
    ]:
        text = re.sub(pattern, replacement, text)
    return text


def exported(text):
    (dump,) = split_log(text.encode())
    return export_nir(dump, module_id(1), "shader.nir")


def rows(db, name, sql):
    """`sql` may use `modules.id` and `last_id`, which are those of the file `name`."""
    status = db.execute("SELECT error FROM modules WHERE relative_path = ?", [name]).fetchall()
    assert status == [(None,)]
    joiner = "AND" if "WHERE" in sql else "WHERE"
    return db.execute(f"{sql} {joiner} relative_path = ?", [name]).fetchall()
