"""What was not checked never passes in silence."""
import json
import struct

from harness import ROOT, CliTest, read_json
from repository import RepositoryTest, arm
from rigs import raised_arm
from test_clips_from import gltf_arm

import fbx_writer
from make_glb import hero_glb, hero_gltf, pack_glb

SPINE = read_json(ROOT / "tests" / "data" / "spine" / "stretchy_arm.json")
JSON_RIGS = {"native": raised_arm(), "spine": SPINE, "gltf": gltf_arm()}
SOUND = arm(1)


def conflicts(text):
    """The whole file in conflict, with either side empty; one line, by git and by Perforce; a forgotten marker."""
    first, second, third, rest = text.split("\n", 3)
    return [f"<<<<<<< HEAD\n{text}\n=======\n{text}\n>>>>>>> other\n",
            f"<<<<<<< HEAD\r\n=======\r\n{text}\r\n>>>>>>> other\r\n",
            f"{first}\n{second}\n<<<<<<< HEAD\n{third}\n||||||| base\n=======\n{third}\n>>>>>>> other\n{rest}",
            f"{first}\n{second}\n>>>> ORIGINAL //a#1\n==== THEIRS //a#2\n==== YOURS //a\n{third}\n<<<<\n{rest}",
            f"{text}\n>>>>>>> other\n"]


