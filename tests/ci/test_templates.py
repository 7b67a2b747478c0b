"""The hook through pre-commit itself, and the lint step of each CI template in a shell."""
import json
import os
import shutil
import subprocess

import yaml

from harness import RIGLINT, ROOT
from repository import GIT_ENVIRONMENT, RepositoryTest, hero_glb

TEMPLATES = ROOT / "ci" / "templates"


class Templates(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.outside = self.scratch()
        (self.outside / "riglint-build").mkdir()
        self.program = self.outside / "riglint-build" / "riglint"
        self.program.symlink_to(RIGLINT)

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

    def branch_with_a_new_fault(self):
        self.write("old.glb", hero_glb())
        self.riglint(".", "--write-baseline", "riglint-baseline.json", status=0)
        base = self.commit()
        self.write("new.glb", hero_glb())
        self.commit()
        return base

    def test_the_github_step(self):
        steps = yaml.safe_load((TEMPLATES / "github-actions.yml").read_text())["jobs"]["lint"]["steps"]
        self.assertTrue(steps[0]["with"]["lfs"])
        script = next(step["run"] for step in steps if step.get("name") == "Lint the rigs")
        for base in (self.branch_with_a_new_fault(), ""):
            done = self.run_tool("bash", "-ec", script, BASE=base, RUNNER_TEMP=str(self.outside))
            self.assertEqual(done.returncode, 1, done.stdout)
            self.assertIn("::error file=new.glb", done.stdout)
            self.assertNotIn("old.glb", done.stdout)
            self.assertTrue((self.outside / "riglint.html").exists())

    def test_the_gitlab_job(self):
        job = yaml.safe_load((TEMPLATES / "gitlab-ci.yml").read_text())["riglint"]
        whole = self.outside / "job.sh"
        whole.write_text("\n".join(job["before_script"] + job["script"]))
        checked = self.run_tool("shellcheck", "--shell=sh", whole)
        self.assertEqual(checked.returncode, 0, checked.stdout)
        reports = job["artifacts"]["reports"]
        for base in (self.branch_with_a_new_fault(), ""):
            done = self.run_tool("sh", "-ec", "\n".join(job["script"]), riglint=RIGLINT,
                                 CI_MERGE_REQUEST_DIFF_BASE_SHA=base)
            self.assertEqual(done.returncode, 1, done.stdout)
            issues = json.loads((self.dir / reports["codequality"]).read_text())
            self.assertEqual({i["location"]["path"] for i in issues if i["severity"] != "info"}, {"new.glb"})
            for name in job["artifacts"]["paths"] + list(reports.values()):
                self.assertTrue((self.dir / name).exists(), name)
