"""A studio adopts riglint on art that already has faults."""
import json
import re
from xml.etree import ElementTree

from harness import page_data
from repository import RepositoryTest, arm

from make_glb import hero_glb

FORMATS = ["json", "html", "sarif", "junit", "github", "gitlab"]
BONE = "Torso \"<script>alert(1)</script>\"\n::error::\x1b[2J"


class Story(RepositoryTest):
    def run_ci(self, *args, status):
        """The files that each format blames."""
        out = self.scratch()
        done = self.riglint(*args, "--baseline", "riglint-baseline.json",
                            *[f"--report={form}={out / form}" for form in FORMATS], status=status)
        texts = {form: (out / form).read_text(encoding="utf-8") for form in FORMATS}
        for text in [done.stdout, *texts.values()]:
            self.assertNotRegex(text, "\x1b|\n::error::")
        self.assertNotIn("<script>alert", texts["html"])
        # The page plays sound clips too, so it is a finding's words that must be absent.
        self.assertEqual("the scale of Torso" in texts["html"], status == 1)
        page = page_data(texts["html"])
        for finding in (finding for file in page["files"] for cause in file["causes"] for finding in cause):
            self.assertTrue(finding["baselined"] or finding["cause"] != "OldBone")
        return [set(names) for names in (
            re.findall(r"(?m)^error\[.*\n(?:    \S.*\n)* +--> ([^,]+)", done.stdout),
            [file["path"] for file in json.loads(texts["json"])["files"] if file["findings"]],
            [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
             for result in json.loads(texts["sarif"])["runs"][0]["results"]],
            [case.get("file") for case in ElementTree.fromstring(texts["junit"]).findall(".//failure/..")],
            re.findall(r"(?m)^::(?:error|warning) file=([^,]*)", texts["github"]),
            [issue["location"]["path"] for issue in json.loads(texts["gitlab"])
             if issue["severity"] != "info"])]

    def test_old_faults_are_baselined_a_new_one_fails_and_its_repair_passes(self):
        self.write("art/old.glb", hero_glb(names={"Torso": "OldBone"}))
        self.write("art/older.json", arm())
        self.write("package.json", {"name": "game"})
        self.riglint(".", status=1)
        self.riglint(".", "--write-baseline", "riglint-baseline.json", status=0)
        self.commit()
        self.git("checkout", "-b", "new-hero")
        for fixed, status, blamed in [(False, 1, {"art/new.glb"}), (True, 0, set())]:
            self.write("art/new.glb", hero_glb(fixed, names={"Torso": BONE}, clip="Land <i>'&\n"))
            self.commit()
            for scope in (["."], ["--changed", "main"]):
                self.assertEqual(self.run_ci(*scope, status=status), [blamed] * 6)
