"""Finds and runs Blender and riglint."""

import os
import shutil
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional

from .records import LintError


def find_program(name: str, given: Optional[str], how_to_set: str, near: Optional[Path] = None) -> Path:
    """The program that the user gave, else the one in the folder `near`, else the one on PATH."""
    if given:
        given = os.path.expanduser(given)
        found = shutil.which(name, path=given) if os.path.isdir(given) else shutil.which(given)
        problem = f"{given} is not a program that can be run"
    else:
        found = (shutil.which(name, path=str(near)) if near else None) or shutil.which(name)
        problem = f"{name} was not found on PATH"
    if found is None:
        raise LintError(f"{problem}. {how_to_set}")
    return Path(os.path.abspath(found))


def run(command: Sequence[object], cancel: Optional[threading.Event] = None,
        **options: Any) -> "subprocess.CompletedProcess[bytes]":
    """Like subprocess.run, but another thread can stop it through `cancel`."""
    words = [str(word) for word in command]
    try:
        process = subprocess.Popen(words, stdin=options.pop("stdin", subprocess.DEVNULL), **options)
    except OSError as error:
        raise LintError(f"cannot run {words[0]}: {error.strerror}") from error
    with process:
        try:
            while cancel is None or not cancel.is_set():
                try:
                    out, err = process.communicate(timeout=0.1)
                except subprocess.TimeoutExpired:
                    continue
                return subprocess.CompletedProcess(words, process.returncode, out, err)
            raise LintError("Linting was cancelled")
        finally:
            process.kill()


def last_lines(output: Optional[bytes], count: int = 6) -> str:
    return "\n".join((output or b"").decode(errors="replace").strip().splitlines()[-count:])
