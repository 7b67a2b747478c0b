"""Reading Godot's scenes: poses that are derived by hand, and what is said of bad input."""
import math

from godot_scenes import SQUASH, Scene, landing, layered_scenes, png, tree_with_3d_scale
from harness import LFS_POINTER, SAMPLES, CliTest

import fbx_writer
import gltf_scenes


class GodotProject(CliTest):
    def setUp(self):
        super().setUp()
        self.write("project.godot", "config_version=5\n")
        self.write("block.png", png(32, 32))

    def pose(self, scene, clip=None, time=0):
        return self.sample(self.write("scene.tscn", scene.text()), *(["--clip", clip, "--time", time] if clip else []))

    def world(self, *args):
        return {node["path"]: node["world"] for node in self.pose(*args)["nodes"]}

    def assert_near(self, got, expected):
        for a, b in zip(got, expected, strict=True):
            self.assertAlmostEqual(a, b, places=4, msg=f"{got} is not {expected}")


class Keys(GodotProject):
    def x_at(self, time, keys, version=4, loop=0, **manner):
        scene = Scene(version).node("Root", "Node2D", position=(7, 0))
        scene.player({"move": scene.clip(scene.track(".:position:x", keys, **manner), loop=loop)})
        return self.world(scene, "move", time)["/Root"][9]

    def test_a_transition_bends_time(self):
        for ease, expected in {1: 25, 2: 6.25, 0.5: 43.75, -2: 12.5, 0: 0}.items():
            self.assertAlmostEqual(self.x_at(0.25, {0: 0.0, 1: 100.0}, ease=ease), expected)

    def test_a_loop_blends_across_its_seam_unless_told_not_to(self):
        keys = {0.25: 0.0, 0.75: 100.0}
        self.assertAlmostEqual(self.x_at(0.125, keys, loop=1), 25)
        self.assertAlmostEqual(self.x_at(0.875, keys, loop=1), 75)
        self.assertAlmostEqual(self.x_at(0.875, keys, loop=1, wrap=False), 100)

    def test_a_ping_pong_plays_there_and_back(self):
        self.assertAlmostEqual(self.x_at(1.75, {0: 0.0, 0.5: 100.0}, loop=2), 50)

    def test_keys_past_the_end_do_not_exist(self):
        self.assertAlmostEqual(self.x_at(0.75, {0: 0.0, 0.5: 10.0, 2: 100.0}), 10)

    def test_before_its_first_key_a_track_may_leave_the_saved_value(self):
        keys = {0.5: 20.0, 1: 40.0}
        self.assertEqual([self.x_at(0.25, keys), self.x_at(0.25, keys, update=1), self.x_at(0.25, keys, 3)], [20, 7, 7])
        self.assertAlmostEqual(self.x_at(0.25, keys, 3, update=3), (7 + 20) / 2)

    def test_a_cubic_goes_by_its_times_only_in_godot_4(self):
        # Godot 4's spline reproduces t * t. Midway, Godot 3's is (9 * (a + b) - p - q) / 16.
        keys = {0: 0.0, 0.1: 1.0, 0.5: 25.0, 1: 100.0}
        self.assertAlmostEqual(self.x_at(0.3, keys, interp=2), 9)
        self.assertAlmostEqual(self.x_at(0.3, keys, 3, interp=2), (9 * 26 - 100) / 16)

    def test_an_angle_track_turns_the_short_way(self):
        scene = Scene().node("Root", "Node2D")
        scene.player({"turn": scene.clip(scene.track(".:rotation", {0: 0.0, 1: 1.5 * math.pi}, interp=3))})
        self.assert_near(self.world(scene, "turn", 0.5)["/Root"][:2], [0.5**0.5, -0.5**0.5])

    def test_one_node_may_have_angles_in_one_clip_and_quaternions_in_another(self):
        scene = Scene().node("Root", "Node3D")
        scene.player({"angles": scene.clip(scene.track(".:rotation_degrees:y", {0: 0.0, 1: 180.0})),
                      "turns": scene.clip(scene.packed("rotation", ".", {0: (0, 0, 0, 1), 1: (0, 0, 0.8, 0.6)}))})
        self.assert_near(self.world(scene, "angles", 0.5)["/Root"][:3], [0, 0, -1])
        self.assert_near(self.world(scene, "turns", 0.5)["/Root"][:3], [0.6, 0.8, 0])


