"""SARIF, JUnit, GitHub and GitLab. UPDATE_SNAPSHOTS=1 rewrites the snapshots."""
import json
import os
import re
from xml.etree import ElementTree

import jsonschema

from harness import ROOT, SHARED, needs_shared, read_json
from repository import RepositoryTest, arm, hero_with_clips

from make_glb import hero_glb

SNAPSHOTS = ROOT / "tests" / "data" / "reports"
AWKWARD = "a\"'<b>&amp;]]>{0}\\[x](1)%0A\r\n::error::x ##[error]y\x1b[31m\x9b\x07\uffff"
SPELLED = "a\"'<b>&amp;]]>{0}\\[x](1)%0A\\x0d\\n::error::x #\\x23[error]y\\x1b[31m\\x9b\\x07\\uffff"


class Formats(RepositoryTest):
    def render(self, form, *args):
        return self.riglint(*(args or ["."]), "--format", form).stdout

    def test_snapshots(self):
        # From a stored report, so that they pin the formats and not the words of the checks.
        for form, name in [("text", "run.txt"), ("concise", "concise.txt"), ("markdown", "run.md"),
                           ("sarif", "run.sarif"), ("junit", "junit.xml"),
                           ("github", "github.txt"), ("gitlab", "gitlab.json"), ("json", "run.json")]:
            text = re.sub(r'(?s)("(?:semanticV|v)ersion": ")(?!2\.1\.0)[^"]*', r"\g<1>0",
                          self.render(form, "merge", SNAPSHOTS / "run.json"))
            text = re.sub(r'(?s)"rules": \[.*?\n {10}\]', '"rules": []', text)
            if os.environ.get("UPDATE_SNAPSHOTS"):
                (SNAPSHOTS / name).write_text(text, encoding="utf-8")
            self.assertEqual(text, (SNAPSHOTS / name).read_text(encoding="utf-8"), name)
            self.assertEqual("a quiet note" in text, form == "json")
            self.assertEqual("a known fault" in text, form == "json")
            self.assertIn("physics constraints", text)
            self.assertRegex(text, "(?i)no contact")

    @needs_shared
    def test_sarif_is_valid(self):
        schema = read_json(SHARED / "sarif-schema-2.1.0.json")
        self.write("a b#é.glb", hero_glb(names={"Torso": AWKWARD}, clip=AWKWARD))
        for args in (["."], [self.scratch()], ["merge", SNAPSHOTS / "run.json"]):
            jsonschema.validate(json.loads(self.render("sarif", *args)), schema)

    def test_sarif_has_what_github_needs(self):
        self.write("art/a b#é.glb", hero_glb())
        native = self.write("art/b.json", arm())
        line = 1 + native.read_text().splitlines().index('   "name": "body",')
        run = json.loads(self.riglint(".", "--select", "shear", "--format", "sarif",
                                      cwd=self.dir / "art").stdout)["runs"][0]
        places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
        lines = {place["artifactLocation"]["uri"]: place["region"]["startLine"] for place in places}
        self.assertEqual(lines.pop("art/a%20b%23%C3%A9.glb"), 1)
        self.assertIn(lines.pop("art/b.json"), (line - 1, line))
        hashes = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
        self.assertEqual(hashes, {f["fingerprint"] for f in self.findings(".", "--select", "shear")})
        self.assertTrue(all(rule["help"]["text"] for rule in run["tool"]["driver"]["rules"]))

    def test_github_puts_the_worst_first_and_escapes_properties(self):
        for name, stretch in [("a.json", 1.5), ("b,:%\n.json", 3), ("c.json", 2)]:
            self.write(name, arm(stretch, clips=["one", "two"]))
        self.assertEqual(re.findall(r"(?m)^::error file=([^,]*),", self.render("github")),
                         ["b%2C%3A%25%0A.json", "c.json", "a.json"])

    def test_names_and_fingerprints_are_unique(self):
        self.write("a.glb", hero_with_clips("x", "x", "x (2)"))
        self.write("b.json", arm(clips=["x"]))
        names = [case.get("name") for case in ElementTree.fromstring(self.render("junit")).iter("testcase")]
        self.assertEqual(len(set(names)), 2 + 4 * 5)
        prints = [issue["fingerprint"] for issue in json.loads(self.render("gitlab"))]
        self.assertEqual(len(set(prints)), len(prints))

    def test_what_was_not_linted_is_no_pass(self):
        self.write("a.glb", "version https://git-lfs.github.com/spec/v1\n")
        for path in (".", self.scratch()):
            self.assertIn("::error ", self.render("github", path))
            self.assertEqual(ElementTree.fromstring(self.render("junit", path)).get("errors"), "1")
            self.assertEqual(json.loads(self.render("gitlab", path))[0]["severity"], "blocker")
            run = json.loads(self.render("sarif", path))["runs"][0]
            self.assertFalse(run["invocations"][0]["executionSuccessful"])

    def test_names_stay_text(self):
        self.write("::a ##[b].glb", hero_glb(names={"Torso": AWKWARD}, clip="::" + AWKWARD))
        texts = {form: self.render(form) for form in ("json", "sarif", "junit", "github", "gitlab", "text")}
        for form, text in texts.items():
            self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f\x7f-\x9f]", form)
            self.assertNotRegex(text, r"(?m)^\s*::(?!\w+ (file|title)=)", form)
            self.assertNotIn("##[", text, form)
        self.assertEqual(json.loads(texts["json"])["files"][0]["findings"][0]["cause"], AWKWARD)
        self.assertIn(SPELLED, ElementTree.fromstring(texts["junit"]).find(".//failure").get("message"))
        self.assertIn(SPELLED, json.loads(texts["gitlab"])[0]["description"])
        self.assertIn(SPELLED.replace("%", "%25"), texts["github"])
        self.assertIn(r"\]\]>{{0}}\\\[x\](1)",
                      json.loads(texts["sarif"])["runs"][0]["results"][0]["message"]["text"])
