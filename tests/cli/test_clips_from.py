"""A rig in one file, with its clips in another."""
import base64
import json
import math
import struct

from harness import SHARED, CliTest, needs_shared

from fbx_writer import Fbx, arm

H = math.sqrt(0.5)
REACHING_AXES = [2 * H, H, 0, -2 * H, H, 0, 0, 0, 1]  # a turn of 45 degrees, under a scale of (2, 1, 1)
STRETCH = [(0, 1), (1, 2), (2, 1)]


def gltf_arm(names=("Arm", "Hand"), clip=True):
    """The FBX writer's arm in metres, with a triangle in its hand. Reach also plays the triangle's morph."""
    accessors, data = [], b""

    def accessor(kind, *rows):
        nonlocal data
        accessors.append({"bufferView": 0, "byteOffset": len(data), "componentType": 5126, "type": kind,
                          "count": len(rows)})
        data += b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        return len(accessors) - 1

    primitive = {"attributes": {"POSITION": accessor("VEC3", (0, 0, 0), (0.01, 0, 0), (0, 0.01, 0))},
                 "targets": [{"POSITION": accessor("VEC3", (0, 0, 0), (0, 0, 0), (0, 0.01, 0))}]}
    times = accessor("SCALAR", (0,), (1,), (2,))
    turned = (0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8))
    keys = [(0, "scale", accessor("VEC3", (1, 1, 1), (2, 1, 1), (1, 1, 1))),
            (1, "rotation", accessor("VEC4", (0, 0, 0, 1), turned, (0, 0, 0, 1))),
            (2, "weights", accessor("SCALAR", (0,), (1,), (0,)))]
    reach = {"name": "Reach", "samplers": [{"input": times, "output": output} for _, _, output in keys],
             "channels": [{"sampler": node, "target": {"node": node, "path": path}}
                          for node, path, _ in keys]}
    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "meshes": [{"primitives": [primitive]}],
            "nodes": [{"name": names[0], "children": [1]},
                      {"name": names[1], "translation": [0.01, 0, 0], "children": [2]},
                      {"name": "Prop", "mesh": 0}],
            "accessors": accessors, "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64,"
                         + base64.b64encode(data).decode()}], **({"animations": [reach]} if clip else {})}


def fbx_clip(length=1, top=None, hand=None, turn=(0, 45, 0), **settings):
    """Reach with no mesh. `top` and `hand` are properties of a node above the arm, and of the hand."""
    scene = Fbx(**settings)
    upper = scene.node("Arm", scene.node("Top", **top) if top else None)
    lower = scene.node("Hand", upper, Lcl_Translation=(length, 0, 0), **(hand or {}))
    take = scene.take("Reach", 2)
    scene.key(take, upper, "Lcl Scaling", X=STRETCH)
    scene.key(take, lower, "Lcl Rotation", Z=list(enumerate(turn)))
    scene.key(take, lower, "Lcl Translation", X=[(0, length)])
    return scene


