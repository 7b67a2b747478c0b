#!/usr/bin/env python3
"""against_godot.py RIGLINT GODOT MODEL: times `--engine godot` on a GLB or FBX file, and Godot's headless import of it.

Each figure is the best of a few runs. Godot's includes its start, and so is given for an empty project too.
"""
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3


def seconds_of(*command):
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return time.perf_counter() - start


def seconds_to_import(godot, *models):
    with tempfile.TemporaryDirectory() as project:
        Path(project, "project.godot").write_text("config_version=5\n")
        for model in models:
            shutil.copy(model, project)
        return seconds_of(godot, "--headless", "--path", project, "--import")


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    riglint, godot, model = sys.argv[1:]
    ours = min(seconds_of(riglint, "check", model, "--no-config", "--engine", "godot") for _ in range(RUNS))
    theirs, idle = (min(seconds_to_import(godot, *models) for _ in range(RUNS)) for models in ([model], []))
    print(f"riglint {ours:.3f} s; Godot {theirs:.2f} s, or {idle:.2f} s with no model: {theirs / ours:.0f} times")


if __name__ == "__main__":
    main()
