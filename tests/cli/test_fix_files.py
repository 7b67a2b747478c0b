"""Nothing is lost: `riglint fix` replaces only what it was told to, whole, and its output finds its files."""
import json
import os
import signal
import stat

from fixing import FixTest
from harness import SAMPLES
from rigs import floating_ball
from test_interruptions import InterruptionTest, disk_full_after

from make_glb import hero_gltf, pack_glb

HERO = (SAMPLES / "glb" / "hero.glb").read_bytes()
FOOT = [{"node": "ball", "offset": [0, -0.5]}]


def hero_with_image(folder=""):
    """The document and the buffer of HERO, with an image in this folder's maps."""
    document, buffer = hero_gltf()
    return {**document, "images": [{"uri": f"{folder}maps/skin%20tone.png"}]}, buffer


def write_rig_with_two_clip_files(test, padding=0):
    """Both need repair."""
    ball = floating_ball(contacts=FOOT)
    test.write("rig.json", {**ball, "clips": [], "clip_files": ["a.json", "b.json"]})
    for name, description in (("a", ""), ("b", "x" * padding)):
        test.write(f"{name}.json", {"riglint": 1, "description": description,
                                    "clips": [{**ball["clips"][0], "name": name}]})


class GltfWithFiles(FixTest):
    def setUp(self):
        super().setUp()
        document, buffer = hero_with_image()
        document["buffers"][0]["uri"] = "data.bin"
        self.write("art/hero.gltf", document)
        self.write("art/data.bin", buffer)
        self.write("art/maps/skin tone.png", b"pixels")
        (self.dir / "out").mkdir()
        self.before = self.contents()

    def assert_repaired(self, name):
        self.assertEqual(self.findings(name), [])
        uri = json.loads(self.contents()[name])["images"][0]["uri"]
        self.assertEqual(((self.dir / name).parent / uri.replace("%20", " ")).read_bytes(), b"pixels")

    def assert_nothing_lost(self):
        self.assertLessEqual(self.before.items(), self.contents().items())

    def test_beside_the_input_and_elsewhere(self):
        for name in ("art/fixed.gltf", "art/data.gltf", "out/hero.gltf", "art/maps/hero.gltf"):
            with self.subTest(name):
                self.fix("art/hero.gltf", "-o", name, status=0)
                self.assert_repaired(name)
                self.assert_nothing_lost()

    def test_the_same_command_again_writes_the_same_files(self):
        self.fix("art/hero.gltf", "-o", "out/hero.gltf")
        first = self.contents()
        self.fix("art/hero.gltf", "-o", "out/hero.gltf")
        self.assertEqual(self.contents(), first)

    def test_files_in_the_way_are_spared(self):
        self.write("out/data.bin", b"another model's")
        self.write("out/maps/skin tone.png", b"other pixels")
        self.before = self.contents()
        self.fix("art/hero.gltf", "-o", "out/hero.gltf", status=0)
        self.assert_repaired("out/hero.gltf")
        self.assert_nothing_lost()

    def test_with_no_repair_it_is_the_same_bytes_in_another_folder(self):
        self.fix("art/hero.gltf", "-o", "out/hero.gltf", "--ignore", "shear", status=0)
        copies = {name.replace("art/", "out/"): content for name, content in self.before.items()}
        self.assertEqual(self.contents(), self.before | copies)

    def test_a_glb_keeps_an_image_that_lies_above_it(self):
        self.write("out/hero.glb", pack_glb(*hero_with_image("../art/")))
        self.fix("out/hero.glb", "-o", "top.glb", status=0)
        self.assertEqual(self.findings("top.glb"), [])
        self.assertIn(b'"art/maps/skin%20tone.png"', self.contents()["top.glb"])

    def test_in_place(self):
        self.assertEqual(self.fix("art", "--in-place", status=0)["written"], ["art/hero.gltf"])
        self.assert_repaired("art/hero.gltf")
        self.assertEqual(self.contents().keys(), self.before.keys())

    def test_two_models_that_share_a_buffer(self):
        self.write("art/twin.gltf", self.before["art/hero.gltf"])
        self.fix_all("art", "--in-place", status=0)
        self.assert_repaired("art/hero.gltf")
        self.assert_repaired("art/twin.gltf")

    def test_a_disk_that_fills_at_the_model_leaves_no_copy_of_its_buffer(self):
        most = 200_000
        document = json.loads(self.before["art/hero.gltf"])
        self.write("art/hero.gltf", {**document, "extras": "x" * most})
        self.before = self.contents()
        self.assertLess(2 * len(self.before["art/data.bin"]), most)
        for flags in (("--in-place",), ("-o", "out/hero.gltf")):
            done = self.riglint("fix", "art/hero.gltf", *flags, status=2, preexec_fn=disk_full_after(most))
            self.assertIn("hero.gltf: cannot be written", done.stderr)
            self.assertEqual(self.contents(), self.before)
            self.assertEqual(os.listdir(self.dir / "out"), [])

    def test_refused_outputs(self):
        self.write("notes.gltf", "my notes")
        (self.dir / "link.gltf").symlink_to("art/hero.gltf")
        os.link(self.dir / "art/hero.gltf", self.dir / "hard.gltf")
        self.before = self.contents()
        for name in ("art/hero.gltf", "out/../art/hero.gltf", "link.gltf", "hard.gltf", "art/data.bin", "notes.gltf",
                     "art/maps/skin tone.png", "out"):
            with self.subTest(name):
                self.assertIn(name, self.riglint("fix", "art/hero.gltf", "-o", name, status=2).stderr)
                self.assertEqual(self.contents(), self.before)


