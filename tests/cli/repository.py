"""A scratch git repository, and rigs to put in it."""
import hashlib
import os
import struct
import subprocess
import tempfile
from pathlib import Path

from harness import CliTest
from rigs import raised_arm

from make_glb import hero_gltf, pack_glb

# Free of the developer's own settings, and of the variables that a surrounding hook sets.
GIT_ENVIRONMENT = {**{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
                   "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1",
                   "GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.invalid",
                   "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.invalid"}


def arm(stretch=2, clips=("move",), body="body"):
    """A raised arm with any number of equal clips."""
    return {**raised_arm(body=body), "clips": [raised_arm(stretch, name, body)["clips"][0] for name in clips]}


def hero_with_clips(*names):
    """Unlike a native rig's, its clips may share a name."""
    document, data = hero_gltf()
    document["animations"] = [{**document["animations"][0], "name": name} for name in names]
    return pack_glb(document, data)


def squashed_further(document, data):
    """A glTF's buffer with every scale key squared, which changes nothing in the document."""
    data = bytearray(data)
    for clip in document["animations"]:
        for channel in clip["channels"]:
            if channel["target"]["path"] == "scale":
                keys = document["accessors"][clip["samplers"][channel["sampler"]]["output"]]
                start = document["bufferViews"][keys["bufferView"]].get("byteOffset", 0) + keys.get("byteOffset", 0)
                layout = f"<{3 * keys['count']}f"
                struct.pack_into(layout, data, start, *(v * v for v in struct.unpack_from(layout, data, start)))
    return bytes(data)


class RepositoryTest(CliTest):
    def setUp(self):
        super().setUp()
        self.git("init", "--initial-branch=main")

    def scratch(self):
        """A folder outside the repository."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def riglint(self, *args, **options):
        return super().riglint(*args, **{"env": GIT_ENVIRONMENT, **options})

    def git(self, *args, cwd=None):
        return subprocess.run(["git", *map(str, args)], cwd=cwd or self.dir, env=GIT_ENVIRONMENT, check=True,
                              capture_output=True, encoding="utf-8", errors="replace").stdout.strip()

    def commit(self, cwd=None):
        self.git("add", "-A", cwd=cwd)
        self.git("commit", "--allow-empty", "-m", "Change the art", cwd=cwd)
        return self.git("rev-parse", "HEAD", cwd=cwd)

    def add_submodule(self, folder, files):
        """Stages a new repository that has committed these files, by name."""
        source = self.scratch()
        self.git("init", "--initial-branch=main", cwd=source)
        for name, content in files.items():
            self.write(source / name, content)
        self.commit(cwd=source)
        self.git("-c", "protocol.file.allow=always", "submodule", "add", source, folder)

    def commit_in_lfs(self, name, content):
        """Commits a pointer and stores its object as git-lfs would. Returns the object's path."""
        data = self.write(name, content).read_bytes()
        oid = hashlib.sha256(data).hexdigest()
        self.write(name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n")
        self.commit()
        return self.write(f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", data)

    def snapshot(self):
        """Every file's bytes and time, those in .git too."""
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in self.dir.rglob("*") if path.is_file()}
