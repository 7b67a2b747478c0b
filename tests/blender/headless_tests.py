"""Runs riglint-blend on the scenes that addon_tests.py saved."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

BUILD, SCRATCH = Path(os.environ["RIGLINT_BUILD"]), Path(os.environ["RIGLINT_SCRATCH"])


def lint(*words, cwd=SCRATCH):
    return subprocess.run([BUILD / "riglint-blend", *words], cwd=cwd, capture_output=True, encoding="utf-8")


def git(repository, *commands):
    for words in commands:
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words.split()],
                       cwd=repository, check=True, capture_output=True)


class HeadlessTest(unittest.TestCase):
    def test_reports_name_the_blend_and_fingerprints_ignore_the_working_folder(self):
        repository = SCRATCH / "repository"
        for folder in (".git", "my art"):
            (repository / folder).mkdir(parents=True)
        blend = Path(shutil.copy(SCRATCH / "faulty.blend", repository / "my art/héro.blend"))
        done = lint("my art/héro.blend", "--format", "json", "--report", "text=report.txt", cwd=repository)
        self.assertEqual(done.returncode, 1, done.stderr)
        (file,) = json.loads(done.stdout)["files"]
        self.assertEqual((file["path"], file["repository_path"]), ("my art/héro.blend",) * 2)
        text = (repository / "report.txt").read_text()
        self.assertEqual(text.count("-->"), 1)
        self.assertRegex(text, r"more faults? from Torso\s+- \w+\[(shear|viewport-difference)\]")

        done = lint(blend, "--format=json", "-o", "../report.txt", "--fail-on", "never", cwd=blend.parent)
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertEqual(json.loads((repository / "report.txt").read_text())["files"][0]["findings"],
                         file["findings"])
        self.assertEqual(blend.read_bytes(), (SCRATCH / "faulty.blend").read_bytes())
        self.assertEqual(list(blend.parent.iterdir()), [blend])

    def test_a_viewport_difference_has_limits_and_can_be_ignored(self):
        config = SCRATCH / "lenient.toml"
        config.write_text('ignore = ["shear"]\n[checks.viewport-difference]\nerror = 0.9\n')
        flags = ["faulty.blend", "--export", "fbx", "--config", config, "--format", "json"]
        done = lint(*flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        (finding,) = json.loads(done.stdout)["files"][0]["findings"]
        self.assertEqual((finding["check"], finding["kind"], finding["clip"], finding["severity"]),
                         ("viewport-difference", "inherit-scale", "Hero|Land", "warning"))
        self.assertGreater(finding["displacement"], 0.01)
        done = lint(*flags, "--ignore", "viewport-difference", "--fail-on", "warning")
        self.assertEqual((done.returncode, json.loads(done.stdout)["files"][0]["findings"]), (0, []))

    def test_no_output_replaces_a_scene_or_other_work(self):
        kept = Path(shutil.copy(SCRATCH / "faulty.blend", SCRATCH / "kept.blend"))
        for link in ("link.glb", "link.json"):
            (SCRATCH / link).symlink_to(kept)
        (SCRATCH / "rig.json").write_text('{"riglint": 1}')
        for flags in (("--export-repaired", "link.glb"), ("--report", "json=link.json"),
                      ("--report", "json=rig.json"), ("-o", "link.json")):
            self.assertEqual(lint("faulty.blend", *flags).returncode, 2, flags)
        self.assertEqual(kept.read_bytes(), (SCRATCH / "faulty.blend").read_bytes())
        self.assertEqual((SCRATCH / "rig.json").read_text(), '{"riglint": 1}')
        for _ in range(2):
            self.assertEqual(lint("faulty.blend", "--report", "json=again.json").returncode, 1)

    def test_the_page_draws_the_viewport_over_one_collection(self):
        done = lint("collection.blend", "--collection", "Cast", "--format", "html")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("In the viewport", done.stdout)
        self.assertIn('"second":', done.stdout)
        self.assertNotIn("Jelly", done.stdout)

    def test_a_folder_gives_one_report_of_what_changed_or_links_what_did(self):
        repository = SCRATCH / "library"
        (repository / "old").mkdir(parents=True)
        (repository / "riglint.toml").write_text('exclude = ["old"]\n')
        for source, name in (("sound", "cast"), ("sound", "prop"), ("shot", "shot"), ("faulty", "old/hero")):
            shutil.copy(SCRATCH / f"{source}.blend", repository / f"{name}.blend")
        git(repository, "init", "add .", "commit -m art")
        self.assertEqual(lint("--changed", "HEAD", cwd=repository).returncode, 0)
        shutil.copy(SCRATCH / "faulty.blend", repository / "cast.blend")
        shutil.copy(SCRATCH / "faulty.blend", repository / "old/new.blend")
        (repository / "empty.blend").write_bytes(b"")
        done = lint("--format", "json", ".", "--changed", "HEAD", cwd=repository)
        self.assertEqual(done.returncode, 2)
        self.assertEqual({file["path"]: bool(file["error"]) for file in json.loads(done.stdout)["files"]},
                         {"cast.blend": False, "empty.blend": True, "shot.blend": False})

    def test_a_changed_scene_outside_a_sparse_checkout_is_named(self):
        repository = SCRATCH / "sparse"
        (repository / "art").mkdir(parents=True)
        for scene, steps in (("sound", ["init"]), ("faulty", [])):
            shutil.copy(SCRATCH / f"{scene}.blend", repository / "art/hero.blend")
            git(repository, *steps, "add .", "commit -m art")
        git(repository, "sparse-checkout set code")
        done = lint("--changed", "HEAD~1", cwd=repository)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, "art/hero.blend: .*outside the sparse checkout")

    def test_a_repaired_export_is_an_fbx_by_its_name_and_may_lose_its_skew(self):
        flags = ["skewed.blend", "--export-repaired", "skewed.fbx"]
        self.assertEqual(lint(*flags).returncode, 1)
        done = lint(*flags, "--remove-skew")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(subprocess.run([BUILD / "riglint", SCRATCH / "skewed.fbx"], capture_output=True).returncode, 0)

    def test_skew_goes_about_each_bones_length_whichever_axis_the_export_gives_that(self):
        options = ("add_leaf_bones=False", "primary_bone_axis=X", "secondary_bone_axis=Y")
        said = [lint("skewed.blend", "--export-repaired", "axes.fbx", "--remove-skew", *flags).stderr
                for flags in ([], [f"--export-option={option}" for option in options])]
        self.assertIn("without the skew", said[0])
        self.assertEqual(said[1], said[0])

    def test_a_clip_that_is_left_out_gets_no_viewport_warning(self):
        done = lint("two_clips.blend", "--clip", "Nod", "--fail-on", "warning")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_an_action_that_the_exporter_drops_is_named(self):
        self.assertIn("so they were not linted: Land.", " ".join(lint("loose_action.blend").stdout.split()))

    def test_a_sound_scene_passes_and_its_scripts_do_not_run(self):
        done = lint("scripted.blend", "--fail-on", "warning")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("drivers that need Python were not evaluated", " ".join(done.stdout.split()))
        self.assertFalse((SCRATCH / "script-ran").exists())

    def test_what_cannot_be_linted_exits_with_2(self):
        (SCRATCH / "cut.blend").write_bytes((SCRATCH / "sound.blend").read_bytes()[:3000])
        for words, message in [
                (["absent.blend"], "no such file"),
                (["cut.blend"], "cannot open it"),
                (["sound.blend", "--scene", "Other"], 'no scene "Other"'),
                (["sound.blend", "--export-option", "nope=1"], 'no option "nope"'),
                (["sound.blend", "--no-such-flag"], "--no-such-flag"),
                (["sound.blend", "-o", "sound.blend"], "neither a report"),
                (["sound.blend", "--export-repaired", "sound.blend"], "must end in .glb"),
                (["sound.blend", "--export", "fbx", "--export-repaired", "out.glb"], "must end in .fbx"),
                (["sound.blend", "--remove-skew"], "goes with --export-repaired"),
                (["sound.blend", "faulty.blend", "--export-repaired", "out.glb"], "takes one scene"),
                (["sound.blend", "--riglint", "absent"], "not a program"),
                (["sound.blend", "--blender", shutil.which("true")], "before it had exported"),
                (["sound.blend", "--riglint", shutil.which("true")], "no report")]:
            with self.subTest(words):
                done = lint(*words)
                self.assertEqual(done.returncode, 2)
                self.assertIn(message, done.stderr)


unittest.main()
