"""One lavapipe process that runs many shaders, and is replaced when it crashes or hangs."""

import os
import platform
import struct
import subprocess
import threading
from array import array
from pathlib import Path

from differential.forms import Form, build

STAGE_BITS = {"frag": 0x10, "comp": 0x20}
PATIENCE_SECONDS = 120
OP_LOOP_MERGE, DONT_UNROLL = 246, 2
COVERING_TRIANGLE = """#version 450
void main() { gl_Position = vec4(4 * ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1); }
"""


class DriverFailed(Exception):
    pass


class Lavapipe:
    def __init__(self, scratch):
        self.command = [Path(scratch, "runner"), Path(scratch, "vertex.spv")]
        source = Path(__file__).with_name("runner.c")
        subprocess.run(["cc", source, "-o", self.command[0], "-lvulkan"], check=True)
        self.command[1].write_bytes(build(COVERING_TRIANGLE, "vert", Form()))
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def run(self, module, stage, arenas):
        """Run the module once on each arena, and return the arenas as it left them."""
        process = self.process = self.process or self.start()
        header = struct.pack("=3I", STAGE_BITS[stage], len(module), len(arenas))
        watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
        watchdog.start()
        try:
            # The arenas together fit in a pipe, so writing them all first cannot block for ever.
            process.stdin.write(header + forbid_unrolling(module) + b"".join(arenas))
            process.stdin.flush()
            results = [process.stdout.read(len(arena)) for arena in arenas]
        except BrokenPipeError:
            results = [b""]
        finally:
            watchdog.cancel()
        if len(results[-1]) < len(arenas[-1]):
            status = process.wait()
            self.stop()
            raise DriverFailed(f"lavapipe crashed or hung (status {status})")
        return results

    def start(self):
        pipe = subprocess.PIPE
        return subprocess.Popen(self.command, stdin=pipe, stdout=pipe, env=environment())

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None


def environment():
    manifest = os.environ.get(
        "LAVAPIPE_ICD", f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json"
    )
    return os.environ | {
        "VK_ICD_FILENAMES": manifest,
        "VK_DRIVER_FILES": manifest,
        "NODEVICE_SELECT": "1",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "LP_NUM_THREADS": "0",
        # Each shader runs for microseconds, so LLVM's time to compile it is all the cost.
        "GALLIVM_PERF": "nopt",
        "LP_NATIVE_VECTOR_WIDTH": "128",
    }


def forbid_unrolling(module):
    """Mesa 22.3 miscounts some float and wrapping loops when it unrolls them."""
    words, at = array("I", module), 5
    while at < len(words):
        if words[at] == 4 << 16 | OP_LOOP_MERGE:
            words[at + 3] = DONT_UNROLL
        at += words[at] >> 16
    return words.tobytes()
