"""`riglint diff --against`, and `riglint diff` as a git difftool."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import RIGLINT, ROOT
from repository import GIT_ENVIRONMENT, RepositoryTest, arm, squashed_further

from make_glb import hero_glb, hero_gltf


class GitDiffTest(RepositoryTest):
    def write_gltf(self):
        """Returns the bytes of a changed buffer."""
        document, data = hero_gltf()
        document["buffers"][0]["uri"] = "hero.bin"
        self.write("art/hero.gltf", document)
        self.write("art/hero.bin", data)
        return squashed_further(document, data)


class Against(GitDiffTest):
    def files(self, *args, ref="HEAD", **options):
        return self.json_of("diff", "--against", ref, *args, schema="diff", **options)["files"]

    def changes(self, *args, **options):
        return [(file["old"], file["new"], file["status"]) for file in self.files(*args, **options)]

    def test_every_kind_of_change(self):
        for name in ("edited", "gone", "moved", "saved", "touched", "vendor/gone", ".hidden/gone"):
            self.write(f"art/{name}.json", arm(clips=[name]))
        self.write("art/notes.json", {"no": "rig"})
        self.write("art/skin.png", b"\x89PNG")
        self.write("riglint.toml", 'exclude = ["vendor"]\n')
        self.write(".gitignore", "ignored.json\n")
        self.commit()
        self.assertEqual(self.riglint("diff", "--against", "HEAD", status=0).stdout, "No rig changed.\n")
        self.write("art/edited.json", arm(3, clips=["edited"]))
        self.write("art/saved.json", json.dumps(arm(clips=["saved"])))
        (self.dir / "art/moved.json").rename(self.dir / "art/竜.json")
        os.utime(self.dir / "art/touched.json", (1, 1))
        for name in ("gone.json", "vendor/gone.json", ".hidden/gone.json", "notes.json", "skin.png"):
            (self.dir / "art" / name).unlink()
        self.write("art/added.glb", hero_glb())
        self.write("ignored.json", arm())
        before = self.snapshot()
        self.assertEqual(self.changes(cwd=self.dir / "art", status=1), [
            (None, "added.glb", "added"), ("HEAD:edited.json", "edited.json", "changed"),
            ("HEAD:gone.json", None, "removed"), ("HEAD:saved.json", "saved.json", "same"),
            ("HEAD:moved.json", "竜.json", "same")])
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(len(self.files(".", "art", "art/gone.json")), 5)
        self.assertEqual(len(self.files("art/竜.json", "art/touched.json", status=0)), 1)
        self.assertEqual(self.changes("ignored.json"), [(None, "ignored.json", "added")])
        self.assertEqual([f["check"] for f in self.files("art/edited.json")[0]["findings"]["worse"]][:1], ["shear"])
        for name in ("text", "html", "github"):
            self.assertIn("gone.json", self.riglint("diff", "--against", "HEAD", "--format", name, status=1).stdout)

    def test_a_change_in_a_buffer_alone_and_then_a_deleted_folder(self):
        changed = self.write_gltf()
        self.commit()
        self.write("art/hero.bin", changed)
        self.assertEqual(self.changes(status=1), [("HEAD:art/hero.gltf", "art/hero.gltf", "changed")])
        shutil.rmtree(self.dir / "art")
        self.assertEqual(self.changes("art", status=1), [("HEAD:art/hero.gltf", None, "removed")])

    def test_changes_in_clip_files_alone(self):
        self.write("riglint.toml", '[[rig]]\nfiles = ["a.json"]\nclips_from = ["moves/*.json"]\n')
        self.write("a.json", arm(clips=[]))
        for name in ("edited", "gone", "moved"):
            self.write(f"moves/{name}.json", {"riglint": 1, "clips": arm(clips=[name])["clips"]})
        self.commit()
        self.write("moves/edited.json", {"riglint": 1, "clips": arm(3, clips=["edited"])["clips"]})
        self.write("moves/added.json", {"riglint": 1, "clips": arm(4, clips=["added"])["clips"]})
        (self.dir / "moves/gone.json").unlink()
        self.git("mv", "moves/moved.json", "moves/there.json")
        [file] = self.files(status=1)
        self.assertEqual({clip["name"]: clip["status"] for clip in file["clips"]},
                         {"edited": "changed", "added": "added", "gone": "removed", "moved": "same"})

    def test_a_missing_object_stops_no_other_rig(self):
        self.write("b.json", arm())
        self.commit_in_lfs("skin.png", b"\x89PNG").unlink()
        (self.dir / "skin.png").rename(self.dir / "kept.png")
        stored = self.commit_in_lfs("a.glb", hero_glb())
        (self.dir / "kept.png").unlink()
        self.write("a.glb", hero_glb(fixed=True))
        self.write("b.json", arm(3))
        self.assertEqual([file["status"] for file in self.files(status=1)], ["changed", "changed"])
        stored.unlink()
        first, second = self.files(status=2)
        self.assertEqual((first["error"]["code"], second["status"]), ("lfs-pointer", "changed"))
        self.assertIn("git lfs fetch origin", first["error"]["message"])

    def test_a_submodule(self):
        self.add_submodule("art", {f"{name}.json": arm(clips=[name]) for name in "abc"})
        self.commit()
        self.write("art/a.json", arm(3, clips=["a"]))
        (self.dir / "art/b.json").unlink()
        self.assertEqual(self.changes(), [("HEAD:art/a.json", "art/a.json", "changed"),
                                          ("HEAD:art/b.json", None, "removed")])
        self.git("submodule", "deinit", "--force", "art")
        self.assertEqual(self.changes(status=0), [])

    def test_a_rig_that_was_replaced_by_another(self):
        self.write("a.json", arm())
        self.commit()
        self.write("a.json", hero_glb())
        self.assertEqual(self.changes(status=1), [("HEAD:a.json", "a.json", "unrelated")])

    def test_bad_usage(self):
        self.commit()
        for args, words in [(["mian"], 'did you mean "main"?'), (["HEAD", "typo.glb"], "typo.glb: no such file"),
                            (["HEAD", "--as", "a.glb"], "excludes")]:
            self.assertIn(words, self.riglint("diff", "--against", *args, status=2).stderr)


class Difftool(GitDiffTest):
    def shell(self, command, cwd=None):
        path = f"{Path(RIGLINT).parent}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(command, shell=True, cwd=cwd or self.dir, env={**GIT_ENVIRONMENT, "PATH": path},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8").stdout

    def setUp(self):
        super().setUp()
        for command in re.findall("^git config .*", (ROOT / "docs" / "diff.md").read_text(encoding="utf-8"), re.M):
            self.assertEqual(self.shell(command), "")

    def test_changed_added_and_deleted_files(self):
        self.write("art/héro one.glb", hero_glb())
        self.write("art/gone.json", arm())
        self.commit()
        self.write("art/héro one.glb", hero_glb(fixed=True))
        (self.dir / "art/gone.json").unlink()
        self.write("art/added.json", json.dumps(arm(3, clips=["hop"])))
        self.commit()
        for revisions in ("HEAD~1", "HEAD~1 HEAD"):
            shown = self.shell(f"git difftool -y -t riglint {revisions}", cwd=self.dir / "art")
            for words in ("art/added.json, added", "art/gone.json (old), removed", "→ art/héro one.glb", "mended"):
                self.assertIn(words, shown)

    def test_a_rig_in_several_files_is_sent_to_against(self):
        changed = self.write_gltf()
        self.commit()
        self.write("art/hero.bin", changed)
        self.write("art/hero.gltf", (self.dir / "art/hero.gltf").read_text() + "\n")
        self.assertEqual(self.shell("git difftool -y -t riglint HEAD").count("use `riglint diff --against REF`"), 2)
        self.assertIn("changed  Land", self.shell("riglint diff --against HEAD art/hero.gltf"))
