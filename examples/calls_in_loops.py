"""Functions that run inside a loop, by way of any chain of calls, in pyDatalog's own syntax.

python examples/calls_in_loops.py shaders.db
"""

import sys

from pyDatalog import pyDatalog

import shaderfacts

db = shaderfacts.open_database(sys.argv[1])
shaderfacts.load_predicates(db, "calls", "loop_construct", "loop")

pyDatalog.load("""
# A loop holds the ids from its own to its last, and so the calls among them.
runs_in(Callee, Loop) <= (
    loop(Loop, Caller, Parent, Depth) & loop_construct(Loop, Merge, Continue, Last, Marker)
    & calls(Caller, Call, Callee) & (Call > Loop) & (Call <= Last)
)
# What such a function calls runs in the loop too.
runs_in(Callee, Loop) <= runs_in(Caller, Loop) & calls(Caller, Call, Callee)
""")

count = shaderfacts.save_table(db, "runs_in_loop", ["function", "loop"], "runs_in(Function, Loop)")
print(f"runs_in_loop: {count} rows")