class DamagedText(CliTest):
    def setUp(self):
        super().setUp()
        self.write("sound.json", SOUND)

    def test_a_merge_conflict_is_named_in_any_text_file(self):
        texts = [("a.json", json.dumps(each, indent=1)) for each in JSON_RIGS.values()]
        texts += [("a.gltf", json.dumps(gltf_arm(), indent=1)), ("a.fbx", fbx_writer.arm().text().decode()),
                  ("riglint.toml", "loops = []\nignore = []\nfps = 30\n"),
                  ("known.json", '{\n"riglint_baseline": 1,\n"findings": []\n}')]
        for name, text in texts:
            for i, conflict in enumerate(conflicts(text)):
                with self.subTest(name=name, form=i):
                    path = self.write(name, conflict)
                    done = self.riglint(".", *["--baseline", name] * (name == "known.json"))
                    path.unlink()
                    self.assertEqual(done.returncode, 2)
                    self.assertRegex(done.stderr, rf"{name}: line \d+: an unresolved merge conflict")

    def test_a_rig_with_sorted_keys_that_was_cut_is_an_error(self):
        for name, key in (("native", '"riglint"'), ("spine", '"skeleton"'), ("gltf", '"asset"')):
            text = json.dumps(JSON_RIGS[name], sort_keys=True)
            for end in (text.index(key), text.index(key) // 2):
                with self.subTest(name=name, end=end):
                    self.write("cut.json", text[:end])
                    self.assertIn("cut.json: line 1", self.riglint(".", status=2).stderr)

    def test_a_rig_after_stray_text_is_an_error(self):
        self.write("a.json", f"```json\n{json.dumps(raised_arm())}\n```\n")
        self.assertIn("a.json: line 1, column 1", self.riglint(".", status=2).stderr)

    def test_other_broken_json_is_passed_over(self):
        for i, text in enumerate(["", '{"name": "game", "bones": ', '{"animations": {"walk": {"frames": [1, ',
                                  *conflicts('{\n"name": "game",\n"version": 1\n}')]):
            self.write(f"{i}.json", text)
        self.assertIn("1 file", self.riglint(".", status=0).stdout)

    def test_a_large_json_file_is_told_by_its_top_keys(self):
        padding = [0] * 200_000
        self.write("map.json", json.dumps({"layers": [{"skeleton": {"spine": "4.2.1"}, "data": padding}]}))
        self.write("late.json", '/* "{ */' + json.dumps({"pad": padding, **SPINE}))
        self.assertEqual(self.linted("."), ["late.json", "sound.json"])

    def test_a_rig_that_the_baseline_knew_may_not_become_empty(self):
        self.write("a.json", arm())
        self.riglint(".", "--write-baseline", "known.json", status=0)
        self.write("a.json", "")
        for flag in ("--baseline", "--write-baseline"):
            self.assertIn("a.json: it was a rig", self.riglint(".", flag, "known.json", status=2).stderr)
            self.assertIn("a.json", (self.dir / "known.json").read_text())


class DamagedBuffers(CliTest):
    def test_a_glb_whose_tail_is_zeros(self):
        document, data = hero_gltf()
        for view in document["bufferViews"]:
            with self.subTest(zeros_from=view["byteOffset"]):
                self.write("a.glb", pack_glb(document, data[:view["byteOffset"]].ljust(len(data), b"\0")))
                self.assertIn("damaged", self.riglint("a.glb", status=2).stderr)

    def test_scale_keys_that_are_mostly_zeros_get_a_note(self):
        document, data = hero_gltf()
        document["accessors"][-1]["min"] = [0, 0, 0]
        lost = 12 * (document["accessors"][-1]["count"] - 1)
        self.write("a.glb", pack_glb(document, data[:-lost] + bytes(lost)))
        self.assertIn("ends in zeros, which were read as scale keys", self.riglint("a.glb").stdout)
        for sound in (data + bytes(100), data[:-12] + bytes(12)):  # padded; vanishing at the end
            self.assertNotIn("zeros", self.riglint(self.write("a.glb", pack_glb(document, sound))).stdout)

    def test_a_rotation_of_zeros(self):
        document = gltf_arm()
        document["nodes"][1]["rotation"] = [0, 0, 0, 0]
        self.assertIn("the rotation of Hand is all zeros", self.riglint(self.write("a.gltf", document)).stdout)
        keys = next(accessor for accessor in document["accessors"] if accessor["type"] == "VEC4")
        del keys["bufferView"], keys["byteOffset"]
        self.assertIn("rotation key 0 is all zeros", self.riglint(self.write("a.gltf", document), status=2).stderr)

    def test_a_glb_may_count_an_empty_chunk_that_it_lacks(self):
        glb = pack_glb({"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"byteLength": 0}]}, b"")
        self.assertEqual(struct.unpack_from("<I", glb, 8), (len(glb),))
        self.riglint(self.write("a.glb", glb[:-8]), status=0)
        for cut in (glb[:-12], glb[:-4], hero_glb()[:-8]):
            self.assertIn("truncated", self.riglint(self.write("a.glb", cut), status=2).stderr)


class UnreadFormats(CliTest):
    def setUp(self):
        super().setUp()
        for name, content in {"sound.json": SOUND, "a.blend": "BLENDER", "b.BLEND": "", "a.blend1": "",
                              "a.anim": "%YAML", "a.skel.bytes": b"\0", "still.tres": '[gd_resource type="Theme"]',
                              "hop.tres": '[gd_resource type="Animation"]\n[resource]', "wip/c.blend": "",
                              "riglint.toml": 'exclude = ["wip"]'}.items():
            self.write(name, content)

    def test_they_are_counted_by_kind_with_advice(self):
        self.assertEqual(self.report(".", status=0)["summary"]["unread"],
                         {".anim": 1, ".blend": 2, ".skel": 1, ".tres": 1})
        self.assertIn("no findings. Not checked: 1 .anim file, 2 .blend files,", self.riglint(".").stdout)
        for form in ("text", "html", "sarif", "junit", "github", "gitlab"):
            self.assertIn("in Spine, choose Export", self.riglint(".", "--format", form).stdout, form)

    def test_shards_count_them_once(self):
        for i in (1, 2):
            self.riglint(".", "--shard", f"{i}/2", "--format", "json", "-o", f".{i}.json", status=0)
        merged = self.riglint("merge", ".1.json", ".2.json", "--format", "json").stdout
        self.assertEqual(json.loads(merged), self.report("."))


class InGit(RepositoryTest):
    def test_a_rig_may_not_become_empty(self):
        self.write("sound.json", SOUND)
        self.write("a.json", SPINE)
        self.write("data.json", {"level": 1})
        base = self.commit()
        self.write("data.json", "")
        self.riglint(".", status=1)  # for the fault in a.json, and not for the empty file, which never was a rig
        for content in ("", "\n", b"\0" * 600, '{"anim', "{}"):
            self.write("a.json", content)
            for args in (["."], ["--skip-non-rigs", "a.json"], ["fix", ".", "--dry-run"]):
                self.assertRegex(self.riglint(*args, status=2).stderr, "^riglint: a.json: it was a rig at HEAD.*\n$")
        self.commit()
        for flag in ("--changed", "--baseline-ref"):
            self.assertIn("a.json: it was a rig", self.riglint(flag, base, status=2).stderr)

    def bump_a_submodule(self):
        """Leaves a branch whose one change is a fault in the submodule."""
        self.write("sound.json", SOUND)
        self.add_submodule("my art", {"a.json": SOUND})
        self.commit()
        self.git("checkout", "-b", "bump")
        self.write("my art/a.json", arm())
        self.commit(cwd=self.dir / "my art")
        self.commit()

    def test_a_named_submodule_is_compared_by_the_branch_that_holds_it(self):
        self.bump_a_submodule()
        for path in ("my art", "my art/a.json"):
            for flags in (["--changed", "main"], ["--baseline-ref", "main"]):
                self.riglint(path, *flags, status=1)
            self.riglint("diff", "--against", "main", path, status=1)
        self.assertIn("0 files", self.riglint("--changed", "main", cwd=self.dir / "my art", status=0).stdout)

    def test_a_changed_submodule_must_be_checked_out(self):
        self.bump_a_submodule()
        self.git("checkout", "HEAD~", cwd=self.dir / "my art")
        self.assertIn("git submodule update", self.riglint("--changed", "main", status=2).stderr)
        self.git("submodule", "deinit", "--force", "my art")
        for args in (["--changed", "main"], ["my art", "--changed", "main"], ["my art/a.json", "--changed", "main"],
                     ["--skip-non-rigs", "my art"], ["diff", "--against", "main"]):
            self.assertIn("the submodule my art is not checked out", self.riglint(*args, status=2).stderr)
        self.assertIn("not checked out", self.riglint(".", status=0).stdout)
        self.riglint("--changed", "HEAD", status=0)
        self.write("riglint.toml", 'exclude = ["my art"]')
        self.riglint("--changed", "main", status=0)
