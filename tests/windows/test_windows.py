"""riglint.exe under Wine, against the Linux build. ci/windows.sh sets Wine up and runs these."""
import contextlib
import json
import os
import pty
import shutil
import subprocess
import termios

from harness import ROOT, SAMPLES, CliTest, validate
from rigs import raised_arm

from maya_rig import Character

EXE = os.environ["RIGLINT_EXE"]
DATA = ROOT / "tests" / "data"
FAULTY = (SAMPLES / "glb" / "hero.glb").read_bytes()
CLEAN = (SAMPLES / "glb" / "hero_fixed.glb").read_bytes()
# No code page holds all of these, and the last needs two UTF-16 units.
FOREIGN = "héros 勇者 герой 🐸"


class WindowsTest(CliTest):
    def exe(self, *args, status=None, **options):
        done = subprocess.run(["wine", EXE, *args], capture_output=True, cwd=self.dir, timeout=300, **options)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done.stdout + done.stderr)
        return done

    def exe_report(self, *args, **options):
        report = json.loads(self.exe(*args, "--format", "json", **options).stdout)
        validate(report, "report")
        return report

    def exe_paths(self, *args, **options):
        return [file["path"] for file in self.exe_report(*args, **options)["files"]]


class Paths(WindowsTest):
    def test_non_ascii_names_with_backslashes(self):
        self.write(f"{FOREIGN}/{FOREIGN}.glb", FAULTY)
        expected = [f"{FOREIGN}/{FOREIGN}.glb"]
        self.assertEqual(self.exe_paths(f".\\{FOREIGN}\\{FOREIGN}.glb", status=1), expected)
        self.assertEqual(self.exe_paths(f"{FOREIGN}\\"), expected)
        self.assertEqual(self.exe_paths(f'{FOREIGN}"'), expected)  # what becomes of a quoted final backslash
        self.assertIn(FOREIGN.encode(), self.exe(".", status=1).stdout)

    def test_a_drive_letter(self):
        path = f"Z:{self.write('hero.glb', FAULTY)}"
        self.assertEqual(self.exe_paths(path.replace("/", "\\")), [path])
        self.assertEqual(self.exe_paths(path.replace("/", "\\").replace("hero.", "h*.")), [path])

    def test_wildcards(self):
        for name in ("art/a/É1.GLB", "art/b/é2.glb", "art/b/other.glb", "art/c/other.glb"):
            self.write(name, CLEAN)
        self.write("art/b/._other.glb", "macOS leaves these")
        self.assertEqual(self.exe_paths("art\\*\\é?.glb"), ["art/a/É1.GLB", "art/b/é2.glb"])
        self.assertEqual(self.exe_paths("art/b/*.glb"), ["art/b/other.glb", "art/b/é2.glb"])
        self.assertEqual(self.exe_paths("art\\?\\other.glb"), ["art/b/other.glb", "art/c/other.glb"])
        self.write("art/notes.txt", "no folder, and no rig")
        self.assertEqual(len(self.exe_paths("art\\*\\", status=0)), 4)

    def test_a_network_path_is_refused(self):
        self.assertIn(b"needs a drive letter", self.exe("\\\\server\\share\\hero.glb", status=2).stderr)

    def test_a_wildcard_that_matches_nothing_is_an_error(self):
        done = self.exe("*.glb", status=2)
        self.assertRegex(done.stdout + done.stderr, rb"(?s)\*\.glb.*no such file")

    def test_a_clip_glob_is_not_taken_for_files(self):
        self.write("hero.glb", FAULTY)
        self.assertEqual(self.exe_report("hero.glb", "--clip", "*", status=1)["files"][0]["clips"],
                         self.exe_report("hero.glb", status=1)["files"][0]["clips"])

    def test_a_list_on_standard_input(self):
        self.write(f"art/{FOREIGN}.glb", FAULTY)
        listed = f"art\\{FOREIGN}.glb\r\n".encode()
        self.assertEqual(self.exe_paths("--files-from", "-", input=listed), [f"art/{FOREIGN}.glb"])

    def test_configuration_with_windows_line_ends(self):
        self.write(f"{FOREIGN}/wip/broken.glb", "not finished")
        self.write(f"{FOREIGN}/hero.glb", FAULTY)
        lines = ("exclude = ['wip']", "[checks.shear]", "warn = 80", "error = 85")
        self.write(f"{FOREIGN}/riglint.toml", "\r\n".join(lines))
        self.assertEqual(self.exe_paths(FOREIGN, status=0), [f"{FOREIGN}/hero.glb"])
        self.exe(f"{FOREIGN}\\hero.glb", "--no-config", status=1)


