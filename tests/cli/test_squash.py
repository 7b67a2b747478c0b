"""Squash that a game makes in code: --squash lints it, and probe says where it is safe."""
import math

from harness import CliTest, page_data
from rigs import skew_at_45

from gltf_scenes import ONE, Scene, about_z

CUBE = [(-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)]
ARM = [(0, -0.05, -0.05), (0.4, 0.05, 0.05)]
SKEW_AT_07 = skew_at_45(0.7 ** -0.5 / 0.7)


def blob(feet=True):
    """A cube 1 high, whose own origin is at its middle."""
    scene = Scene().node("feet") if feet else Scene()
    return scene.node("body", "feet" if feet else None, at=(0, 0.5, 0), box=CUBE)


def hero():
    scene = blob().node("arm", "body", at=(0.5, 0, 0), box=ARM).clip("wave")
    return scene.keys("arm", "rotation", {0: about_z(0), 6: about_z(45), 12: about_z(0)})


def godot_scene(script=""):
    """A 32 px square that stands on its collider, and has no clip."""
    return f"""[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
[sub_resource type="RectangleShape2D" id="box"]
size = Vector2(32, 32)
[node name="Player" type="CharacterBody2D"]
{script}
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("box")
[node name="Skin" type="Polygon2D" parent="."]
polygon = PackedVector2Array(-16, -16, 16, -16, 16, 16, -16, 16)
"""


class Squash(CliTest):
    def test_a_pivot_at_the_middle_lifts_the_feet_by_half_of_what_is_lost(self):
        self.write("a.gltf", blob().text())
        for flag, lift in (("body", 0.15), ("body=0.6", 0.2), ("body=1.2", 0.1)):
            [found] = self.findings("a.gltf", "--squash", flag)
            self.assertEqual((found["check"], found["cause_type"], found["cause_path"]),
                             ("anchor-displacement", "squash", "/feet/body"))
            self.assertAlmostEqual(found["displacement"], lift, 5)
            self.assertEqual([(each["kind"], each["node"]) for each in found["remedies"]], [("squash-another", "feet")])
        self.assertEqual(self.findings("a.gltf", "--squash", "feet=0.4"), [])

    def test_it_holds_through_every_clip(self):
        self.write("a.gltf", hero().text())
        found = {each["check"]: each for each in self.findings("a.gltf", "--squash", "body")}
        self.assertEqual(found.keys(), {"shear", "anchor-displacement"})
        self.assertEqual((found["shear"]["clip"], found["shear"]["worst_frame"]), ("wave", 6))
        self.assertAlmostEqual(found["shear"]["value"], SKEW_AT_07, 2)

    def test_it_goes_along_the_axis_that_is_up(self):
        self.write("a.gltf", Scene().node("body", at=(0, 0.5, 0), turn=90, box=CUBE).text())
        [found] = self.findings("a.gltf", "--squash", "body")
        self.assertAlmostEqual(found["value"], 0.15, 5)
        self.assertEqual(found["remedies"][0]["kind"], "squash-a-parent")

    def test_the_configuration_guards_it_and_fix_leaves_it_out(self):
        rig = self.write("a.gltf", hero().text())
        self.write("riglint.toml", 'squash = "body=0.7"')
        self.assertEqual(self.findings("a.gltf"), self.findings("a.gltf", "--no-config", "--squash", "body"))
        self.riglint("fix", "a.gltf", "--all", "-o", "b.gltf", status=0)
        self.assertEqual((self.dir / "b.gltf").read_bytes(), rig.read_bytes())

    def test_bad_input(self):
        self.write("a.gltf", blob().text())
        self.write("bare.gltf", Scene().node("body").text())
        self.assertIn('did you mean "body"', self.riglint("a.gltf", "--squash", "bodi", status=2).stderr)
        for amount in ("0", "-1", "much", "nan", "", "0.7x"):
            self.assertIn(f'"{amount}"', self.riglint("a.gltf", "--squash", "body=" + amount, status=2).stderr)
        self.riglint("probe", "a.gltf", "--amount", "0", status=2)
        for command in (["check", "--squash", "body"], ["probe"]):
            self.assertIn("needs a mesh", self.riglint(*command, "bare.gltf", status=2).stderr)
        self.write("riglint.toml", '\nsquash = ["body=0"]')
        self.assertIn("riglint.toml:2", self.riglint("a.gltf", status=2).stderr)

    def test_a_squash_of_a_body_reaches_its_collider(self):
        self.write("project.godot", "")
        self.write("player.tscn", godot_scene())
        for path in ("player.tscn", "."):
            self.assertIn("collider", [each["kind"] for each in self.findings(path, "--squash", "Player")])
        [found] = self.findings("player.tscn", "--squash", "Skin")
        self.assertAlmostEqual(found["value"], 4.8, 4)