class Tree(GodotProject):
    def test_a_node_keeps_its_path_whatever_moves_it(self):
        scene = Scene().node("Root", "Node2D", position=(10, 0), scale=(2, 2))
        scene.node("Loose", "Node2D", position=(1, 1), top_level=True)
        scene.node("Plain", "Node").node("Plain/Cut", "Node2D", position=(2, 2))
        scene.node("Sword", "Node2D", position=(99, 99))
        scene.node("Hand", "RemoteTransform2D", position=(3, 0), remote_path='NodePath("../Sword")')
        scene.node("Hud", "Label").node("Hud/Icon", "Node2D")
        self.assertEqual({path: matrix[9] for path, matrix in self.world(scene).items()},
                         {"/Root": 10, "/Root/Loose": 1, "/Root/Plain": 10, "/Root/Plain/Cut": 2, "/Root/Hand": 16,
                          "/Root/Sword": 16})

    def test_instances_take_overrides_and_name_their_clips_by_player(self):
        arm = Scene().node("Arm", "Node2D", position=(5, 5)).node("Hand", "Node2D", unique_name_in_owner=True)
        self.write("arm.tscn", arm.player({"wave": arm.clip(arm.track("%Hand:position:y", {0: 0.0, 1: 8.0}))}).text())
        scene = Scene().node("Root", "Node2D").node("Left", instance="arm.tscn")
        scene.node("Right", instance="arm.tscn", position=(50, 0)).node("Right/Hand", position=(3, 0))
        world = self.world(scene, "Right/AnimationPlayer:wave", 0.5)
        self.assertEqual([world["/Root/Left/Hand"][9:11], world["/Root/Right/Hand"][9:11]], [[5, 5], [53, 4]])

    def test_a_uid_finds_a_file_that_has_moved(self):
        self.write("art/moved.png", png(5, 6))
        self.write("art/moved.png.import", '[remap]\n\nuid="uid://abc"\n')
        scene = Scene()
        scene.node("Root", "Sprite2D", texture=scene.link("Texture2D", "block.png", "uid://abc"))
        self.write("block.png.import", '[remap]\n\nuid="uid://other"\n')
        self.assertAlmostEqual(self.pose(scene)["area"]["xy"], 30, places=3)

    def test_a_model_is_resized_by_its_import_and_an_fbx_is_in_metres(self):
        model = fbx_writer.Fbx(UnitScaleFactor=1.0)
        model.node("Top.001", Lcl_Translation=(0, 200, 0))
        self.write("model.fbx", model.binary())
        self.write("model.fbx.import", "[params]\n\nnodes/root_scale=3.0\n")
        world = self.world(Scene().node("Root", "Node3D").node("Model", instance="model.fbx"))
        self.assert_near(world["/Root/Model/Top_001"], [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 6, 0])

    def test_one_instance_poses_a_models_bones_by_their_numbers(self):
        # Godot numbers depth first, so Hand is bone 2, though it follows Leg in the file.
        model = gltf_scenes.Scene().node("Hips").node("Arm", "Hips").node("Leg", "Hips").node("Hand", "Arm", (1, 0, 0))
        model.node("Skin", box=((0, 0, 0), (1, 1, 1)), joint="Hips").document["skins"][0]["joints"] = [0, 1, 2, 3]
        self.write("model.gltf", model.text())
        scene = Scene().node("Root", "Node3D").node("A", instance="model.gltf").node("B", instance="model.gltf")
        scene.node("A/Skeleton3D", **{"bones/1/scale": (2, 2, 2), "bones/2/position": (0, 3, 0),
                                      "bones/9/scale": (5, 5, 5)})
        world = self.world(scene)
        self.assertEqual([world[f"/Root/{name}/Skeleton3D/Hips/Arm/Hand"][9:] for name in "AB"], [[0, 6, 0], [1, 0, 0]])

    def test_a_skinned_mesh_loses_its_own_transform(self):
        model = gltf_scenes.Scene().node("Hips")
        model.node("Skin", scale=(100, 100, 100), box=((0, 0, 0), (1, 1, 1)), joint="Hips")
        self.write("model.gltf", model.text())
        world = self.world(Scene().node("Root", "Node3D").node("Model", instance="model.gltf"))
        self.assertEqual(world["/Root/Model/Skeleton3D/Skin"], [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
        self.assertEqual(self.report("scene.tscn")["files"][0]["findings"], [])

    def test_poses_and_keys_of_an_fbx_models_bones_that_are_not_found_are_named(self):
        model = fbx_writer.Fbx()
        model.node("Armature")
        self.write("model.fbx", model.binary())
        scene = Scene().node("Root", "Node3D").node("Model", instance="model.fbx")
        scene.node("Model/Armature/Skeleton3D", **{"bones/0/scale": (2, 2, 2)})
        scene.player({"land": scene.clip(scene.packed("scale", "Model/Armature/Skeleton3D:Hips", {0: (1, 2, 1)}))})
        self.write("scene.tscn", scene.text())
        [file] = self.report("scene.tscn")["files"]
        self.assertEqual(file["unsimulated"],
                         ["keys of bones that were not found (Hips)", "the saved poses of bones (Skeleton3D)"])


class AnimationTrees(GodotProject):
    def test_a_layer_at_full_strength_keeps_a_scale_from_zero(self):
        for name, (scene, height) in layered_scenes().items():
            with self.subTest(name):
                self.write("scene.tscn", scene.text())
                [file] = self.report("scene.tscn")["files"]
                zeroed = [finding["clip"] for finding in file["findings"] if finding["kind"] == "left-over"]
                self.assertEqual(zeroed, ["idle"] if height == 0 else [])

    def test_a_3d_scale_track_that_falls_back_on_1_is_named(self):
        for size, has_reset, count in (1, False, 0), (2, False, 1), (2, True, 0):
            self.write("scene.tscn", tree_with_3d_scale(size, has_reset).text())
            [file] = self.report("scene.tscn")["files"]
            self.assertEqual(sum("gives Box a scale of 1 through idle" in notice for notice in file["notices"]), count)


class Pictures(GodotProject):
    def test_keys_choose_the_cell_and_hide_it(self):
        # The left cell is full, and a quarter of the right one.
        self.write("sheet.png", png(32, 16, lambda x, y: (0, 0, 0, 255 * (x < 20))))
        scene = Scene().node("Root", "Node2D").sprite("Sprite", "sheet.png", hframes=2)
        scene.player({"blink": scene.clip(scene.track("Sprite:frame", {0: 0, 0.3: 1}, update=1),
                                          scene.track(".:visible", {0: True, 0.6: False}, update=1),
                                          scene.track(".:scale", {0: (1, 1), 0.9: (1, 1), 1: (1, 2)}))})
        self.assert_near([self.pose(scene, "blink", time)["area"]["xy"] for time in (0.1, 0.4, 0.7)], [256, 64, 0])

    def test_a_track_of_any_manner_may_choose_the_cell(self):
        # Of eight cells, only the last is drawn.
        self.write("sheet.png", png(64, 8, lambda x, y: (0, 0, 0, 255 * (x >= 56))))
        scene = Scene().node("Root", "Node2D").sprite("Sprite", "sheet.png", hframes=8)
        grow = scene.track(".:scale", {0: (1, 1), 0.9: (1, 1), 1: (1, 2)})
        frames = {0: 0, 0.1: 0, 0.2: 0, 0.3: 0, 0.4: 0, 0.5: 7}
        scene.player({"stepped": scene.clip(scene.track("Sprite:frame", frames, interp=3, update=1), grow),
                      "bezier": scene.clip({**scene.bezier("Sprite:frame", {0: 0, 0.5: 7}), "interp": 0}, grow)})
        for clip in "stepped", "bezier":
            self.assert_near([self.pose(scene, clip, time)["area"]["xy"] for time in (0.3, 0.6)], [0, 64])

    def test_a_polygon_follows_its_bones(self):
        scene = Scene().node("Root", "Node2D").node("Skeleton", "Skeleton2D")
        scene.node("Skeleton/Top", "Bone2D", position=(0, -30), rest="Transform2D(1, 0, 0, 1, 0, -10)")
        scene.node("Skin", "Polygon2D", polygon="PackedVector2Array(0, 0, 10, 0, 10, -10, 0, -10)",
                   skeleton='NodePath("../Skeleton")', bones='["Top", PackedFloat32Array(0, 0, 0.5, 0.5)]')
        self.assertAlmostEqual(self.pose(scene)["area"]["xy"], 10 * 30, places=3)


class BadInput(GodotProject):
    def file(self, name="scene.tscn", status=None):
        return next(file for file in self.report(name, status=status)["files"] if file["path"] == name)

    def test_damage_in_the_scene_is_an_error_with_its_line(self):
        lines = landing().text().split("\n")
        for cause, text in {"merge conflict": "<<<<<<< HEAD", "was expected": "scale = Vector2(1 2)"}.items():
            self.write("scene.tscn", "\n".join([*lines[:6], text, *lines[6:]]))
            self.assertRegex(self.file(status=2)["error"]["message"], f"line 7: .*{cause}")
        self.write("scene.tscn", LFS_POINTER)
        self.assertEqual(self.file(status=2)["error"]["code"], "lfs-pointer")

    def test_a_length_that_cannot_be_played_names_its_line(self):
        for length, cause in ("nan", "line 6: .*not finite"), (9000.0, "line 5: .*frames to sample"):
            scene = Scene().node("Root", "Node2D").sprite("Sprite", hframes=2)
            scene.player({"run": scene.clip(scene.track("Sprite:frame", {0: 0, 1: 1}), length=length)})
            self.write("scene.tscn", scene.text())
            self.assertRegex(self.file(status=2)["error"]["message"], cause)

    def test_an_escape_of_half_a_character_is_replaced(self):
        self.assertIn("/Root/a\ufffd", "".join(self.world(Scene().node("Root", "Node2D").node("a\\ud800", "Node2D"))))

    def test_what_cannot_be_read_is_named_and_the_rest_is_linted(self):
        scene = landing().sprite("Hat", "hat.png").node("Pet", instance="pet.tscn").node("Gun", instance="gun.glb")
        scene.player({"wave": scene.link("Animation", "wave.tres")}, "Second")
        self.write("scene.tscn", scene.text())
        for content, cause in (None, "such file"), (LFS_POINTER, "LFS"), ("[gd_scene\n", ""):
            for name in ("hat.png", "pet.tscn", "gun.glb", "wave.tres") if content else ():
                self.write(name, content)
            file = self.file()
            self.assertEqual([finding["check"] for finding in file["findings"]], ["anchor-displacement"])
            for line, name in enumerate(["hat.png", "pet.tscn", "gun.glb", "wave.tres"], 4):
                self.assertRegex("\n".join(file["notices"]), f'scene.tscn: line {line}: "res://{name}".*{cause}')

    def test_a_merge_conflict_in_a_linked_file_is_an_error(self):
        scene = landing().node("Pet", instance="pet.tscn")
        self.write("scene.tscn", scene.player({"wave": scene.link("Animation", "wave.tres")}, "Second").text())
        whole = {"pet.tscn": Scene().node("Pet", "Node2D").text(),
                 "wave.tres": scene.resource_text("Animation", {"length": 1.0})}
        for conflicted in whole:
            for name, text in whole.items():
                self.write(name, text.replace("\n", "\n<<<<<<< HEAD\n", name == conflicted))
            self.assertRegex(self.file(status=2)["error"]["message"], f"{conflicted}: line 2: .*merge conflict")

    def test_a_damaged_track_is_named_and_the_others_play(self):
        scene = Scene().body().sprite("Sprite")
        broken = scene.track("Sprite:position", {0: (0, 0)})
        broken["keys"] = broken["keys"].replace("(0),", "(0, 1),")
        scene.player({"land": scene.clip(broken, scene.track("Sprite:scale", SQUASH), length=0.3)})
        self.write("scene.tscn", scene.text())
        file = self.file()
        self.assertRegex(file["notices"][0], "line 14: track 0 .*differ in number")
        self.assertEqual(len(file["findings"]), 1)

    def test_a_cycle_of_instances_is_an_error(self):
        self.write("scene.tscn", landing().node("Pet", instance="pet.tscn").text())
        self.write("pet.tscn", Scene().node("Pet", "Node2D").node("Owner", instance="scene.tscn").text())
        self.assertRegex(self.file(status=2)["error"]["message"],
                         "pet.tscn: line 7: .*scene.tscn → pet.tscn → scene.tscn")

    def test_instances_that_multiply_are_refused_before_they_are_made(self):
        self.write("0.tscn", landing().text())
        for level in range(1, 30):
            scene = Scene().node("Root", "Node2D")
            for copy in range(10):
                scene.node(f"Copy{copy}", instance=f"{level - 1}.tscn")
            self.write(f"{level}.tscn", scene.text())
        self.assertEqual(self.file("29.tscn", status=2)["error"]["code"], "too-large")


class Samples(CliTest):
    def test_each_has_its_one_fault_and_each_repair_none(self):
        # An arm at 45 degrees under a scale of (x, y) leans by asin((x * x - y * y) / (x * x + y * y)).
        expected = {"land_floats": ("inferred", 16 * 0.3), "ball_floats": ("inferred", 0.5 * 0.3),
                    "idle_creeps": ("drift", 1.1**2), "scaled_twice": ("double-scale", 0.7),
                    "arm_shears": ("inherited", math.degrees(math.asin(1.2 / 2.18))),
                    "duck_stays": ("left-over", None), "tree_zeroes": ("left-over", None),
                    "body_scaled": ("collider", None)}
        files = {file["path"]: file for file in self.report(".", cwd=SAMPLES / "godot")["files"]}
        self.assertCountEqual(files, [f"{name}{end}.tscn" for name in expected for end in ("", "_fixed")])
        for name, (kind, value) in expected.items():
            with self.subTest(name):
                [finding] = files[f"{name}.tscn"]["findings"]
                self.assertEqual(finding["kind"], kind)
                if value:
                    self.assertAlmostEqual(finding["value"], value, delta=0.005 * value)
                self.assertEqual([f for f in files[f"{name}_fixed.tscn"]["findings"] if f["severity"] != "note"], [])
