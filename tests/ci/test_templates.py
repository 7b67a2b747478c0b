"""The hook through pre-commit itself, and the steps of each CI template in a shell."""
import os
import shutil
import subprocess

import yaml

from harness import RIGLINT, ROOT, read_json
from repository import GIT_ENVIRONMENT, RepositoryTest, squashed_further

from make_glb import hero_glb, hero_gltf

TEMPLATES = ROOT / "ci" / "templates"
GITLAB = yaml.safe_load((TEMPLATES / "gitlab-ci.yml").read_text())["riglint"]


class Templates(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.outside = self.scratch()
        (self.outside / "riglint-build").mkdir()
        self.program = self.outside / "riglint-build" / "riglint"
        self.program.symlink_to(RIGLINT)
        # In place of git-lfs, which would need a server.
        self.lfs_log = self.outside / "lfs.log"
        self.write(self.program.parent / "git-lfs", f'#!/bin/sh\necho "$@" >"{self.lfs_log}"\n').chmod(0o755)

    def run_tool(self, *command, **variables):
        environment = {**GIT_ENVIRONMENT, "PRE_COMMIT_HOME": str(self.outside / "cache"), **variables,
                       "PATH": f"{self.program.parent}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.run(command, cwd=self.dir, env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, encoding="utf-8", timeout=300)

    def assert_hook_guards_commits(self):
        self.assertEqual(self.run_tool("pre-commit", "install").returncode, 0)
        for name, content, status, words in [("package.json", {"name": "game"}, 0, "Passed"),
                                             ("héro one.GLB", hero_glb(), 1, "error[shear]"),
                                             ("héro one.GLB", hero_glb(fixed=True), 0, "Passed")]:
            self.write(name, content)
            self.git("add", "-A")
            done = self.run_tool("git", "commit", "-m", "Add art")
            self.assertEqual(done.returncode, status, done.stdout)
            self.assertIn(words, done.stdout)
        document, data = hero_gltf()
        document["buffers"][0]["uri"] = "hero.bin"
        self.write("hero.gltf", document)
        self.write("hero.bin", data)
        self.git("add", "-A")
        self.git("commit", "--no-verify", "-m", "Add a fault")
        for name, content, status in [("notes.txt", "no part of a rig", 0),
                                      ("hero.bin", squashed_further(document, data), 1)]:
            self.write(name, content)
            self.git("add", "-A")
            done = self.run_tool("git", "commit", "-m", "Change one file")
            self.assertEqual((done.returncode, "hero.gltf" in done.stdout), (status, status == 1), done.stdout)

    def test_the_local_hook(self):
        self.write(".pre-commit-config.yaml", (TEMPLATES / "pre-commit-config.yaml").read_bytes())
        self.assert_hook_guards_commits()

    def test_the_hook_from_riglints_repository(self):
        source = self.scratch()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", source)
        self.git("init", cwd=source)
        hook = {"repo": str(source), "rev": self.commit(cwd=source), "hooks": [{"id": "riglint"}]}
        self.write(".pre-commit-config.yaml", {"repos": [hook]})
        self.assert_hook_guards_commits()

    def changes(self):
        """Commits a faulty rig and then another, and yields each way that CI is told of that: the base of a pull
        request, and the commit before a push."""
        self.write("old.glb", hero_glb())
        old = self.commit()
        self.write("new.glb", hero_glb())
        self.commit()
        for base, before in [(old, "0" * 40), ("", old), ("", "0" * 40), ("", "1" * 40)]:
            yield base, before
            self.assertEqual(self.lfs_log.read_text(), f"fetch origin {old}\n")
        # A baseline file takes the place of the revision, which has both faults by now.
        self.riglint("old.glb", "--write-baseline", "riglint-baseline.json", status=0)
        before = self.git("rev-parse", "HEAD")
        self.commit()
        yield "", before

    def has_baseline(self):
        return (self.dir / "riglint-baseline.json").exists()

    def github_job(self, base, before):
        """Runs the steps that use the rigs, and gives the result of each by its name.

        Each step has a summary of its own, which is left outside under that name.
        """
        steps = yaml.safe_load((TEMPLATES / "github-actions.yml").read_text())["jobs"]["lint"]["steps"]
        self.assertTrue(steps[0]["with"]["lfs"])
        self.assertEqual(steps[0]["with"]["submodules"], "recursive")
        shared = self.write(self.outside / "variables", "")
        return {step["name"]: self.run_tool("bash", "-ec", step["run"], BEFORE=before,
                                            GITHUB_EVENT_NAME="pull_request" if base else "push",
                                            RUNNER_TEMP=str(self.outside), GITHUB_ENV=str(shared),
                                            GITHUB_STEP_SUMMARY=str(self.write(self.outside / step["name"], "")),
                                            **dict(line.split("=") for line in shared.read_text().split()))
                for step in steps if "rigs" in step.get("name", "")}

    def gitlab_job(self, base, before, **variables):
        return self.run_tool("sh", "-ec", "\n".join(GITLAB["script"]), riglint=RIGLINT,
                             CI_MERGE_REQUEST_DIFF_BASE_SHA=base, CI_COMMIT_BEFORE_SHA=before, **variables)

    def test_the_first_day_is_green(self):
        self.write("old.glb", hero_glb())
        for _ in range(2):
            self.commit()
            for done in [*self.github_job("", "0" * 40).values(), self.gitlab_job("", "0" * 40)]:
                self.assertEqual(done.returncode, 0, done.stdout)

    def test_a_pull_request_answers_for_its_own_faults_alone(self):
        base = self.commit()
        self.write("on_main.glb", hero_glb())
        target = self.commit()
        for is_sound in (True, False):
            self.git("checkout", "--detach", base)
            self.write("mine.glb", hero_glb(fixed=is_sound))
            self.git("add", "mine.glb")
            self.git("commit", "-m", "Add a rig")
            mine = self.git("rev-parse", "HEAD")
            self.git("checkout", "--detach", target)
            self.git("merge", "--no-ff", "-m", "Merge", mine)
            # When a pull request gets new commits, the event's `before` is its own former head.
            for done in (self.github_job(base, mine)["Lint the rigs"],
                         self.gitlab_job(base, "0" * 40, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target)):
                self.assertEqual(done.returncode, 0 if is_sound else 1, done.stdout)
                self.assertNotIn("on_main.glb", done.stdout)

    def test_the_source_is_written_in_the_file(self):
        """A fork's pull request is given no variables and no secrets."""
        github = (TEMPLATES / "github-actions.yml").read_text()
        self.assertNotRegex(github, r"\b(vars|secrets)\.")
        for variables in (yaml.safe_load(github)["env"], GITLAB["variables"]):
            self.assertEqual((variables["RIGLINT_GIT_URL"], variables["RIGLINT_GIT_REF"]), ("", ""))

    def test_the_hook_with_a_baseline_ref_judges_the_first_commit(self):
        text = (TEMPLATES / "pre-commit-config.yaml").read_text()
        self.write(".pre-commit-config.yaml", text.replace("# args:", "args:"))
        self.assertEqual(self.run_tool("pre-commit", "install").returncode, 0)
        for is_sound, status in ((False, 1), (True, 0)):
            self.write("hero.glb", hero_glb(fixed=is_sound))
            self.git("add", "-A")
            done = self.run_tool("git", "commit", "-m", "Add art")
            self.assertEqual((done.returncode, "error[shear]" in done.stdout), (status, not is_sound), done.stdout)

    def test_the_github_steps(self):
        for base, before in self.changes():
            fetch, review, done = self.github_job(base, before).values()
            self.assertEqual((fetch.returncode, review.returncode), (0, 0), fetch.stdout + review.stdout)
            self.assertIn("No rig changed" if self.has_baseline() else "new.glb, added", review.stdout)
            self.assertTrue((self.outside / "riglint-diff.html").exists())
            self.assertEqual(done.returncode, 1, done.stdout)
            self.assertIn("::error file=new.glb", done.stdout)
            self.assertNotIn("old.glb", done.stdout)
            self.assertTrue((self.outside / "riglint.html").exists())
            self.assertRegex((self.outside / "Lint the rigs").read_text(), r"\*\*error\*\* \| shear .*`new.glb`")
            self.assertIn("## riglint diff", (self.outside / "Show what changed in the rigs").read_text())

    def test_the_gitlab_job(self):
        whole = self.write(self.outside / "job.sh", "\n".join(GITLAB["before_script"] + GITLAB["script"]))
        checked = self.run_tool("shellcheck", "--shell=sh", whole)
        self.assertEqual(checked.returncode, 0, checked.stdout)
        reports = GITLAB["artifacts"]["reports"]
        for base, before in self.changes():
            done = self.gitlab_job(base, before)
            self.assertEqual(done.returncode, 1, done.stdout)
            self.assertIn("No rig changed" if self.has_baseline() else "new.glb, added", done.stdout)
            issues = read_json(self.dir / reports["codequality"])
            self.assertEqual({i["location"]["path"] for i in issues if i["severity"] != "info"}, {"new.glb"})
            for name in GITLAB["artifacts"]["paths"] + list(reports.values()):
                self.assertTrue((self.dir / name).exists(), name)
