"""What every end-to-end test needs: the program, a scratch folder and the schemas.

Once it is imported, these scripts of other folders can be too: fbx_writer, make_glb, make_accidents, make_stomp,
make_seeds, make_projects, maya_rig and frozen.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "sample_rigs"
SHARED = ROOT.parent / "shared"
RIGLINT = os.path.abspath(os.environ.get("RIGLINT", ROOT / "build" / "riglint"))
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"

sys.path += [str(ROOT / folder) for folder in ("tests/formats/fbx", "sample_rigs/glb", "sample_rigs/unity",
                                               "tests/fuzz", "tests/compat", "tests/benchmarks")]

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the public corpus is not at ../shared")


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def unlisted(samples, folder=SAMPLES):
    """The samples that the folder's README does not name. NAME_fixed goes with NAME."""
    named = set(re.findall("`(.*?)`", (folder / "README.md").read_text(encoding="utf-8")))
    names = [path.relative_to(folder).as_posix() for path in samples]
    return [name for name in names if not named & {name, re.sub(r"_fixed\w*", "", name)}]


def unwrapped(text):
    """A text report on one line, so that a phrase is found wherever it was broken."""
    return " ".join(text.split())


def page_data(page):
    """What an HTML report holds for its script."""
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])


def needs_device(name):
    """A plain chroot has no /proc and no terminals."""
    return unittest.skipUnless(Path("/dev", name).exists(), f"there is no /dev/{name}")


def validate(document, schema_name):
    jsonschema.Draft7Validator(read_json(ROOT / "schemas" / f"{schema_name}.schema.json")).validate(document)


class CliTest(unittest.TestCase):
    """Runs riglint in a new empty folder, `self.dir`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def write(self, name, content):
        """Writes bytes, text, or anything else as JSON."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content, indent=1)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def riglint(self, *args, status=None, **options):
        options.setdefault("cwd", self.dir)
        done = subprocess.run([RIGLINT, *map(str, args)], capture_output=True, encoding="utf-8",
                              timeout=300, **options)
        self.assertIn(done.returncode, (0, 1, 2) if status is None else (status,), done.stdout + done.stderr)
        return done

    def json_of(self, *args, schema=None, **options):
        """A command's JSON report, checked against its schema if that is named."""
        report = json.loads(self.riglint(*args, "--format", "json", **options).stdout)
        if schema:
            validate(report, schema)
        return report

    def report(self, *args, **options):
        return self.json_of("check", *args, schema="report", **options)

    def linted(self, *args, **options):
        return [file["path"] for file in self.report(*args, **options)["files"]]

    def findings(self, *args, notes=False):
        return [finding for file in self.report(*args)["files"] for finding in file["findings"]
                if notes or finding["severity"] != "note"]

    def sample(self, *args):
        return json.loads(self.riglint("sample", *args, status=0).stdout)
