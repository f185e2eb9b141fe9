"""From a fault to a small shader, the pass that is to blame, and a folder that shows both."""

from dataclasses import replace

from differential.optimizer.trials import Unusable
from shaderfacts.rewriter.driver.pipeline import DEFAULT_PASSES, PASSES

ROUNDS = 3  # How often the default passes are repeated to imitate the default pipeline.


def same_fault(bench, subject, options, fault):
    (found,) = bench.faults([subject], options)
    return found if found and found.kind == fault.kind else None


def blame(bench, subject, options, fault):
    """The fewest passes that still show the fault; the last of them is the first to go wrong."""
    defaults = tuple(name for name in PASSES if name in DEFAULT_PASSES)
    order = options.passes or defaults * ROUNDS
    for count in range(1, len(order) + 1):
        if same_fault(bench, subject, replace(options, passes=order[:count]), fault):
            break
    else:
        return options
    passes = order[:count]
    for at in reversed(range(count - 1)):
        fewer = passes[:at] + passes[at + 1 :]
        if same_fault(bench, subject, replace(options, passes=fewer), fault):
            passes = fewer
    return replace(options, passes=passes)


def shrink(bench, subject, options, fault, most_cuts=1000):
    """Leave out statements while the fault stays: later ones first, as they use the earlier."""
    shader, without = subject.shader, set()

    def thin(code):
        nonlocal subject, fault
        for part in reversed(code.nested()):
            if len(without) == most_cuts:
                return
            try:
                smaller = bench.prepare(shader, without | {part}) if part.optional else None
            except Unusable:
                smaller = None
            if smaller and (found := same_fault(bench, smaller, options, fault)):
                without.add(part)
                subject, fault = smaller, found
            else:
                thin(part)

    thin(shader.code)
    return subject, fault


def save(folder, subject, options, fault):
    folder.mkdir(parents=True, exist_ok=True)
    shader = subject.shader
    (folder / f"shader.{shader.stage}").write_text(subject.source)
    (folder / "before.spv").write_bytes(subject.module)
    if fault.output:
        (folder / "after.spv").write_bytes(fault.output)
    lines = (f"seed {shader.seed}", shader.form, options, f"{fault.kind}: {fault.detail}")
    (folder / "fault.txt").write_text("".join(f"{line}\n" for line in lines))