class Probe(CliTest):
    def probed(self, *args):
        [file] = self.json_of("probe", *args, schema="probe", status=0)["files"]
        return file

    def test_nodes_come_best_first_with_their_measures(self):
        self.write("a.gltf", hero().text())
        file = self.probed("a.gltf")
        self.assertEqual([(each["node"], each["safe"]) for each in file["nodes"]], [("feet", True), ("body", False)])
        for node, lift in zip(file["nodes"], (0, 0.15)):
            self.assertAlmostEqual(node["lift"], lift, 5)
            self.assertAlmostEqual(node["skew_deg"], SKEW_AT_07, 2)
            self.assertEqual((node["skew_clip"], node["skew_frame"], node["skew_node"]), ("wave", 6, "arm"))
        self.assertEqual(file["recommendations"][0]["path"], "/feet")

    def test_an_engine_that_holds_no_shear_differs(self):
        # Upright, the arm is 0.4 * 0.7 long. Unreal scales it along its own x, to 0.4 / sqrt(0.7).
        self.write("a.gltf", blob().node("arm", "body", at=(0.5, 0, 0), turn=90, box=ARM).text())
        gaps = [self.probed("a.gltf", "--engine", engine)["nodes"][0]["engine_difference"] for engine in ("unreal", "unity")]
        self.assertAlmostEqual(gaps[0], math.hypot(0.4, 0.05) * (0.7 ** -0.5 - 0.7), 3)
        self.assertEqual(gaps[1], 0)

    def test_a_node_whose_scale_is_keyed_will_not_do(self):
        self.write("a.gltf", blob().clip("idle").keys("feet", "scale", {0: ONE, 12: ONE}).text())
        [advice] = self.probed("a.gltf")["recommendations"]
        self.assertEqual(advice["new_parent"], {"of": ["feet"], "at": [0, 0, 0]})

    def test_a_parent_goes_below_the_body_at_the_feet(self):
        self.write("project.godot", "")
        self.write("player.tscn", godot_scene())
        file = self.probed("player.tscn")
        self.assertEqual([(each["node"], each["scales_collider"]) for each in file["nodes"]],
                         [("Skin", False), ("Player", True)])
        [advice] = file["recommendations"]
        self.assertEqual(advice["new_parent"], {"of": ["Skin"], "under": "Player", "at": [0, 16]})
        self.assertEqual((advice["language"], advice["path"]), ("GDScript", "/Player/Skin"))
        self.assertIn("rest_position + Vector2(0, 16) * (1.0 - amount)", advice["code"])

    def test_the_page_draws_each_node_at_each_amount(self):
        self.write("a.gltf", blob().text())
        data = page_data(self.riglint("probe", "a.gltf", "--amount", "0.62", "--format", "html", status=0).stdout)
        stop = data["amounts"].index(0.62)
        for card, lift in zip(data["sections"][0]["cards"], (0, 0.19)):
            levels = [(y - card["floor"]) / 4000 for ring in card["rest"][stop] for x, y in ring]
            self.assertAlmostEqual(min(levels), lift, delta=0.01)
            self.assertAlmostEqual(max(levels), lift + 0.62, delta=0.01)


class Scripts(CliTest):
    def notes(self, script, *args):
        self.write("project.godot", "")
        self.write("player.tscn", godot_scene('script = ExtResource("1")'))
        self.write("player.gd", script)
        return self.report("player.tscn", *args)["files"][0]["notices"]

    def test_an_uneven_literal_is_told_with_its_line_and_the_setting(self):
        for write in ('tween.tween_property(picture, "scale", Vector2(1.2, 0.8), 0.1)',
                      "$Skin.scale = Vector2(-1.2, .8)",
                      'get_node("Skin").set_scale(Vector2(1.2,\n 0.8))',
                      "_skin.transform.localScale = new Vector3(1.2f, 0.8f, 1);"):
            [note] = self.notes(f"@onready var picture: Polygon2D = $Skin  # drawn\n\nfunc land():\n\t{write}\n")
            self.assertRegex(note, r'^player.gd:4 .*squash = "Skin=0.8"')
        self.assertIn('"Player=0.5"', self.notes("scale = Vector2(2, 0.5)")[0])
        self.assertEqual(self.notes("scale = Vector2(2, 0.5)", "--squash", "Skin"), [])

    def test_other_writes_are_not(self):
        for write in ("scale = Vector2(-1, 1)", "scale = Vector2(2, 2)", "# scale = Vector2(2, 1)", "scale = Vector2(0, 1)",
                      "scale = Vector2(x, 2)", "velocity = Vector2(2, 1)", "if scale == Vector2(2, 1):", "scale = Vector2(",
                      'print("scale = Vector2(2, 1)")', "$Shape.scale = Vector2(2, 1)", '"'):
            self.assertEqual(self.notes(write), [], write)