class InPlace(FixTest):
    def test_it_keeps_the_mode_and_follows_a_link(self):
        real = self.write("store/hero.glb", HERO)
        real.chmod(0o640)
        (self.dir / "hero.glb").symlink_to(real)
        self.fix("hero.glb", "--in-place", status=0)
        self.assertTrue((self.dir / "hero.glb").is_symlink())
        self.assertEqual((stat.S_IMODE(real.stat().st_mode), self.findings(real)), (0o640, []))

    def test_a_sound_file_is_not_touched(self):
        path = self.write("hero.glb", (SAMPLES / "glb" / "hero_fixed.glb").read_bytes())
        inode = path.stat().st_ino
        self.assertEqual(self.fix("hero.glb", "--in-place", "--all", status=0)["written"], [])
        self.assertEqual(path.stat().st_ino, inode)


class ClipFiles(FixTest):
    def setUp(self):
        super().setUp()
        self.ball = floating_ball(contacts=FOOT)
        self.write("clips/move.json", {"riglint": 1, "clips": self.ball["clips"]})
        self.write("bare.json", {**self.ball, "clips": []})

    def test_a_listed_one_is_copied_for_an_output_and_edited_in_place(self):
        self.write("rig.json", {**self.ball, "clips": [], "clip_files": ["clips/move.json"]})
        before = self.contents()
        self.assertEqual(self.fix("rig.json", "-o", "out.json", status=0)["written"], ["out-move.json", "out.json"])
        self.assertLessEqual(before.items(), self.contents().items())
        self.assertEqual(self.findings("out.json"), [])
        self.assertEqual(self.fix("rig.json", "--in-place", status=0)["written"], ["clips/move.json"])
        self.assertEqual(self.findings("rig.json"), [])

    def test_a_disk_that_fills_at_the_second_file_changes_neither(self):
        most = 10_000
        write_rig_with_two_clip_files(self, padding=most)
        before = self.contents()
        done = self.riglint("fix", "rig.json", "--in-place", status=2, preexec_fn=disk_full_after(most))
        self.assertIn("b.json: cannot be written", done.stderr)
        self.assertEqual(self.contents(), before)
        self.assertEqual(self.fix("rig.json", "--in-place", status=0)["written"], ["a.json", "b.json"])

    def test_one_above_a_linked_folder_is_written_where_it_was_read(self):
        self.write("clips/deep/rig.json", {**self.ball, "clips": [], "clip_files": ["../move.json"]})
        (self.dir / "link").symlink_to("clips/deep")
        namesake = self.write("move.json", "another file")
        self.fix("link/rig.json", "--in-place", status=0)
        self.assertEqual((self.findings("link/rig.json"), namesake.read_bytes()), ([], b"another file"))

    def test_a_borrowed_one_is_edited_only_in_place(self):
        self.write("donor.json", self.ball)
        for name in ("clips/move.json", "donor.json"):
            with self.subTest(name):
                flags = ("bare.json", "--clips-from", name)
                self.assertIn("--in-place", self.fix(*flags, "-o", "out.json", status=1)["findings"][0]["reason"])
                self.assertEqual(self.fix(*flags, "--in-place", status=0)["written"], [name])
                self.assertEqual(self.findings(*flags), [])

    def test_a_clip_file_that_another_rig_plays_is_not_rewritten(self):
        clips = self.write("moves.json", {"riglint": 1, "clips": self.ball["clips"]})
        before = clips.read_bytes()
        for name in ("one.json", "two.json"):
            self.write(name, {**self.ball, "clips": []})
        linked = '[[rig]]\nfiles = ["one.json", "two.json"]\nclips_from = ["moves.json"]\n'
        for config, flags in (("", ["two.json", "--clips-from", "moves.json"]), (linked, [])):
            self.write("riglint.toml", config)
            done = self.riglint("fix", "one.json", *flags, "--in-place", "--fail-on", "never", status=0)
            self.assertIn("would move two.json too", done.stdout)
            self.assertEqual(clips.read_bytes(), before)

    def test_an_output_may_not_be_the_clip_file(self):
        self.write("donor.json", self.ball)
        done = self.riglint("fix", "bare.json", "--clips-from", "donor.json", "-o", "donor.json", status=2)
        self.assertIn("the rig uses that file", done.stderr)

    def test_a_skeleton_does_not_change_under_clips_that_are_left_out(self):
        self.write("hero.glb", HERO)
        self.write("moves.glb", HERO)
        file = self.fix("hero.glb", "--clips-from", "moves.glb", "--in-place", status=1)
        self.assertIn("under its own clips", file["findings"][0]["reason"])
        self.assertEqual(file["written"], [])


class Signals(InterruptionTest):
    def test_a_signal_during_the_write_leaves_both_old_files_or_both_new(self):
        def put_back():
            write_rig_with_two_clip_files(self)

        put_back()
        old = self.contents()
        self.riglint("fix", "rig.json", "--in-place", status=0)
        new = self.contents()
        child = self.freeze_while_writing("fix", "rig.json", "--in-place", before_each_try=put_back)
        child.send_signal(signal.SIGINT)
        child.send_signal(signal.SIGCONT)
        self.assertEqual(child.wait(), -signal.SIGINT)
        self.assertIn(self.contents(), (old, new))
