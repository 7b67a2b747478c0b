"""The steps and the script of `riglint explain shear --in godot` keep a squash and lose its skew, in the editor."""
import math
import re
from pathlib import Path

from real_godot import GodotTest


def track(index, path, keys):
    return f"""tracks/{index}/type = "value"
tracks/{index}/path = NodePath("{path}")
tracks/{index}/keys = {{"times": PackedFloat32Array({", ".join(map(str, keys))}), \
"transitions": PackedFloat32Array({", ".join("1" * len(keys))}), "update": 0, "values": [{", ".join(keys.values())}]}}
"""


def scene(nodes, rest, squash, slide):
    """Body is squashed, and its Arm, which is turned by 45 degrees and holds a Hand, has position keys."""
    return f"""[gd_scene format=3]
[sub_resource type="BoxMesh" id="box"]
[sub_resource type="Animation" id="reset"]
length = 0.001
{track(0, "Body:scale", {0: rest})}
[sub_resource type="Animation" id="land"]
length = 0.5
loop_mode = 1
{track(0, "Body:scale", {0: rest, 0.2: squash, 0.5: rest})}{track(1, "Body/Arm:position", dict(zip((0, 0.5), slide)))}
[sub_resource type="AnimationLibrary" id="clips"]
_data = {{"RESET": SubResource("reset"), "land": SubResource("land")}}
{nodes}
[node name="AnimationPlayer" type="AnimationPlayer" parent="."]
libraries = {{"": SubResource("clips")}}
"""


SCENES = {
    "flat": scene("""[node name="Hero" type="Node2D"]
[node name="Body" type="Polygon2D" parent="."]
polygon = PackedVector2Array(-20, -100, 20, -100, 20, 0, -20, 0)
[node name="Arm" type="Polygon2D" parent="Body"]
position = Vector2(20, -80)
rotation = -0.785398
polygon = PackedVector2Array(0, -8, 30, -8, 30, 8, 0, 8)
[node name="Hand" type="Polygon2D" parent="Body/Arm"]
position = Vector2(30, 0)
polygon = PackedVector2Array(0, -8, 16, -8, 16, 8, 0, 8)""",
                  "Vector2(1, 1)", "Vector2(1.4, 0.7)", ("Vector2(20, -80)", "Vector2(20, -70)")),
    "solid": scene("""[node name="Hero" type="Node3D"]
[node name="Body" type="MeshInstance3D" parent="."]
mesh = SubResource("box")
[node name="Arm" type="MeshInstance3D" parent="Body"]
transform = Transform3D(0.353553, -0.353553, 0, 0.353553, 0.353553, 0, 0, 0, 0.5, 0.7, 0.8, 0)
mesh = SubResource("box")
[node name="Hand" type="MeshInstance3D" parent="Body/Arm"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0)
mesh = SubResource("box")""",
                   "Vector3(1, 1, 1)", "Vector3(1.2, 0.7, 1.2)", ("Vector3(0.7, 0.8, 0)", "Vector3(0.7, 0.7, 0)"))}


class ByHand(GodotTest):
    def joint_gap(self, old, new):
        """The farthest that the arm or the hand is from its old place, over the arm's way from the origin."""
        gaps = []
        for frame in (0, 5, 12, 20, 29):
            was, now = ({node["name"]: node["world"][-3:] for node in
                         self.sample(path, "--clip", "land", "--frame", frame)["nodes"]} for path in (old, new))
            gaps += [math.dist(was[name], now[name]) / math.hypot(*was["Arm"]) for name in ("Arm", "Hand")]
        return max(gaps)

    def test_the_shear_goes_and_only_the_rebake_keeps_the_joints(self):
        page = self.riglint("explain", "shear", "--in", "godot", status=0).stdout
        self.write("rebake.gd", re.search(r"(?ms)^# The script for Godot$.*?^# End of the script$", page)[0])
        self.write("addons/steps/follow_steps.gd", Path(__file__).with_name("follow_steps.gd").read_text())
        self.write("addons/steps/plugin.cfg", '[plugin]\nname="steps"\ndescription=""\nauthor=""\nversion=""\n'
                                              'script="follow_steps.gd"\n')
        self.write("project.godot", 'config_version=5\n[editor_plugins]\n'
                                    'enabled=PackedStringArray("res://addons/steps/plugin.cfg")\n')
        self.write("question.txt", list(SCENES))
        for name, text in SCENES.items():
            self.write(f"{name}.tscn", text)
            self.write(f"{name}_old.tscn", text)
        self.godot("--editor", "--quit-after", 600)

        for name in SCENES:
            with self.subTest(name):
                old, unbaked, new = f"{name}_old.tscn", f"{name}_unbaked.tscn", f"{name}.tscn"
                self.assertEqual([each["check"] for each in self.findings(old)], ["shear"])
                self.assertEqual(self.findings(unbaked, new), [])
                self.assertLess(self.joint_gap(old, new), 1e-4)
                self.assertGreater(self.joint_gap(old, unbaked), 0.2)
                moved = [self.json_of("diff", old, path)["files"][0]["clips"][0]["displacement"]
                         for path in (new, unbaked)]
                self.assertLess(moved[0], moved[1] / 2)
                # One track in the clip, and one in RESET.
                self.assertEqual((self.dir / new).read_text().count('NodePath("Body/Arm/Hand:position")'), 2)
