"""A clip file that riglint.toml links to a mesh is linted on it, and is known by its own name."""
import json
import shutil
from xml.etree import ElementTree

from harness import ROOT, read_json, unwrapped, validate
from repository import RepositoryTest, arm
from rigs import pulse

LINKED = '[[rig]]\nfiles = ["hero.json"]\nclips_from = ["clips/*.json"]\n'
FROZEN = ROOT / "tests" / "compat" / "0.1-clip-files"


def take(stretch=2, with_mesh=False):
    """As from Mixamo, every take has the same name."""
    made = arm(stretch, ["Take"])
    for node in made["nodes"]:
        if not with_mesh:
            del node["shape"]
    return made


class LinkedTest(RepositoryTest):
    def failing(self, *args):
        return [(file["path"], finding["clip_file"]) for file in self.report(*args)["files"]
                for finding in file["findings"] if finding["severity"] != "note"]


class Linked(LinkedTest):
    def setUp(self):
        super().setUp()
        self.write("riglint.toml", LINKED)
        self.write("hero.json", arm(clips=[]))
        self.write("clips/Jump.json", take())

    def test_a_finding_is_reported_once_whatever_is_named(self):
        clips_only = {"riglint": 1, "clips": take()["clips"]}
        for content in (take(), take(with_mesh=True), clips_only):
            self.write("clips/Jump.json", content)
            for args in (["."], ["clips"], ["clips/Jump.json"], ["--skip-non-rigs", "clips/Jump.json", "hero.json"]):
                self.assertEqual(self.failing(*args), [("hero.json", "clips/Jump.json")], args)

    def test_a_table_may_take_in_its_own_clip_files(self):
        self.write("riglint.toml", LINKED.replace("hero.json", "*.json"))
        self.write("clips/Idle.json", take(1))
        self.assertEqual(self.failing("."), [("hero.json", "clips/Jump.json")])

    def test_a_clip_file_with_a_mesh_of_its_own_is_a_rig_too(self):
        villain = take(with_mesh=True)
        villain["nodes"][1]["shape"]["box"] = [3, 1]
        self.write("clips/Jump.json", villain)
        self.assertEqual(self.failing("."), [("clips/Jump.json", None), ("hero.json", "clips/Jump.json")])

    def test_a_commit_answers_for_its_own_clips_on_every_mesh(self):
        self.write("riglint.toml", LINKED.replace('"hero.json"', '"hero.json", "twin.json"'))
        self.write("twin.json", arm(clips=[]))
        grows = pulse("body", (1.3, 1.3))
        del grows["keys"][-1]
        self.write("clips/Idle.json", {**take(), "clips": [{"name": "Idle", "loop": True, "tracks": [grows]}]})
        found = self.findings("--skip-non-rigs", "clips/Idle.json")
        self.assertEqual([(f["check"], f["clip_file"]) for f in found], [("area-drift", "clips/Idle.json")] * 2)

    def test_every_format_points_at_the_clip_file(self):
        self.write("clips/Attack.json", take())
        self.riglint(self.dir, "--format", "json", "-o", ".run.json", cwd=self.dir / "clips", status=1)
        for args in (["."], ["merge", "clips/.run.json"]):
            said = {form: self.riglint(*args, "--format", form).stdout
                    for form in ("github", "gitlab", "sarif", "junit")}
            both = ["clips/Attack.json", "clips/Jump.json"]
            # The clip opens on the line after its list does.
            line = (self.dir / both[0]).read_text().splitlines().index(' "clips": [') + 2
            self.assertEqual([name for name in both if f"::error file={name},line={line}," in said["github"]], both)
            self.assertEqual([i["location"]["path"] for i in json.loads(said["gitlab"])
                              if i["severity"] == "major"], both)
            self.assertEqual([result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
                              for result in json.loads(said["sarif"])["runs"][0]["results"]], both)
            self.assertEqual([case.get("file") for case in ElementTree.fromstring(said["junit"]).iter("testcase")
                              if case.find("failure") is not None], both)
        self.assertRegex(self.riglint(".").stdout, r"--> clips/Jump.json:.*, Take \(Jump\),.*\n(.*\|.*\n)+ +rig: hero")
        self.assertIn('"clipFile":"clips/Jump.json"', self.riglint(".", "--format", "html").stdout)
        fixed = self.json_of("fix", ".", "--dry-run", schema="fix")
        self.assertEqual([f["clip_file"] for file in fixed["files"] for f in file["findings"]], both)

    def test_a_new_clip_file_takes_over_nothing_that_is_known(self):
        self.riglint(".", "--write-baseline", "known.json", status=0)
        validate(read_json(self.dir / "known.json"), "baseline")
        self.commit()
        before = json.loads(self.riglint(".", "--format", "gitlab").stdout)[0]["fingerprint"]
        for flags in (["--baseline", "known.json"], ["--baseline-ref", "HEAD"]):
            for jump, attack, failing in ((2, 1, []), (2, 2, ["clips/Attack.json"]), (1, 2, ["clips/Attack.json"])):
                self.write("clips/Jump.json", take(jump))
                self.write("clips/Attack.json", take(attack))
                for path in (".", "clips/Attack.json"):
                    self.assertEqual([file for _, file in self.failing(path, *flags)], failing, (flags, path, jump))
        self.write("clips/Jump.json", take())
        issues = json.loads(self.riglint(".", "--format", "gitlab").stdout)
        self.assertEqual([i["location"]["path"] for i in issues if i["fingerprint"] == before], ["clips/Jump.json"])
        changes = self.json_of("diff", "--against", "HEAD", "hero.json", schema="diff")
        self.assertEqual([f["clip_file"] for f in changes["files"][0]["findings"]["new"]], ["clips/Attack.json"])

    def test_a_waiver_can_name_the_clip_file(self):
        self.write("clips/Attack.json", take())
        for keys in ('files = ["clips/Jump.json"]', 'files = ["Jump.json"]\nclips = ["Take"]',
                     'clips = ["Take (Jump)"]'):
            self.write("riglint.toml", f'{LINKED}[[allow]]\ncheck = "shear"\n{keys}\n')
            self.assertEqual(self.failing("."), [("hero.json", "clips/Attack.json")], keys)
            self.assertEqual(self.report(".")["notices"], [])

    def test_an_empty_list_gets_a_note(self):
        for key in ("files", "clips", "nodes"):
            self.write("riglint.toml", f'{LINKED}[[allow]]\ncheck = "shear"\n{key} = []\n')
            self.assertIn(f"riglint.toml:6: {key} is an empty list", self.riglint(".", status=0).stdout)


