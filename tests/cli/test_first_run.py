"""The README and the manual do what they show."""
import os
import re
import shutil
import subprocess

from harness import RIGLINT, ROOT, SAMPLES, CliTest

GIT_USER = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER")
            for field, value in (("NAME", "test"), ("EMAIL", "test@example.com"))}
WALK_THROUGHS = ("first-run.md", "godot.md", "unity.md", "unreal.md")


class FirstRun(CliTest):
    def checkout(self, name):
        """A folder with the samples and the program, as the top of a built checkout has them."""
        top = self.dir / name
        shutil.copytree(SAMPLES, top / "sample_rigs")
        (top / "build").mkdir()
        (top / "build" / "riglint").symlink_to(RIGLINT)
        return top

    def follow(self, page, kinds="console|toml"):
        """Runs each command of the console blocks, and puts each TOML block at the top of riglint.toml.

        A line of three dots stands for any lines. Returns each command with its exit status.
        """
        folder = self.checkout(page.stem)
        env = os.environ | GIT_USER | {"PATH": f"{folder / 'build'}:{os.environ['PATH']}"}
        statuses, config = [], ""
        for kind, block in re.findall(rf"```({kinds})\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
            if kind == "toml":
                config = block + config
                (folder / "riglint.toml").write_text(config, encoding="utf-8")
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
                if command.startswith("cd "):
                    folder /= command.removeprefix("cd ")
                    continue
                done = subprocess.run(command, shell=True, cwd=folder, env=env, encoding="utf-8",
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                statuses.append((command, done.returncode))
                self.assertIn(done.returncode, (0, 1), done.stdout)
                pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line)
                                  for line in shown.splitlines(keepends=True))
                self.assertRegex(done.stdout, rf"\A{pattern}\Z", command)
        return statuses

    def test_the_readme(self):
        self.assertNotEqual(self.follow(ROOT / "README.md"), [])

    def test_each_walk_through_ends_in_a_green_commit(self):
        for name in WALK_THROUGHS:
            with self.subTest(page=name):
                statuses = self.follow(ROOT / "docs" / name)
                self.assertEqual([status for command, status in statuses
                                  if re.match("riglint .* && git commit", command)], [0])

    def test_the_examples_of_the_other_pages(self):
        for page in (ROOT / "docs").glob("*.md"):
            with self.subTest(page=page.name):
                if page.name not in WALK_THROUGHS and "```console" in page.read_text(encoding="utf-8"):
                    self.follow(page, "console")

    def test_each_piece_of_configuration_is_accepted(self):
        shutil.copy(SAMPLES / "bounce.json", self.dir)
        for page in (ROOT / "docs").glob("*.md"):
            for block in re.findall(r"```toml\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
                with self.subTest(page=page.name, block=block):
                    self.write("riglint.toml", block)
                    self.riglint("inspect", "bounce.json", status=0)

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
