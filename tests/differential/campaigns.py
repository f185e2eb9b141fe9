"""What the long modes share."""

import argparse
from pathlib import Path


def seed_range(text):
    start, _, stop = text.partition(":")
    return range(int(start), int(stop or int(start) + 1))


def parser_for(name, description, seeds):
    parser = argparse.ArgumentParser(f"python -m {name}", description=description)
    add = parser.add_argument
    add("--seeds", type=seed_range, default=seeds, help=f"N, or START:STOP (default {seeds})")
    add("--failures", type=Path, default=Path("build", name), help="where faults are kept")
    return parser


def keep_fault(folder, source, stage, module, lines):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"shader.{stage}").write_text(source)
    (folder / "shader.spv").write_bytes(module)
    (folder / "fault.txt").write_text("".join(f"{line}\n" for line in lines))
    print(f"{folder}: {lines[0]}", flush=True)


def summary(tally):
    return "\n".join(f"{count:>10,} {what}" for what, count in sorted(tally.items()))