class FirstRelease(LinkedTest):
    """Release 0.1 wrote these baselines, for the whole folder, the mesh alone, and the clip files alone."""

    def setUp(self):
        super().setUp()
        shutil.copytree(FROZEN, self.dir, dirs_exist_ok=True)

    def test_its_entries_keep_matching(self):
        for name in ("of_folder", "of_mesh", "of_clips"):
            for path in (".", "hero.json", "clips/Jump.json", "clips/Run.json") * 2:
                if (name, path) != ("of_clips", "hero.json"):
                    self.assertNotIn("stale", self.riglint(path, "--baseline", f"{name}.json", status=0).stdout)
                self.write("clips/Attack.json", take(1))
            (self.dir / "clips/Attack.json").unlink()

    def test_they_excuse_no_new_clip_file(self):
        # With the very same fault, only the clip files' own entries can tell which is new.
        for name, stretch in (("of_folder", 2), ("of_clips", 2), ("of_mesh", 1.9)):
            self.write("clips/Attack.json", take(stretch))
            for path in (".", "clips/Attack.json"):
                self.assertEqual(self.failing(path, "--baseline", f"{name}.json"), [("hero.json", "clips/Attack.json")])
        self.write("clips/Attack.json", take())
        self.assertIn("does not say in which of clips/Attack.json and clips/Jump.json",
                      unwrapped(self.riglint(".", "--baseline", "of_mesh.json", status=1).stdout))

    def test_writing_again_records_the_files(self):
        self.riglint(".", "--write-baseline", "of_folder.json", status=0)
        entries = read_json(self.dir / "of_folder.json")["findings"]
        self.assertEqual([(entry["file"], entry["clip"], entry["clip_file"]) for entry in entries],
                         [("hero.json", "Take", "clips/Jump.json"), ("hero.json", "Take", "clips/Run.json")])
