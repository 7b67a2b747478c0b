"""What the tests of `riglint fix` share."""
from harness import CliTest


class FixTest(CliTest):
    def fix_all(self, *args, status=None):
        return self.json_of("fix", *args, schema="fix", status=status)["files"]

    def fix(self, *args, status=None):
        (file,) = self.fix_all(*args, status=status)
        self.assertIsNone(file["error"])
        return file

    def contents(self):
        return {path.relative_to(self.dir).as_posix(): path.read_bytes()
                for path in sorted(self.dir.rglob("*")) if path.is_file()}
