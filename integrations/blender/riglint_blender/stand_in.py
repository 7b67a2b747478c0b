"""Lets riglint see an export in the place of its .blend, without writing to the artist's folders.

riglint takes a file's configuration, globs, fingerprints and reported name from its path. So the folders down
to the .blend and to the working folder are rebuilt in a temporary tree, with everything else in them as a
link, and the export under the .blend's name. riglint knows formats by their content.
"""

import contextlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path


class StandIn:
    def __init__(self, export: Path, blend: Path, cwd: Path, tree: Path) -> None:
        self._export, self._blend, self._tree = export, blend, tree
        self._cwd = cwd if cwd.anchor == blend.anchor else blend.parent  # no relative path crosses drives
        self._folders = {*blend.parents, self._cwd, *self._cwd.parents}
        self._made = {blend}
        self.cwd = self._inside(self._cwd)
        self.path = os.path.join(".", os.path.relpath(blend, self._cwd))

    def flags(self, flags: Sequence[str]) -> list[str]:
        """A configuration's globs start at its own folder, so it too must be reached through the tree."""
        words = [part for flag in flags
                 for part in (flag.split("=", 1) if flag.startswith("--config=") else [flag])]
        return [os.path.relpath(word, self._cwd) if before == "--config" and os.path.isabs(word) else word
                for before, word in zip(["", *words], words)]

    def __enter__(self) -> "StandIn":
        for folder in self._folders:
            self._inside(folder).mkdir(parents=True, exist_ok=True)
            for entry in _entries(folder):
                if entry not in self._folders and entry != self._blend:
                    self._link(entry)
        shutil.copyfile(self._export, self._inside(self._blend))
        return self

    def __exit__(self, *_: object) -> None:
        """Delivers the reports that riglint wrote into the tree."""
        for folder in self._folders:
            for entry in _entries(self._inside(folder)):
                if not entry.is_symlink() and entry.is_file() and folder / entry.name not in self._made:
                    shutil.copyfile(entry, folder / entry.name)

    def _inside(self, path: Path) -> Path:
        return self._tree / path.relative_to(path.anchor)

    def _link(self, entry: Path) -> None:
        try:
            self._inside(entry).symlink_to(entry, os.path.isdir(entry))
        except OSError:  # Windows grants links only in Developer Mode; these two matter most
            if entry.name == "riglint.toml":
                shutil.copyfile(entry, self._inside(entry))
                self._made.add(entry)
            elif entry.name == ".git":
                self._inside(entry).mkdir()


def _entries(folder: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return list(folder.iterdir())
    return [path for path in (folder / "riglint.toml", folder / ".git") if os.path.lexists(path)]