class Output(WindowsTest):
    def setUp(self):
        super().setUp()
        self.write(f"{FOREIGN}.glb", FAULTY)

    def test_an_existing_report_is_replaced(self):
        page = self.write(f"out/{FOREIGN}.html", "old")
        self.exe("*.glb", "--format", "html", "-o", f"out\\{FOREIGN}.html", status=1)
        self.assertIn(b"<!doctype html>", page.read_bytes().lower())
        self.assertEqual(list(page.parent.iterdir()), [page])

    def test_a_report_can_be_thrown_away(self):
        self.assertEqual(self.exe(".", "-o", "NUL", status=1).stderr, b"")

    def test_a_report_never_replaces_an_input(self):
        self.exe("*.glb", "-o", f"{FOREIGN}.GLB", status=2)
        self.assertEqual((self.dir / f"{FOREIGN}.glb").read_bytes(), FAULTY)

    def test_standard_output_has_the_bytes_of_linux(self):
        for kind in ("text", "concise", "markdown", "junit", "github", "gitlab"):
            with self.subTest(kind):
                self.assertEqual(self.exe(".", "--format", kind).stdout,
                                 self.riglint(".", "--format", kind).stdout.encode())

    def test_a_baseline_from_linux_holds(self):
        self.riglint(".", "--write-baseline", "known.json")
        self.exe(".", "--baseline", "known.json", status=0)
        self.exe(".", "--write-baseline", "known.json", status=0)
        self.riglint(".", "--baseline", "known.json", status=0)

    def test_shards_merge(self):
        for part in "12":
            self.exe("*.glb", "--shard", f"{part}/2", "--format", "json", "-o", f"{part}.json")
        self.assertEqual(self.exe_paths("merge", "?.json", status=1), [f"{FOREIGN}.glb"])

    def test_a_console_shows_colour_and_any_name(self):
        self.write("герой-é.glb", FAULTY)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        termios.tcsetwinsize(theirs, (50, 200))
        shown = b""
        with subprocess.Popen(["wine", EXE, "герой-é.glb"], cwd=self.dir, stdin=theirs, stdout=theirs,
                              stderr=theirs, start_new_session=True,
                              env={**os.environ, "TERM": "xterm", "NO_COLOR": ""}) as run:
            os.close(theirs)
            with contextlib.suppress(OSError):  # how a terminal says that it has closed
                while chunk := os.read(ours, 4096):
                    shown += chunk
        self.assertEqual(run.returncode, 1)
        self.assertIn("герой-é.glb".encode(), shown)
        self.assertIn(b"31merror", shown)  # red
        self.assertIn(b"give that bone its skin weights", shown)  # which a pipe's 100 columns would break


class Findings(WindowsTest):
    def assert_alike(self, windows, linux, place="files"):
        """The two C libraries round sines and powers differently, so last digits may differ."""
        if isinstance(linux, dict):
            self.assertEqual(list(windows), list(linux), place)
            for key in linux:
                self.assert_alike(windows[key], linux[key], f"{place}/{key}")
        elif isinstance(linux, list):
            self.assertEqual(len(windows), len(linux), place)
            for index, item in enumerate(linux):
                self.assert_alike(windows[index], item, f"{place}/{index}")
        elif isinstance(linux, float):
            self.assertAlmostEqual(windows, linux, delta=1e-5 * max(1, abs(linux)), msg=place)
        else:
            self.assertEqual(windows, linux, place)

    def test_every_format_agrees_with_linux_on_any_number_of_threads(self):
        for folder in (SAMPLES, DATA / "fbx", DATA / "spine"):
            shutil.copytree(folder, self.dir / folder.name)
        linux = self.report(".")["files"]
        self.assertEqual({file["path"].split("/")[0] for file in linux if file["findings"]},
                         {"sample_rigs", "fbx", "spine"})
        alone = self.exe_report(".", "-j", "1")["files"]
        self.assert_alike(alone, linux)
        for _ in range(3):
            self.assertEqual(self.exe_report(".", "-j", "8")["files"], alone)

    def test_a_rig_is_repaired_in_place_and_compared(self):
        self.write("old.glb", FAULTY)
        self.write(f"{FOREIGN}.glb", FAULTY)
        self.exe("fix", f"{FOREIGN}.glb", "--in-place", status=0)
        self.assertEqual(self.findings(f"{FOREIGN}.glb"), [])
        compared = self.exe("diff", "old.glb", f"{FOREIGN}.glb", "--format", "json", status=1)
        (file,) = json.loads(compared.stdout)["files"]
        self.assertEqual([finding["check"] for finding in file["findings"]["mended"]], ["shear"])

    def test_scenes_prefabs_and_fbx_are_probed_and_repaired(self):
        for folder in (SAMPLES / "godot", SAMPLES / "unity"):
            shutil.copytree(folder, self.dir / folder.name)
        self.write("hero.fbx", Character(inherit=1).fbx().binary())
        for path in ("godot/idle_creeps.tscn", "unity/Assets/creeps/Hero.prefab", "hero.fbx"):
            with self.subTest(path):
                self.assert_alike(json.loads(self.exe("probe", path, "--format", "json", status=0).stdout),
                                  self.json_of("probe", path))
                self.riglint(path, status=1)
                self.assertIn(b"**repaired:**", self.exe("fix", path, "--in-place", "--format", "markdown").stdout)
                self.riglint(path, status=0)

    def test_the_motion_checks_agree_with_linux(self):
        shutil.copytree(SAMPLES / "motion", self.dir / "motion")
        self.assert_alike(self.exe_report("motion", "--select", "motion")["files"],
                          self.report("motion", "--select", "motion")["files"])

    def test_other_encodings_read_as_on_linux(self):
        text = json.dumps(raised_arm()).replace("body", "Tête€")
        self.write("utf16.json", text.encode("utf-16"))
        self.write("legacy.json", text.encode("cp1252").replace(b"\x80", b"\x80\x81"))  # 0x81 is undefined there
        files = self.exe_report(".", status=1)["files"]
        self.assertEqual([file["findings"][0]["cause"] for file in files], ["Tête€\x81", "Tête€"])
        self.assert_alike(files, self.report(".")["files"])

    def test_compressed_gltf_is_refused_by_name(self):
        for codec in ("draco", "meshopt"):
            self.write("packed.glb", (DATA / "gltf" / f"hero_{codec}.glb").read_bytes())
            done = self.exe("packed.glb", status=2)
            self.assertIn(f"_{codec}_".encode(), done.stdout + done.stderr)
