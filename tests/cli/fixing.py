"""What the tests of `riglint fix` share."""
import json

from harness import CliTest, validate


class FixTest(CliTest):
    def fix_all(self, *args, status=None):
        """The files of the JSON report, which is checked against its schema."""
        report = json.loads(self.riglint("fix", *args, "--format", "json", status=status).stdout)
        validate(report, "fix")
        return report["files"]

    def fix(self, *args, status=None):
        (file,) = self.fix_all(*args, status=status)
        self.assertIsNone(file["error"])
        return file

    def contents(self):
        return {path.relative_to(self.dir).as_posix(): path.read_bytes()
                for path in sorted(self.dir.rglob("*")) if path.is_file()}
