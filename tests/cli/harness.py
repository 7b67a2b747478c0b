"""What every end-to-end test needs: the program, a scratch folder and the schemas."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "sample_rigs"
SHARED = ROOT.parent / "shared"
RIGLINT = os.path.abspath(os.environ.get("RIGLINT", ROOT / "build" / "riglint"))

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the public corpus is not at ../shared")


def validate(document, schema_name):
    schema = json.loads((ROOT / "schemas" / f"{schema_name}.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft7Validator(schema).validate(document)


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

    def report(self, *args, status=None):
        """The JSON report, checked against its schema."""
        report = json.loads(self.riglint("check", *args, "--format", "json", status=status).stdout)
        validate(report, "report")
        return report

    def findings(self, *args, notes=False):
        return [finding for file in self.report(*args)["files"] for finding in file["findings"]
                if notes or finding["severity"] != "note"]

    def sample(self, *args):
        return json.loads(self.riglint("sample", *args, status=0).stdout)
