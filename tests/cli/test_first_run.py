"""The README and the manual do what they show."""
import os
import re
import shutil
import subprocess

from harness import RIGLINT, ROOT, SAMPLES, CliTest

GIT_USER = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER")
            for field, value in (("NAME", "test"), ("EMAIL", "test@example.com"))}


class FirstRun(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.dir / "sample_rigs")
        (self.dir / "build").mkdir()
        (self.dir / "build" / "riglint").symlink_to(RIGLINT)

    def follow(self, page, kinds="console|toml"):
        """Runs each command of the console blocks, and puts each TOML block at the top of riglint.toml.

        A line of three dots stands for any lines. Returns the last exit status.
        """
        env = os.environ | GIT_USER | {"PATH": f"{self.dir / 'build'}:{os.environ['PATH']}"}
        status, config = None, ""
        for kind, block in re.findall(rf"```({kinds})\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
            if kind == "toml":
                config = block + config
                self.write("riglint.toml", config)
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
                done = subprocess.run(command, shell=True, cwd=self.dir, env=env, encoding="utf-8",
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                status = done.returncode
                self.assertIn(status, (0, 1), done.stdout)
                pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line)
                                  for line in shown.splitlines(keepends=True))
                self.assertRegex(done.stdout, rf"\A{pattern}\Z", command)
        return status

    def test_the_readme(self):
        self.assertIsNotNone(self.follow(ROOT / "README.md"))

    def test_the_walk_through_ends_in_a_green_commit(self):
        self.assertEqual(self.follow(ROOT / "docs" / "first-run.md"), 0)

    def test_the_examples_of_the_other_pages(self):
        for page in (ROOT / "docs").glob("*.md"):
            with self.subTest(page=page.name):
                if page.name != "first-run.md":
                    self.follow(page, "console")

    def test_each_piece_of_configuration_is_accepted(self):
        for page in (ROOT / "docs").glob("*.md"):
            for block in re.findall(r"```toml\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
                with self.subTest(page=page.name, block=block):
                    self.write("riglint.toml", block)
                    self.riglint("inspect", "sample_rigs/bounce.json", status=0)

    def test_every_link_of_the_manual_leads_somewhere(self):
        def anchors(page):
            headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
            return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

        broken = []
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *SAMPLES.rglob("*.md")]:
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
        self.assertEqual(broken, [])
