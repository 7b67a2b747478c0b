"""The GDScript that `probe` gives keeps the feet planted and the volume, in the real engine."""
from real_godot import GodotTest

SQUARE = "polygon = PackedVector2Array(-16, -16, 16, -16, 16, 16, -16, 16)"
SCENES = {
    "a centred picture": f"""[gd_scene format=3]
[node name="Player" type="CharacterBody2D"]
[node name="Skin" type="Polygon2D" parent="."]
position = Vector2(3, -40)
scale = Vector2(-2, 2)
{SQUARE}
""",
    "a mesh that lies on its side, under a parent at the feet": """[gd_scene format=3]
[sub_resource type="BoxMesh" id="box"]
[node name="Player" type="CharacterBody3D"]
[node name="Feet" type="Node3D" parent="."]
transform = Transform3D(0, -1, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0)
[node name="Skin" type="MeshInstance3D" parent="Feet"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0.5, 0, 0)
mesh = SubResource("box")
"""}


class SquashCode(GodotTest):
    def test_the_feet_stay_and_the_volume_is_kept(self):
        for name, scene in SCENES.items():
            with self.subTest(name):
                self.write("player.tscn", scene)
                [advice] = self.json_of("probe", "player.tscn", schema="probe", status=0)["files"][0]["recommendations"]
                self.write("squash.gd", "extends Node\n" + advice["code"])
                question = {"scene": "player.tscn", "figure": advice["path"].removeprefix("/Player/"), "amount": 0.6}
                (feet, height, volume), after = self.ask("squash_scene.gd", question)
                for got, wanted in zip(after, (feet, 0.6 * height, volume)):
                    self.assertAlmostEqual(got, wanted, delta=1e-4 * max(abs(wanted), 1))
