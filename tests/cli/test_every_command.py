"""Every command runs with every format and flag that its --help lists, so a new one cannot go untried."""
import json
import re
import shutil
from xml.etree import ElementTree

from harness import ROOT, SAMPLES, page_data, validate
from repository import GIT_ENVIRONMENT, RepositoryTest

# A faulty rig of each format, and its next version, which may be the same.
RIGS = {"arm.json": (SAMPLES / "raised_arm.json", SAMPLES / "raised_arm_fixed.json"),
        "hero.glb": (SAMPLES / "glb/hero.glb", SAMPLES / "glb/hero_fixed.glb"),
        "arm.fbx": (ROOT / "tests/data/fbx/arm_7500_binary.fbx",) * 2,
        "spine.json": (ROOT / "tests/data/spine/stretchy_arm.json",) * 2}
SCHEMAS = {"check": "report", "merge": "report", "diff": "diff", "fix": "fix", "sample": "pose", "probe": "probe"}
CLIP = "#0"
# The words for each flag that takes any, unless --help lists its choices.
VALUES = {"--report": ["json=also.json"], "--output": ["out"], "--clip": [CLIP], "--select": ["all"],
          "--extend-select": ["advice"], "--ignore": ["area-drift"], "--clips-from": ["arm.json"],
          "--skin": ["default"], "--fps": ["12"], "--engine": ["godot"], "--config": ["other.toml"],
          "--as": ["art/arm.json"], "--baseline": ["known.json"], "--baseline-ref": ["HEAD"],
          "--write-baseline": ["new.json"], "--changed": ["HEAD"], "--files-from": ["list.txt"], "--shard": ["1/1"],
          "--squash": ["#0=0.99"], "--amount": ["0.8"],
          "--jobs": ["2"], "--against": ["HEAD"], "--tolerance": ["0.001"], "--cause": ["*"],
          "--time": ["0.1", "--clip", CLIP], "--frame": ["1", "--clip", CLIP]}
# With these, a faulty rig passes.
EXCUSES = {"--baseline", "--baseline-ref", "--write-baseline", "--changed", "--against"}


