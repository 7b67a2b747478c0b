"""What `fix` writes into Godot's scenes and resources."""
import difflib
import shutil

from fixing import FixTest
from godot_scenes import SQUASH, Scene, faulty_scenes, landing, png
from harness import SAMPLES


class GodotFix(FixTest):
    def setUp(self):
        super().setUp()
        self.write("project.godot", "config_version=5\n")
        self.write("block.png", png(32, 32))

    def changes(self, text, name="scene.tscn", edited=None):
        """The lines that a repair takes out and puts in. It must leave no fault."""
        self.write(name, text)
        before = (self.dir / (edited or name)).read_bytes().decode().split("\n")
        self.fix_all(name, "--all", "--in-place", status=0)
        self.assertEqual(self.findings(name), [])
        after = (self.dir / (edited or name)).read_bytes().decode().split("\n")
        return [line for line in difflib.unified_diff(before, after, n=0, lineterm="")
                if not line.startswith(("---", "+++", "@@"))]

    def test_it_writes_the_samples_repairs(self):
        shutil.copytree(SAMPLES / "godot", self.dir, dirs_exist_ok=True)
        self.fix_all(".", "--all", "--in-place")
        for fixed in (SAMPLES / "godot").glob("*_fixed.tscn"):
            if not fixed.name.startswith("body_scaled"):
                self.assertEqual((self.dir / fixed.name.replace("_fixed", "")).read_text(), fixed.read_text())

    def test_every_fault_is_repaired_in_both_versions(self):
        for version in 3, 4:
            for name, scene in faulty_scenes(version).items():
                with self.subTest(version=version, fault=name):
                    self.assertNotEqual(self.changes(scene.text()), [])

    def test_a_pivot_takes_two_lines_in_the_files_own_style(self):
        self.assertEqual(self.changes(landing().text().replace("\n", "\r\n")),
                         ["+position = Vector2(0, 16)\r", "+offset = Vector2(0, -16)\r"])
        self.assertEqual(self.changes(landing(3).text()),
                         ["+position = Vector2( 0, 16 )", "+offset = Vector2( 0, -16 )"])

    def test_a_section_that_shares_a_line_with_the_next_is_left(self):
        text = landing().text().replace('\n\n[node name="AnimationPlayer"', ' [node name="AnimationPlayer"')
        text = text.replace("\n\n[sub_resource", " [sub_resource")
        self.write("scene.tscn", text)
        result = self.riglint("fix", "scene.tscn", "--all", "--in-place", status=0)
        self.assertRegex(result.stdout, r"shares\s+a\s+line")
        self.assertEqual((self.dir / "scene.tscn").read_text(), text)

    def test_children_and_keys_move_with_the_origin(self):
        added = [line[1:] for line in self.changes(faulty_scenes(4)["pivot_with_child"].text()) if line[0] == "+"]
        self.assertCountEqual(added, ['"values": [Vector2(0, 16)]', '"values": [-20.0, -28.0]',
                                      "position = Vector2(0, 16)", "offset = Vector2(0, -16)",
                                      "position = Vector2(10, -20)"])

    def test_position_keys_take_the_times_and_easing_of_the_scale(self):
        added = self.changes(faulty_scenes(4)["pivot_eased"].text())
        self.assertIn('+"transitions": PackedFloat32Array(-2, -2, -2),', added)
        self.assertIn('+"values": [Vector2(0, 0), Vector2(0, 4.8), Vector2(0, 0)]', added)

    def test_a_clip_in_a_resource_is_edited_there(self):
        scene = Scene().body().sprite("Sprite", position=(0, 16), offset=(0, -16))
        clip = scene.clip(scene.track("Sprite:scale", {0: (1, 1), 0.5: (0.95, 1.05), 1: (1.1, 1.1)}), loop=1)
        self.write("idle.tres", scene.resource_text("Animation", clip))
        scene.player({"idle": scene.link("Animation", "idle.tres")})
        self.assertEqual(self.changes(scene.text(), edited="idle.tres")[1:],
                         ['+"values": [Vector2(1, 1), Vector2(0.95, 1.05), Vector2(1, 1)]'])

    def test_reset_gets_a_key_for_each_kind_of_track(self):
        scene = Scene().body().sprite("Sprite", position=(0, 16), offset=(0, -16))
        scene.player({"RESET": scene.clip(scene.track("Sprite:flip_h", {0: False}, update=1), length=0.001),
                      "pulse": scene.clip(scene.bezier("Sprite:scale:y", {0: 1, 0.5: 0.9, 1: 1})),
                      "idle": scene.clip(loop=1)}, deterministic=True)
        added = self.changes(scene.text())
        self.assertIn('+tracks/1/type = "bezier"', added)
        self.assertIn('+tracks/1/path = NodePath("Sprite:scale:y")', added)

    def test_an_edit_that_would_displace_another_scenes_picture_is_not_made(self):
        self.write("scene.tscn", landing().text())
        heir = Scene().node("Heir", instance="scene.tscn").node("Sprite", position=(0, -4), offset=(0, 4))
        self.write("heir.tscn", heir.sprite("Sprite/Hat", position=(0, -24), scale=(0.5, 0.5)).text())
        before = self.sample("heir.tscn")
        self.fix_all("scene.tscn", "--all", "--in-place")
        self.assertEqual(self.sample("heir.tscn"), before)

    def test_shear_under_a_sprite_leaves_the_tree_alone(self):
        scene = Scene().node("Root", "Node2D").sprite("Body").sprite("Body/Arm", position=(30, 0), rotation=0.8)
        self.write("scene.tscn", scene.player({"land": scene.clip(scene.track("Body:scale", SQUASH))}).text())
        before = self.contents()
        self.assertIn("scripts may rely on the tree", self.riglint("fix", "scene.tscn", "--in-place", status=1).stdout)
        self.assertEqual(self.contents(), before)