class ClipsFrom(CliTest):
    def files(self, rig, clips):
        paths = [self.write(f"{name}.fbx", source.binary()) if isinstance(source, Fbx)
                 else self.write(f"{name}.gltf", source) for name, source in (("rig", rig), ("clips", clips))]
        return paths[0].name, "--clips-from", paths[1].name

    def pose(self, rig, clips, time_s=1):
        return self.sample(*self.files(rig, clips), "--clip", "Reach", "--time", time_s)

    def assert_hand(self, pose, axes, origin):
        (world,) = [node["world"] for node in pose["nodes"] if node["name"].endswith("Hand")]
        self.assertLess(math.dist(world, axes + origin), 1e-5, world)

    def test_namespaces_are_matched(self):
        self.assert_hand(self.pose(arm(take=False, prefix="hero:"), arm(prefix="mixamorig:")),
                         REACHING_AXES, [2, 0, 0])
        self.assert_hand(self.pose(gltf_arm(("mixamorig_Arm", "mixamorig_Hand")), arm(prefix="mixamorig:")),
                         REACHING_AXES, [0.02, 0, 0])

    def test_fbx_and_gltf_lend_each_other_clips(self):
        for rig, clips, reach in ((gltf_arm(clip=False), fbx_clip(), 0.02), (arm(take=False), gltf_arm(), 2)):
            self.assert_hand(self.pose(rig, clips), REACHING_AXES, [reach, 0, 0])
            (finding,) = self.findings(*self.files(rig, clips))
            self.assertEqual((finding["check"], finding["cause"], finding["clip"]), ("shear", "Arm", "Reach"))
            self.assertAlmostEqual(finding["value"], math.degrees(math.asin(3 / 5)), delta=0.05)

    def test_units_axes_and_pre_rotations_are_converted(self):
        same_arms = {
            "millimetres": fbx_clip(length=10, UnitScaleFactor=0.1),
            "metres under a scale of 100": fbx_clip(length=0.01, top={"Lcl_Scaling": (100, 100, 100)}),
            "z up": fbx_clip(top={"Lcl_Rotation": (90, 0, 0)}, UpAxis=2, FrontAxis=1, FrontAxisSign=-1),
            "pre-rotation": fbx_clip(hand={"PreRotation": (0, 0, 30)}, turn=(-30, 15, -30))}
        for name, clips in same_arms.items():
            with self.subTest(name):
                self.assert_hand(self.pose(arm(take=False), clips), REACHING_AXES, [2, 0, 0])

    def test_a_rig_with_pivots_is_posed_as_the_clip_file_is(self):
        rig = arm(take=False)
        rig.objects[1].children = [rig.properties({"Lcl_Translation": (1, 0, 0), "RotationPivot": (0, 3, 0),
                                                   "PostRotation": (10, 20, 30), "RotationOrder": 4})]
        self.assert_hand(self.pose(rig, fbx_clip()), REACHING_AXES, [2, 0, 0])

    def test_bones_that_point_along_another_axis_are_turned_to_fit(self):
        # The same arm with its bones along y: each is turned by -90 degrees, and stretches in y.
        clips = Fbx()
        upper = clips.node("Arm", Lcl_Rotation=(0, 0, -90))
        hand = clips.node("Hand", upper, Lcl_Translation=(0, 1, 0))
        take = clips.take("Reach", 2)
        clips.key(take, upper, "Lcl Scaling", Y=STRETCH)
        clips.key(take, hand, "Lcl Rotation", Z=[(0, 0), (1, 45)])
        self.assert_hand(self.pose(arm(take=False), clips), REACHING_AXES, [2, 0, 0])

    def test_baked_angles_do_not_jump_at_a_half_turn(self):
        # 181.5 degrees, between the frames at 176 and 187.
        pose = self.pose(arm(take=False), fbx_clip(length=10, turn=(0, 330, 330), UnitScaleFactor=0.1), 0.55)
        cos, sin = math.cos(math.radians(181.5)), math.sin(math.radians(181.5))
        self.assert_hand(pose, [1.55 * cos, sin, 0, -1.55 * sin, cos, 0, 0, 0, 1], [1.55, 0, 0])

    def test_segment_scale_compensate_comes_with_the_clip(self):
        self.assert_hand(self.pose(gltf_arm(clip=False), arm(inherit=2)),
                         [H, H, 0, -H, H, 0, 0, 0, 1], [0.02, 0, 0])

    def test_the_motion_of_a_node_that_the_rig_lacks_is_kept(self):
        clips = fbx_clip(top={"Lcl_Translation": (0, 0, 0)})
        (layer,) = [record for record in clips.objects if record.name == "AnimationLayer"]
        clips.key(layer, clips.objects[0], "Lcl Translation", Y=[(0, 0), (2, 10)])
        self.assert_hand(self.pose(arm(take=False), clips), REACHING_AXES, [2, 5, 0])

    def test_morphs_are_matched_by_order_where_they_have_no_names(self):
        # The morph doubles a triangle of area 0.5, and the arm doubles it again.
        rig = Fbx()
        hand = rig.node("Hand", rig.node("Arm"), Lcl_Translation=(1, 0, 0))
        prop = rig.polygon("Prop", [(0, 0, 0), (1, 0, 0), (0, 1, 0)], hand)
        rig.channel(prop, "Tall", {100: {2: (0, 1, 0)}})
        self.assertAlmostEqual(self.pose(rig, gltf_arm())["area"]["xy"], 2, delta=0.01)

    def test_what_does_not_match_is_said(self):
        flat = Fbx()
        flat.node("Arm")
        flat.node("Hand")
        turned = Fbx()
        turned.node("Hand", turned.node("Arm"), Lcl_Translation=(H, H, 0))
        for rig, clips, status, words in (
                (arm(take=False), gltf_arm(("Arm", "Paw")), 0, "clips.gltf keys Paw, which the rig lacks"),
                (arm(take=False), gltf_arm(), 1, "clips.gltf keys Prop.0, which the rig lacks"),
                (flat, fbx_clip(), 0, "clips.fbx has another parent than the rig for Hand"),
                (turned, fbx_clip(), 0, "clips.fbx has other bone axes or proportions than the rig at Arm"),
                (arm(take=False), fbx_clip(length=1.5), 1, "keys bones 1.5 times as long as the rig's"),
                (arm(take=False), fbx_clip(length=100), 2, "its bones are 100 times as long as the rig's"),
                (arm(take=False), gltf_arm(("Leg", "Foot")), 2,
                 "they key Leg and Foot, and the rig has Arm, Hand and Strip"),
                (arm(take=False), arm(take=False), 2, "it has no clips")):
            with self.subTest(words):
                done = self.riglint(*self.files(rig, clips), status=status)
                self.assertIn(words, done.stdout + done.stderr)

    def test_the_configuration_adds_clips_and_the_flag_replaces_them(self):
        rig = arm(take=False)
        rig.take("Own")
        arguments = self.files(rig, gltf_arm())
        self.write("riglint.toml", '[[rig]]\nfiles = ["rig.fbx"]\nclips_from = ["*.gltf"]\n')
        for given, names in ((arguments[:1], ["Own", "Reach"]), (arguments, ["Reach"])):
            (file,) = self.report(*given)["files"]
            self.assertEqual([clip["name"] for clip in file["clips"]], names)

    @needs_shared
    def test_a_blender_rig_lints_alike_with_the_clips_of_its_other_export(self):
        def verdicts(*args):
            return sorted((f["check"], f["cause"]) for f in self.findings(*args, notes=True))

        for glb in sorted(SHARED.glob("faults/blender/*.glb")):
            for rig, clips in ((glb, glb.with_suffix(".fbx")), (glb.with_suffix(".fbx"), glb)):
                with self.subTest(rig.name):
                    self.assertEqual(verdicts(rig, "--clips-from", clips), verdicts(clips))


class SeveralFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.write("rig.gltf", gltf_arm(clip=False))
        for name in ("a", "b"):
            clips = gltf_arm()
            clips["animations"][0]["name"] = name
            self.write(f"{name}.gltf", clips)

    def clips_by_rig(self, *args):
        done = self.riglint("--format", "json", *args)
        files = json.loads(done.stdout)["files"]
        return {file["path"]: [clip["name"] for clip in file["clips"]] for file in files}, done.stderr

    def test_after_the_rigs_the_flag_takes_every_file(self):
        for args in (["--clips-from", "a.gltf", "b.gltf"], ["--clips-from", "a.gltf", "--clips-from", "b.gltf"]):
            self.assertEqual(self.clips_by_rig("rig.gltf", *args), ({"rig.gltf": ["a", "b"]}, ""))
        compared, = self.json_of("diff", "rig.gltf", "rig.gltf", "--clips-from", "a.gltf", "b.gltf")["files"]
        self.assertEqual([clip["name"] for clip in compared["clips"]], ["a", "b"])
        fixed, = self.json_of("fix", "rig.gltf", "--clips-from", "a.gltf", "b.gltf", "--dry-run")["files"]
        self.assertEqual({finding["clip"] for finding in fixed["findings"]}, {"a", "b"})

    def test_before_the_rigs_it_takes_one_and_says_so(self):
        self.assertEqual(self.clips_by_rig("--clips-from", "a.gltf", "rig.gltf"), ({"rig.gltf": ["a"]}, ""))
        clips, said = self.clips_by_rig("--clips-from", "a.gltf", "b.gltf", "rig.gltf")
        self.assertEqual(set(clips), {"b.gltf", "rig.gltf"})
        self.assertIn("b.gltf is taken for a rig", said)

    def test_another_flag_ends_the_list_and_that_is_said_too(self):
        clips, said = self.clips_by_rig("rig.gltf", "--clips-from", "a.gltf", "-v", "b.gltf")
        self.assertEqual(set(clips), {"b.gltf", "rig.gltf"})
        self.assertIn("b.gltf is taken for a rig", said)

    def test_what_follows_two_dashes_is_a_rig(self):
        clips, said = self.clips_by_rig("rig.gltf", "--clips-from", "a.gltf", "--", "b.gltf")
        self.assertEqual((set(clips), said), ({"b.gltf", "rig.gltf"}, ""))
