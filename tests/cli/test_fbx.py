"""FBX files that the tests write, posed and linted by the program."""
import math

from harness import SHARED, CliTest, needs_shared
from rigs import skew_at_45

from fbx_writer import Fbx, Record, arm

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]


class FbxTest(CliTest):
    def pose(self, scene, *args):
        return self.sample(self.write("scene.fbx", scene.binary()), *args)

    def assert_world(self, pose, name, expected):
        (world,) = [node["world"] for node in pose["nodes"] if node["name"] == name]
        self.assertLess(math.dist(world, expected), 1e-5, f"{name}: {world}")

    def assert_area(self, pose, expected):
        self.assertAlmostEqual(pose["area"]["xy"], expected, delta=0.005 * expected)


class Poses(FbxTest):
    def test_every_version_and_encoding_gives_one_pose(self):
        # Hand's axes are (1, 1) and (-1, 1) over root 2, with x doubled.
        h = math.sqrt(0.5)
        for version in (6100, 7100, 7400, 7500, 7700):
            scene = arm(version)
            for encoding, content in enumerate((scene.text(), scene.binary(), scene.binary(big_endian=True))):
                with self.subTest(version=version, encoding=encoding):
                    pose = self.sample(self.write("arm.bin", content), "--clip", "Reach", "--frame", 30)
                    self.assert_world(pose, "Hand", [2 * h, h, 0, -2 * h, h, 0, 0, 0, 1, 2, 0, 0])
                    self.assert_area(self.sample("arm.bin"), 2)

    def test_inherit_types(self):
        # A child turned a quarter under scale (2, 1, 1), under an even 3.
        for kind, x_length, y_length in ((1, 3, 6), (0, 6, 3), (2, 3, 3)):
            scene = Fbx()
            parent = scene.node("Parent", scene.node("Top", Lcl_Scaling=(3, 3, 3)), Lcl_Scaling=(2, 1, 1))
            scene.node("Child", parent, Lcl_Translation=(1, 0, 0), Lcl_Rotation=(0, 0, 90), InheritType=kind)
            self.assert_world(self.pose(scene), "Child", [0, x_length, 0, -y_length, 0, 0, 0, 0, 3, 6, 0, 0])

    def test_pivots_and_fixed_turns(self):
        # The turn is 30 + 90 - 30. The origin is scaled about (1, 0) to (-1, 0), shifted to (-1, 3),
        # turned about (0, 1) to (-2, 0), and shifted by (10, 0) and (0, 20).
        scene = Fbx()
        scene.node("Box", PreRotation=(0, 0, 30), Lcl_Rotation=(0, 0, 90), PostRotation=(0, 0, 30),
                   Lcl_Scaling=(2, 1, 1), ScalingPivot=(1, 0, 0), ScalingOffset=(0, 3, 0),
                   RotationPivot=(0, 1, 0), RotationOffset=(10, 0, 0), Lcl_Translation=(0, 20, 0))
        self.assert_world(self.pose(scene), "Box", [0, 2, 0, -1, 0, 0, 0, 0, 1, 8, 20, 0])

    def test_a_geometric_transform_moves_the_mesh_and_not_the_node(self):
        scene = Fbx()
        scene.polygon('The "Box"', SQUARE, GeometricScaling=(2, 3, 1), GeometricRotation=(60, 0, 0))
        pose = self.sample(self.write("box.fbx", scene.text()))
        self.assert_world(pose, 'The "Box"', [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
        self.assert_area(pose, 2 * 3 * 0.5)

    def test_a_concave_polygon_adds_no_area(self):
        # A dart: a triangle of area 4 less one of area 2. A fan from its first corner would cover 4.
        scene = Fbx()
        scene.polygon("Dart", [(0, 0, 0), (2, 1, 0), (4, 0, 0), (2, 2, 0)])
        self.assert_area(self.pose(scene), 2)

    def test_in_between_shapes(self):
        # The top edge rises by 1 at 50% and by 1.5 at 100%, and runs on past both ends.
        scene = Fbx()
        shapes = {percent: {2: (0, rise, 0), 3: (0, rise, 0)} for percent, rise in ((100, 1.5), (50, 1))}
        channel = scene.channel(scene.polygon("Box", SQUARE), "Rise", shapes)
        scene.key(scene.take("Grow", 2), channel, "DeformPercent", DeformPercent=[(0, -25), (2, 175)])
        for time_s, rise in ((0, -0.5), (0.5, 0.5), (1, 1.25), (2, 2.25)):
            self.assert_area(self.pose(scene, "--clip", "Grow", "--time", time_s), 1 + rise)

    def test_dual_quaternions_keep_the_area_that_linear_blending_loses(self):
        # Halfway between turns of 0 and 120 degrees, linear blending shrinks lengths by cos 60.
        for kind, length in (("Linear", 0.5), ("DualQuaternion", 1), ("Blend", 0.75)):
            scene = Fbx()
            skin = scene.skin(scene.polygon("Box", SQUARE))
            skin.children += [Record("SkinningType", [kind]), scene.array("Indexes", "i", [0, 1, 2, 3]),
                              scene.array("BlendWeights", "d", [0.5] * 4)]
            for name, angle in (("Still", 0), ("Turned", 120)):
                scene.cluster(skin, scene.node(name, Lcl_Rotation=(0, 0, angle)), dict.fromkeys(range(4), 3))
            self.assert_area(self.pose(scene), length ** 2)

    def test_a_layer_with_a_keyed_weight_adds_to_the_base(self):
        scene = Fbx()
        box = scene.node("Box", Lcl_Translation=(0, 7, 0))
        scene.key(scene.take("Slide"), box, "Lcl Translation", X=[(0, 0), (1, 2)])
        (stack,) = [record for record in scene.objects if record.name == "AnimationStack"]
        layer = scene.add("AnimationLayer", "Extra", "", stack)
        scene.key(layer, box, "Lcl Translation", X=[(0, 10)])
        scene.key(layer, layer, "Weight", Weight=[(0, 0), (1, 100)])
        self.assert_world(self.pose(scene, "--clip", "Slide", "--time", 0.5), "Box",
                          [1, 0, 0, 0, 1, 0, 0, 0, 1, 1 + 5, 7, 0])

    def test_layers_compose_their_angles_as_xyz_in_any_order(self):
        # As XYZ, a turn about x that comes before one about z has just those angles, and so has one about y.
        for order in range(6):
            for base, added in (((0, 0, 50), (30, 0, 0)), ((0, 0, 50), (20, 120, 0))):
                scene = Fbx()
                box = scene.node("Box", RotationOrder=order)
                scene.node("Plain", RotationOrder=order, Lcl_Rotation=tuple(map(sum, zip(base, added))))
                take = scene.take("Turn")
                (stack,) = [record for record in scene.objects if record.name == "AnimationStack"]
                for layer, angles in ((take, base), (scene.add("AnimationLayer", "Extra", "", stack), added)):
                    scene.key(layer, box, "Lcl Rotation", **{axis: [(0, angle)] for axis, angle in zip("XYZ", angles)})
                pose = self.pose(scene, "--clip", "Turn", "--time", 0)
                self.assert_world(pose, "Box", pose["nodes"][1]["world"])


class Exporters(FbxTest):
    def test_a_record_with_no_children_may_have_an_end_offset_of_zero(self):
        for version, word in ((7400, 4), (7500, 8)):
            whole = arm(version).binary()

            def zeroed(name):
                at = whole.index(bytes([len(name)]) + name) - 3 * word
                return self.write("a.fbx", whole[:at] + bytes(word) + whole[at + word:])

            for name in (b"FBXVersion", b"Vertices", b"KeyTime"):
                self.assertEqual(self.findings(zeroed(name)), self.findings(self.write("a.fbx", whole)))
            self.assertIn("end offset 0", self.riglint(zeroed(b"Geometry"), status=2).stderr)

    def test_a_skinned_mesh_that_maya_would_move_twice_is_named(self):
        def left_out(program="Maya", keys=None, **values):
            scene = Fbx(program=program)
            top = scene.node("Top", **values)
            mesh = scene.polygon("Body", [(0, 0, 0), (1, 0, 0), (0, 1, 0)], top)
            scene.cluster(scene.skin(mesh), scene.node("Bone"), {0: 1, 1: 1, 2: 1})
            if keys:
                scene.key(scene.take("Grow"), top, "Lcl Scaling", X=keys)
            return "".join(self.report(self.write("a.fbx", scene.binary()))["files"][0]["unsimulated"])

        for moved in ({"Lcl_Scaling": (1, 2, 1)}, {"Lcl_Translation": (0, 0, 2)}, {"keys": [(0, 1), (1, 2)]}):
            self.assertIn("twice in Maya and once here (Body)", left_out(**moved))
            self.assertEqual(left_out("Blender", **moved), "")
        self.assertEqual(left_out(keys=[(0, 1), (1, 1)]), "")


class Findings(FbxTest):
    def shear(self, scene):
        found = self.findings(self.write("arm.fbx", scene.binary()), notes=True)
        return [finding for finding in found if finding["check"] == "shear"]

    def test_a_fix_is_in_the_words_of_the_program(self):
        for program, words in (("Maya", "Segment Scale Compensate"), ("3ds Max", "Skin modifier"),
                               ("MotionBuilder", "plot the take"), ("Blender", "vertex group"),
                               ("Other", "childless bone")):
            (finding,) = self.shear(arm(program=program))
            self.assertEqual((finding["severity"], finding["cause"]), ("error", "Arm"))
            self.assertAlmostEqual(finding["value"], math.degrees(math.asin(3 / 5)), delta=0.05)
            self.assertIn(words, finding["fix"])

    def test_segment_scale_compensate_gets_one_note_and_passes(self):
        scene = arm(inherit=2)
        upper, hand = scene.objects[:2]
        again = scene.take("Again")
        scene.key(again, upper, "Lcl Scaling", X=[(0, 1), (0.5, 1.5), (1, 1)])
        scene.key(again, hand, "Lcl Rotation", Z=[(0, 45)])
        (note,) = self.shear(scene)
        self.assertEqual([note[key] for key in ("severity", "kind", "clip", "cause", "node")],
                         ["note", "engine", "Reach", "Arm", "Hand"])
        self.assertAlmostEqual(note["value"], math.degrees(math.asin(3 / 5)), delta=0.05)
        done = self.riglint("arm.fbx", "--fail-on", "warning", status=0)
        self.assertIn("segment scale compensate", done.stdout)

    def test_a_file_saved_mid_squash_is_measured_from_its_bind_pose(self):
        # The box stands on the floor and scales about its middle: half its height lifts it by a quarter.
        scene = Fbx()
        bone = scene.node("Body", Lcl_Translation=(0, 0.5, 0), Lcl_Scaling=(2, 0.5, 1))
        skin = scene.skin(scene.polygon("Box", SQUARE))
        scene.cluster(skin, bone, dict.fromkeys(range(4), 1), at=(0, 0.5, 0))
        scene.key(scene.take("Land"), bone, "Lcl Scaling",
                  X=[(0, 1), (0.5, 2), (1, 1)], Y=[(0, 1), (0.5, 0.5), (1, 1)])
        (finding,) = self.findings(self.write("box.fbx", scene.binary()))
        self.assertEqual((finding["check"], finding["worst_frame"]), ("anchor-displacement", 15))
        self.assertAlmostEqual(finding["value"], 0.25, places=3)

    def test_clusters_that_are_also_linked_to_the_geometry_are_known(self):
        scene = arm()
        plain = self.pose(scene, "--clip", "Reach", "--frame", 30)
        (strip,) = [record for record in scene.objects if (record.name, record.values[-1]) == ("Geometry", "Mesh")]
        for record in scene.objects:
            if record.values[-1] == "Cluster":
                scene.link(record, strip)
        self.assertEqual(self.pose(scene, "--clip", "Reach", "--frame", 30), plain)
        self.assertEqual(plain["unsimulated"], [])
        scene.add("Deformer", "Stray", "Cluster", strip)
        self.assertEqual(self.pose(scene)["unsimulated"], ["unknown deformers (Strip)"])

    def test_a_bad_key_is_reported_and_the_rest_is_linted(self):
        scene = arm(take=False)
        scene.key(scene.take("Bad"), scene.objects[0], "Lcl Scaling", X=[(0, 1), (0.5, math.nan), (1, 1)])
        (file,) = self.report(self.write("arm.fbx", scene.binary()), status=0)["files"]
        self.assertEqual(file["unsimulated"], ["damaged keys (Arm)"])

    def test_a_truncated_file_is_an_error_that_stops_no_other(self):
        self.write("a.fbx", arm().binary()[:1000])
        self.write("b.fbx", arm().text())
        cut, whole = self.report(".", status=2)["files"]
        self.assertRegex(cut["error"]["message"], r"byte \d+: the file is truncated")
        self.assertEqual([finding["check"] for finding in whole["findings"]], ["shear"])

    @needs_shared
    def test_every_public_file_is_read(self):
        files = self.report(SHARED / "corpus" / "fbx", "--no-config")["files"]
        count = len(list(SHARED.glob("corpus/fbx/*/*.fbx")))
        self.assertEqual([file["error"] for file in files], [None] * count)


class ClipFileRest(FbxTest):
    def take(self, static, widths, height=1):
        """No mesh. Body was saved `static` wide, and has these widths on frames 0, 15 and 30, over a turned Arm."""
        scene = Fbx()
        body = scene.node("Body", Lcl_Scaling=(static, height, height))
        scene.node("Arm", body, Lcl_Translation=(0, 1, 0), Lcl_Rotation=(0, 0, 45))
        scene.key(scene.take("Land"), body, "Lcl Scaling", X=list(zip((0, 0.5, 1), widths)))
        return self.write("take.fbx", scene.binary())

    def assert_rest(self, path, remark, clip, ratio):
        self.assertIn(f"- Body{remark}\n", self.riglint("inspect", path).stdout)
        (finding,) = self.findings(path, "--select", "shear", notes=True)
        self.assertEqual(finding["clip"], clip)
        self.assertAlmostEqual(finding["value"], skew_at_45(ratio), delta=0.01)

    def test_a_take_saved_mid_squash_rests_where_it_starts(self):
        self.assert_rest(self.take(2, (1, 2, 1)), "", "Land", 2)
        self.assert_rest(self.take(150, (100, 200, 100), height=100), "  [scale (100, 100, 100)]", "Land", 2)

    def test_a_take_cut_mid_squash_rests_where_it_passes_1(self):
        self.assert_rest(self.take(2, (2, 0.8, 2)), "", "Land", 2)

    def test_a_take_that_is_never_even_has_its_finding_in_the_clip(self):
        self.assert_rest(self.take(3, (3, 2, 1.5)), "  [scale (1.5, 1, 1)]", "Land", 3)

    def test_a_scale_that_no_key_changes_is_still_a_fault_of_the_rest_pose(self):
        self.assert_rest(self.take(2, (2, 2, 2)), "  [scale (2, 1, 1)]", None, 2)
