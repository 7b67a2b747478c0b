"""Squash that a game makes in code: --squash lints it, and probe says where it is safe."""
import json
import math

from harness import CliTest, page_data
from rigs import skew_at_45

from gltf_scenes import ONE, Scene, about_z
from make_unity import BLOCK, SQUASH, add_sprite
from unity_writer import SETTINGS, Asset, clip, controller, ref, texture, with_meta

CUBE = [(-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)]
ARM = [(0, -0.05, -0.05), (0.4, 0.05, 0.05)]
SKEW_AT_07 = skew_at_45(0.7 ** -0.5 / 0.7)
SKIN = """[node name="Skin" type="Polygon2D" parent="."]
polygon = PackedVector2Array(-16, -16, 16, -16, 16, 16, -16, 16)
"""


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
{SKIN}"""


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

    def test_the_skew_of_a_safe_squash_is_no_error(self):
        scene = Scene().node("body", box=[(-0.5, 0, -0.5), (0.5, 1, 0.5)])
        self.write("a.gltf", scene.node("arm", "body", at=(0.5, 0.5, 0), turn=45, box=ARM).text())
        [found] = self.findings("a.gltf", "--squash", "body")
        self.assertEqual((found["check"], found["severity"]), ("shear", "warning"))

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
        gaps = [self.probed("a.gltf", "--engine", engine)["nodes"][0]["engine_difference"]
                for engine in ("unreal", "unity")]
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

    def test_the_code_never_moves_a_scenes_root(self):
        self.write("project.godot", "")
        self.write("pawn.tscn", '[gd_scene format=3]\n[node name="Pawn" type="Node2D"]\n' + SKIN)
        [advice] = self.probed("pawn.tscn")["recommendations"]
        self.assertEqual(advice["path"], "/Pawn/Skin")
        self.assertEqual(advice["new_parent"], {"of": ["Skin"], "under": "Pawn", "at": [0, 16]})

    def test_a_model_that_stands_on_its_origin_needs_no_new_node(self):
        self.write("a.gltf", blob(feet=False).text())
        [advice] = self.probed("a.gltf")["recommendations"]
        self.assertIn("the node that holds the whole model", advice["text"])
        self.assertIn("figure.scale.set(wide, amount, wide)", advice["code"])

    def test_a_node_that_carries_a_crowd_will_not_do(self):
        scene = Scene().node("stage")
        for name, x in (("a", 0), ("b", 5)):
            scene.node(name, "stage", at=(x, 0, 0)).node(name + "_body", name, at=(0, 0.5, 0), box=CUBE)
        self.write("a.gltf", scene.text())
        self.assertEqual([each["path"] for each in self.probed("a.gltf")["recommendations"]], ["/stage/a", "/stage/b"])

    def test_what_a_figure_holds_gets_no_advice_of_its_own(self):
        scene = blob().node("wand", "feet", at=(0.4, 0.5, 0), box=[(0, -0.05, -0.05), (0.8, 0.05, 0.05)])
        scene.clip("wave").keys("wand", "rotation", {0: about_z(0), 12: about_z(45)})
        scene.keys("body", "rotation", {0: about_z(0), 12: about_z(1)})
        self.write("a.gltf", scene.text())
        self.assertEqual([each["path"] for each in self.probed("a.gltf")["recommendations"]], ["/feet"])

    def test_a_node_whose_children_ignore_its_scale_will_not_do(self):
        body = {"name": "body", "parent": "top", "inherit_scale": "none", "shape": {"box": [1, 1], "offset": [0, 0.5]}}
        self.write("a.json", json.dumps({"riglint": 1, "dimensions": 2, "nodes": [{"name": "top"}, body]}))
        nodes = self.probed("a.json")["nodes"]
        self.assertEqual([(each["node"], each["safe"]) for each in nodes], [("body", True), ("top", False)])

    def test_clips_say_where_the_feet_are_if_the_rest_pose_floats(self):
        scene = Scene().node("feet").node("body", "feet", at=(0, 1, 0), box=CUBE).clip("idle")
        scene.keys("body", "translation", {0: (0, 0.5, 0), 12: (0, 0.5, 0)})
        self.write("a.gltf", scene.clip("turn").keys("body", "rotation", {0: about_z(0), 12: about_z(5)}).text())
        [advice] = self.probed("a.gltf")["recommendations"]
        self.assertEqual((advice["path"], advice.get("new_parent")), ("/feet", None))
        self.assertIn("floats 50%", advice["text"])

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
                      'tween.tween_property($Skin, "scale:y", 0.8, 0.1)',
                      'tween.tween_property(picture, ^"scale", Vector2.ONE, 0.2).from(Vector2(1.2, 0.8))',
                      '$Tween.interpolate_property(picture, "scale", Vector2(1, 1), Vector2(1.2, 0.8), 0.1)',
                      "picture.scale.x = 1.2\n\tpicture.scale.y = 0.8",
                      "picture.scale *= Vector2(1.2, 0.8)",
                      "_skin.transform.localScale = new Vector3(1.2f, 0.8f, 1);"):
            [note] = self.notes(f"@onready var picture: Polygon2D = $Skin  # drawn\n\nfunc land():\n\t{write}\n")
            self.assertRegex(note, r'^player.gd:4 .*squash = "Skin=0.8"')
        self.assertIn('"Player=0.5"', self.notes("scale = Vector2(2, 0.5)")[0])
        self.assertEqual(self.notes("scale = Vector2(2, 0.5)", "--squash", "Skin"), [])

    def test_other_writes_are_not(self):
        for write in ("scale = Vector2(-1, 1)", "scale = Vector2(2, 2)", "# scale = Vector2(2, 1)",
                      "scale = Vector2(0, 1)", "scale = Vector2(x, 2)", "velocity = Vector2(2, 1)",
                      "if scale == Vector2(2, 1):", "scale = Vector2(",
                      'print("scale = Vector2(2, 1)")', "$Shape.scale = Vector2(2, 1)", '"', "scale.x = -1",
                      "scale.x = 2\nscale.y = 2", "scale.x = 2 * side",
                      'var saved = {"id": 1, "scale": Vector2(2, 1)}'):
            self.assertEqual(self.notes(write), [], write)

    def test_a_state_may_write_to_the_figure_that_it_belongs_to(self):
        self.write("project.godot", "")
        state = '[node name="Land" type="Node2D" parent="."]\nscript = ExtResource("1")\n'
        self.write("player.tscn", godot_scene() + state)
        for write, settings in (("player.skin.scale", ["Skin=0.8"]), ('$"../Skin".scale', ["Skin=0.8"]),
                                ("get_parent().scale", ["Player=0.8"]), ("scale", []), ("dust.scale", [])):
            self.write("player.gd", write + " = Vector2(1.2, 0.8)")
            notes = self.report("player.tscn")["files"][0]["notices"]
            self.assertEqual([note.split('"')[1] for note in notes], settings, write)


class UnityScripts(CliTest):
    def save(self, statement, has_animator=True):
        prefab = Asset()
        root = prefab.node("Hero")
        prefab.attach(root, "BoxCollider2D", m_Enabled=1, m_IsTrigger=0, m_Offset=(0, 0), m_Size=(1, 1))
        prefab.attach(root, "MonoBehaviour", m_Script=ref(11500000, "Assets/Hero.cs"))
        if has_animator:
            prefab.attach(root, "Animator", m_Controller=ref(9100000, "Assets/Hero.controller"))
        add_sprite(prefab, "Body", root)
        script = ('class Hero : MonoBehaviour {\n  void Awake() { art = transform.Find("Body"); }\n'
                  f"  void Land() {{ {statement}; }}\n}}\n")
        for files in (SETTINGS, prefab.files("Assets/Hero.prefab"), texture(BLOCK, 16, 16),
                      with_meta("Assets/Hero.cs", script), controller("Assets/Hero.controller", ["Assets/Land.anim"]),
                      clip("Assets/Land.anim", {("Scale", "Body"): SQUASH})):
            for name, content in files.items():
                self.write(name, content)

    def test_an_uneven_literal_is_told(self):
        for statement, node in (("transform.localScale = new Vector3(1.2f, 0.8f, 1)", "Hero"),
                                ("art.localScale = new(1.2f, .8f, 1f)", "Body"),
                                ("_body.transform.DOScale(new Vector2(1.2f, 0.8f), 0.1f)", "Body"),
                                ("art.DOScaleY(0.8f, 0.1f)", "Body"),
                                ("LeanTween.scale(body, new Vector3(1.2f, 0.8f, 1f), 0.1f)", "Body")):
            self.save(statement)
            [note] = self.report("Assets/Hero.prefab")["files"][0]["notices"]
            self.assertRegex(note, f'^Assets/Hero.cs:3 .*"{node}=0.8"')

    def test_a_prefab_with_no_animator_can_be_squashed_and_probed(self):
        self.save("art.localScale = new Vector3(1.2f, 0.8f, 1)", has_animator=False)
        [found] = self.findings("Assets/Hero.prefab", "--squash", "Body")
        self.assertAlmostEqual(found["displacement"], 0.15, 4)
        [file] = self.json_of("probe", "Assets/Hero.prefab", schema="probe", status=0)["files"]
        self.assertIn('"Body=0.8"', file["notices"][0])
        [advice] = file["recommendations"]
        self.assertEqual(advice["language"], "C#")
        self.assertEqual(advice["new_parent"], {"of": ["Body"], "under": "Hero", "at": [0, -0.5]})
