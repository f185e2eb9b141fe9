"""The interpreter, set up as runner.c sets up lavapipe.

Lavapipe 22.3 spoils a value that is computed in a loop and used after it, if other lanes go on
looping, and a right rewrite may bring that about.
"""

from differential.interpreter import Bytes, Program, Resources, Run, dispatch, draw
from differential.shaders.arena import INVOCATIONS, REGION_WORDS

REGION_OF_BINDING, PIXELS, SPECIALIZED = (0, 0, 0, 1, 2, 3), 4, {0: 3, 1: 1, 2: -7}
REGION, PIXEL = 4 * REGION_WORDS, 16


def resources_in(memory):
    def bound(_set, binding):
        return memory, REGION_OF_BINDING[binding] * REGION

    return Resources(bound, pushed=Bytes(bytes(8)), addressed=memory)


def interpreted(module, arenas):
    """The arenas as the module leaves them."""
    program = Program(module, SPECIALIZED)
    return [run_once(program, Bytes(arena)) for arena in arenas]


def run_once(program, memory):
    is_fragment = program.stage == "Fragment"
    lanes = draw([(0, 0, [{}] * 4)], 4) if is_fragment else dispatch(program.size, INVOCATIONS)
    run = Run(program, lanes, resources_in(memory), most_steps=2_000_000)
    drawn = run.finish()
    if is_fragment:
        memory.write(PIXELS * REGION, INVOCATIONS * PIXEL, 0)
        (output,) = (v.result for v in program.variables if program.storage(v.result) == "Output")
        shape = program.pointee(output)
        for lane in drawn:
            colour = shape.load(*run.values[output][lane])
            shape.store(memory, PIXELS * REGION + lane * PIXEL, colour)
    return bytes(memory.data)
