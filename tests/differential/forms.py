"""GLSL to SPIR-V, in the shapes that an optimiser is handed."""

import hashlib
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from differential.reshaping import reshape

TO_SSA = ("--eliminate-local-single-block", "--ssa-rewrite", "--eliminate-dead-code-aggressive")
INLINE = ("--wrap-opkill", "--eliminate-dead-branches", "--merge-return")
INLINE += ("--inline-entry-points-exhaustive", "--private-to-local", "--scalar-replacement")


class Form(NamedTuple):
    environment: str = "vulkan1.1"
    debug: tuple = ()
    lowering: tuple = ()  # Passes of spirv-opt, which stands for front ends that emit phis.
    reshaped: bool = False


class NotBuilt(Exception):
    pass


def choose_form(random):
    environment = random.choice(["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"])
    debug = random.choice([(), (), ("-g",), ("-gV",)])
    inlined = (*INLINE, *TO_SSA, "--merge-blocks")
    lowering = random.choice(
        [(), (), (), (), ("--merge-blocks",), TO_SSA, TO_SSA, inlined, ("-O",)]
    )
    if "-gV" in debug:
        # Debian's spirv-opt spoils debug information when it moves code.
        return Form(environment, debug, lowering and TO_SSA)
    return Form(environment, debug, lowering, reshaped=random.random() < 0.4)


def build(source, stage, form):
    with TemporaryDirectory() as folder:
        Path(folder, name := f"shader.{stage}").write_text(source)
        target = ("--target-env", form.environment)
        try:
            run_tool(folder, "glslangValidator", *target, *form.debug, name, "-o", "module")
        except NotBuilt:
            if "-gV" not in form.debug:
                raise
            # glslang 12 crashes on some loops when it writes debug information.
            run_tool(folder, "glslangValidator", *target, "-g", name, "-o", "module")
        if form.lowering:
            run_tool(folder, "spirv-opt", *form.lowering, "module", "-o", "module")
        module = Path(folder, "module").read_bytes()
    return reshape(module) if form.reshaped else module


def build_once(source, stage, form, kept=None):
    """Compiling is most of a campaign's time, so a folder may keep the modules for the next."""
    if not kept:
        return build(source, stage, form)
    path = kept / f"{hashlib.sha256(repr((source, stage, form)).encode()).hexdigest()[:20]}.spv"
    if not path.exists():
        kept.mkdir(parents=True, exist_ok=True)
        path.write_bytes(build(source, stage, form))
    return path.read_bytes()


def run_tool(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise NotBuilt(f"{command[0]}: {' '.join((done.stdout + done.stderr).split())[:300]}")


def objection(module, form):
    """What spirv-val has against the module under Vulkan's rules, or None."""
    command = ["spirv-val", "--target-env", form.environment, "-"]
    done = subprocess.run(command, input=module, capture_output=True, check=False)
    return " ".join(done.stderr.decode().split())[:300] if done.returncode else None
