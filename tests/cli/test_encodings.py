"""Files as people save them give the same result as clean ones."""
import codecs
import json
import os
import shutil
import subprocess

from harness import ROOT, CliTest
from rigs import raised_arm

import fbx_writer
from make_glb import hero_gltf, pack_glb
from make_seeds import with_buffer

NAME = "Tête€"  # the euro sign is where Windows-1252 parts from Latin-1

SAVINGS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16LE": lambda text: text.encode("utf-16-le"),
    "UTF-16BE": lambda text: text.encode("utf-16-be"),
    "UTF-16LE with a mark": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16BE with a mark": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32LE": lambda text: text.encode("utf-32-le"),
    "UTF-32LE with a mark": lambda text: codecs.BOM_UTF32_LE + text.encode("utf-32-le"),
    "UTF-32BE with a mark": lambda text: codecs.BOM_UTF32_BE + text.encode("utf-32-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines first": lambda text: ("\n" * 5000 + text.rstrip()).encode(),
}
ADDED_LINES = {"blank lines first": 5000}


def moved_down(findings, lines):
    return [{**finding, **{key: finding[key] + lines for key in ("line", "keys_line") if key in finding}}
            for finding in findings]


def text_rigs(name=NAME):
    """One of each text format, in which the node to blame has this name."""
    spine = (ROOT / "tests/data/spine/stretchy_arm.json").read_text(encoding="utf-8")
    gltf = json.dumps(json.loads(with_buffer(*hero_gltf())), indent=1)
    return {"native.json": json.dumps(raised_arm(), indent=1).replace("body", name),
            "spine.json": spine.replace("reach", name), "hero.gltf": gltf.replace("Torso", name),
            "arm.fbx": fbx_writer.arm().text().decode().replace("::Arm", f"::{name}")}


class EncodingTest(CliTest):
    def verdict(self, *args):
        found = self.findings(*args)
        self.assertTrue(found)
        return found


class Text(EncodingTest):
    def test_a_rig_reads_the_same_however_it_is_saved(self):
        for file, text in text_rigs().items():
            clean = self.verdict(self.write(file, text))
            self.assertEqual(clean[0]["cause"], NAME)
            if file.endswith(".json"):
                line = clean[0]["line"]  # where the node's object opens
                self.assertIn(NAME, "".join(text.splitlines()[line - 1:line + 1]))
            for saving, save in SAVINGS.items():
                with self.subTest(file=file, saving=saving):
                    self.write(file, save(text))
                    self.assertEqual(self.verdict("."), moved_down(clean, ADDED_LINES.get(saving, 0)))
            (self.dir / file).unlink()

    def test_so_do_the_files_beside_it(self):
        rig = json.loads(text_rigs()["native.json"])
        clips = json.dumps({"riglint": 1, "clips": rig.pop("clips")}, indent=1, ensure_ascii=False)
        self.write("rig.json", {**rig, "clip_files": ["clips.json"]})
        self.write("clips.json", clips)
        self.riglint("rig.json", "--write-baseline", "known.json")
        known = (self.dir / "known.json").read_text(encoding="utf-8")
        report = self.riglint("rig.json", "--format", "json").stdout
        config = f'# Für später\n[[allow]]\ncheck = "shear"\nnodes = ["{NAME}"]\n'
        for saving, save in SAVINGS.items():
            with self.subTest(saving=saving):
                for file, text in (("clips.json", clips), ("known.json", known), ("a.toml", config), ("run", report)):
                    self.write(file, save(text))
                self.assertEqual(self.report("rig.json", "--config", "a.toml", status=0)["summary"]["waived"], 1)
                self.riglint("rig.json", "--baseline", "known.json", status=0)
                self.assertEqual(self.riglint("merge", "run", "--format", "json").stdout, report)

    def test_binary_files_may_have_legacy_names_too(self):
        legacy = "Tôrso".encode("cp1252")
        self.write("hero.glb", pack_glb(*hero_gltf()).replace(b"Torso", legacy))
        self.write("arm.fbx", fbx_writer.arm(prefix="Torso").binary().replace(b"Torso", legacy))
        self.assertEqual({finding["cause"] for finding in self.verdict(".")}, {"Tôrso", "TôrsoArm"})

    def test_a_guessed_encoding_is_told(self):
        self.write("rig.json", text_rigs()["native.json"].encode("cp1252"))
        self.assertIn("read as Windows-1252", self.riglint("rig.json").stdout)

    def test_names_in_another_code_page_stay_apart(self):
        self.write("rig.json", text_rigs("胴")["native.json"].replace("arm", "腕").encode("shift_jis"))
        [finding] = self.verdict("rig.json")
        self.assertNotEqual(finding["cause"], finding["node"])

    def test_an_encoding_that_breaks_the_syntax_is_named(self):
        # In Shift JIS, this character ends with a backslash.
        self.write("rig.json", text_rigs("表")["native.json"].encode("shift_jis"))
        self.assertIn("not UTF-8", self.riglint(".", status=2).stderr)

    def test_comments_and_trailing_commas(self):
        text = text_rigs()["native.json"]
        clean = self.verdict(self.write("rig.json", text))
        self.write("rig.json", "// An arm\n" + text.replace("\n ]", ", /* more to come */\n ]") + " // the end")
        self.assertEqual(self.verdict("."), moved_down(clean, 1))


class Surroundings(EncodingTest):
    def test_upper_case_extensions(self):
        for file, text in text_rigs().items():
            self.write(file.upper(), text)
        self.write("TORN.GLB", b"torn")
        summary = self.report(".", status=2)["summary"]
        self.assertEqual((summary["errors"], summary["unreadable"]), (4, 1))

    def test_paths_in_any_script_and_in_none(self):
        for path in ("キャラ/héros 🦴.json", os.fsdecode(b"caf\xe9/\xff.json")):
            self.write(path, raised_arm())
            self.assertEqual(len(self.findings(path)), 1)
            self.riglint(path, "--format", "json", "-o", path + ".out", status=1)
            self.assertEqual(json.loads((self.dir / (path + ".out")).read_bytes())["summary"]["errors"], 1)
        self.assertEqual(self.linted("."), ["caf�/�.json", "キャラ/héros 🦴.json"])

    def test_any_locale(self):
        environment = {**os.environ, "LOCPATH": str(self.dir / ".locales")}
        (self.dir / ".locales").mkdir()
        if shutil.which("localedef"):
            subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", self.dir / ".locales" / "tr_TR"],
                           capture_output=True)
        point = subprocess.run(["locale", "decimal_point"], env={**environment, "LC_ALL": "tr_TR"}, capture_output=True)
        if point.stdout != b",\n":
            self.skipTest("no locale with a decimal comma can be made; install the package `locales`")
        for file, text in text_rigs().items():
            self.write(file, text)
        self.write("riglint.toml", "[checks.shear]\nerror = 7.5\n")
        # Turkish also has a lower case of its own for I.
        outputs = {self.riglint(".", "--fps", "12.5", "--report", "json=-", env={**environment, "LC_ALL": name},
                                status=1).stdout for name in ("C", "tr_TR", "no_SUCH.locale")}
        self.assertEqual(len(outputs), 1)