class EveryCommand(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.put_rigs()
        (self.dir / "reports").mkdir()
        self.write("other.toml", "")
        self.write("list.txt", "arm.json\n")
        self.write("torn.glb", RIGS["hero.glb"][0].read_bytes()[:99])
        self.riglint(*RIGS, "--write-baseline", "known.json", status=0)
        for rig in RIGS:
            self.riglint(rig, "--format", "json", "--curves", "-o", f"reports/{rig}.json", status=1)
        self.git("add", "--", "clips", *RIGS)
        self.git("commit", "-m", "Add the rigs")
        listed = re.search(r"(?ims)^subcommands:\n(.*?)^$", self.riglint("--help", status=0).stdout)[1]
        self.helps = {name: self.riglint(name, "--help", status=0).stdout
                      for name in re.findall(r"(?m)^  (\w[\w-]*)", listed)}
        self.assertLessEqual(SCHEMAS.keys(), self.helps.keys())

    def put_rigs(self):
        for folder in ("clips", "new/clips"):
            shutil.copytree(SAMPLES / "clips", self.dir / folder, dirs_exist_ok=True)
        for name, (faulty, other) in RIGS.items():
            shutil.copyfile(faulty, self.dir / name)
            shutil.copyfile(other, self.dir / "new" / other.name)

    def formats(self, command):
        listed = re.search(r"--format (\S+)", self.helps[command])
        return re.findall(r"\w+", listed[1]) if listed else [None]

    def flags(self, command):
        """Each flag with its words, once for each choice that it has."""
        pattern = r"(?m)^ {2,10}(?:-\w, *)?(--[\w-]+)(?: (?!Excludes|Needs)(\S+))?"
        for flag, value in re.findall(pattern, self.helps[command]):
            if flag in ("--help", "--format"):
                continue
            if "|" in value:
                yield from ([flag, choice] for choice in value.split("|"))
            else:
                self.assertTrue(not value or flag in VALUES, f"give {flag} a value in VALUES")
                yield [flag, *VALUES[flag]] if value else [flag]

    def usual(self, command, rig, flags=()):
        """A command's other arguments for a faulty rig, and its exit status."""
        status = 0 if EXCUSES.intersection(flags) or flags == ["--fail-on", "never"] else 1
        if command == "diff":
            # With borrowed clips, the versions may or may not play alike.
            status = None if "--clips-from" in flags else 0 if RIGS[rig][0] == RIGS[rig][1] else status
            return [rig] if "--against" in flags else [rig, f"new/{RIGS[rig][1].name}"], status
        if command == "fix":
            goes_somewhere = {"--output", "--in-place", "--dry-run"}.intersection(flags)
            # Which of its findings are repaired is for the tests of fix to say.
            return [rig] if goes_somewhere else [rig, "--dry-run"], None if status else 0
        return {"check": ([rig], status), "merge": ([f"reports/{rig}.json"], status), "sample": ([rig], 0),
                "inspect": ([rig], 0), "probe": ([rig], 0), "explain": (["shear"], 0), "init": ([rig], 0)}[command]

    def run_well(self, command, args, form, status):
        """`status` is None where 0 and 1 will both do."""
        args = [*args, "--format", form] if form else args
        with self.subTest(" ".join([command, *args])):
            done = self.riglint(command, *args, status=status, env=GIT_ENVIRONMENT)
            self.assertEqual(done.returncode == 2, status == 2, done.stderr)
            is_redirected = "--output" in args and command != "fix"
            text = (self.dir / "out").read_text(encoding="utf-8") if is_redirected else done.stdout
            if status == 2:
                self.assertIn("torn.glb", done.stderr + text)
            if text or status != 2:
                self.assert_well_formed(command, "json" if command == "sample" else form, text, done.stderr)
        for made in ("riglint.toml", "out", "out.json"):
            (self.dir / made).unlink(missing_ok=True)
        self.put_rigs()

    def assert_well_formed(self, command, form, text, diagnostics):
        if form == "json":
            validate(json.loads(text), SCHEMAS[command])
        elif form == "html":
            self.assertTrue(page_data(text))
        elif form == "sarif":
            self.assertEqual(json.loads(text)["version"], "2.1.0")
        elif form == "gitlab":
            self.assertIsInstance(json.loads(text), list)
        elif form == "junit":
            self.assertEqual(ElementTree.fromstring(text).tag, "testsuites")
        else:
            self.assertRegex(text + diagnostics, r"\w")

    def test_each_format_on_each_kind_of_rig(self):
        for command, text in self.helps.items():
            for form in self.formats(command):
                for rig in RIGS:
                    args, status = self.usual(command, rig)
                    self.run_well(command, args + ["--verbose"] * ("--verbose" in text), form, status)

    def test_each_format_where_there_is_nothing_to_say(self):
        sound = "new/raised_arm_fixed.json"
        for command, args in (("check", [sound]), ("diff", [sound, sound]), ("fix", [sound, "--dry-run"])):
            for form in self.formats(command):
                for more in ([], ["--verbose"]):
                    self.run_well(command, args + more, form, 0)

    def test_each_format_on_a_broken_file(self):
        for command in ("check", "diff", "fix", "merge", "sample", "inspect", "probe"):
            for form in self.formats(command):
                args = self.usual(command, "hero.glb")[0]
                self.run_well(command, ["torn.glb", *args[1:]], form, 2)

    def test_each_flag(self):
        """A switch goes with every format. A flag with a value takes the formats in turn."""
        for command in self.helps:
            forms = self.formats(command)
            for turn, flags in enumerate(self.flags(command)):
                if command == "fix" and flags[0] == "--output":
                    flags = ["--output", "out.json"]
                args, status = self.usual(command, "spine.json" if "--skin" in flags else "arm.json", flags)
                for form in forms if len(flags) == 1 else [forms[turn % len(forms)]]:
                    self.run_well(command, args + flags, form, status)
