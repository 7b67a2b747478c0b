"""Each folder here holds one release's inputs, and its outputs for the commands in runs.json.

Never edit a released folder: a result that was wrong goes in corrections.json, with the reason. To add one,
copy the last, use the new fields in it, and run `frozen.py RIGLINT FOLDER`.

0.1-clip-files has the baselines that 0.1 wrote for `.`, `hero.json` and `clips`; test_linked_clips.py reads them.
"""
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def commands(release: Path) -> dict[str, str]:
    """By the name of the output."""
    return dict(json.loads((release / "runs.json").read_text(encoding="utf-8")))


def output_of(riglint: str, release: Path, command: str) -> str:
    """Runs on a copy, since fingerprints depend on where in a repository a file is."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "art" / ".output.json"
        done = subprocess.run([riglint, *(word.format(output=output) for word in command.split())],
                              cwd=shutil.copytree(release, output.parent), capture_output=True,
                              encoding="utf-8", timeout=300)
        text = output.read_text(encoding="utf-8") if output.exists() else done.stdout
    if not text:
        raise RuntimeError(f"{command}: {done.stderr}")
    return text


if __name__ == "__main__":
    program, folder = (Path(word).resolve() for word in sys.argv[1:])
    for name, line in commands(folder).items():
        (folder / name).write_text(output_of(str(program), folder, line), encoding="utf-8")
