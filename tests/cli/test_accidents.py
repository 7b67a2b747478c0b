"""Accidents of skins and keys: each sample, what looks like it but is meant, other formats, and the repairs."""
import json
import math

from fixing import FixTest
from harness import SAMPLES, page_data, read_json, unlisted, validate
from fbx_writer import Fbx, arm
from make_accidents import ACCIDENTS, POSITIONS, add_mesh, column_gltf, packed
from rigs import track
from test_html import area_of

FOLDER = SAMPLES / "accidents"
MOTION = ("--extend-select", "loop-seam")


def chord_share(radius, turn_deg):
    """How far a turn moves a point, in a figure that is 2 high."""
    return radius * math.sin(math.radians(turn_deg / 2))


TOP_RADIUS = math.hypot(0.2, 1)  # of the column's top ring, about Upper
HAND_RADIUS = math.hypot(1, 0.1)
# check, kind, severity, cause, value and displacement
EXPECTED = {
    # The middle ring has half its weight on Upper, and so would take the top half the way.
    "column_unweighted.glb": ("skin", "unweighted", "error", "Column", 4, chord_share(TOP_RADIUS, 30) / 2),
    "column_weight_sum.glb": ("skin", "weight-sum", "warning", "Column", 0.7, 0.3 * math.hypot(0.2, 2, 0.2) / 2),
    "column_not_finite.glb": ("skin", "not-finite", "warning", "Column", 4, None),
    # Upper's offset of 1 is lost, which makes the column 3 high.
    "column_bind_matrix.glb": ("skin", "bind-matrix", "error", "Upper", 1 / 2, 1 / 3),
    # Its thickness is six times its volume of 0.32, over its area of 3.52.
    "column_inside_out.glb": ("skin", "inside-out", "warning", "Column", 20, 6 * 0.32 / 3.52 / 2),
    "column_short.glb": ("loop-seam", "short", "warning", "Upper",
                         *[chord_share(TOP_RADIUS, 30 * math.sin(math.tau / 20))] * 2),
    "column_wait.glb": ("loop-seam", "wait", "warning", "Upper", 4,
                        chord_share(TOP_RADIUS, 30 * math.sin(4 * math.tau / 20))),
    "rest_frame.json": ("pop", "rest-frame", "warning", "arm", *[chord_share(HAND_RADIUS, 70)] * 2),
    # Halfway, the arm points the opposite way.
    "wrap.json": ("pop", "wrap", "error", "arm", 325, chord_share(HAND_RADIUS, 180)),
}
SOUND = ("column.glb", "rest_frame_fixed.json", "wrap_fixed.json")


def arm_rig(*keys, clip="move", prop="rotation"):
    rig = read_json(FOLDER / "wrap.json")
    rig["clips"] = [{"name": clip, "tracks": [track("arm", prop, *keys)]}]
    return rig


class AccidentTest(FixTest):
    def found(self, name, content, *args, notes=False):
        return [finding for finding in self.findings(self.write(name, content), *MOTION, *args, notes=notes)
                if finding["check"] in ("skin", "pop", "loop-seam")]

    def kinds(self, name, content, *args):
        return [finding["kind"] for finding in self.found(name, content, *args)]

    def column_kinds(self, *args, **accident):
        return self.kinds("column.glb", packed(*column_gltf(**accident)), *args)


class Samples(AccidentTest):
    def test_the_samples_are_listed_and_current(self):
        self.assertCountEqual([path.name for path in FOLDER.iterdir()], [*EXPECTED, *SOUND])
        self.assertEqual(unlisted(FOLDER.iterdir()), [])
        for name, accident in ACCIDENTS.items():
            self.assertEqual((FOLDER / name).read_bytes(), packed(*column_gltf(**accident)), name)
        for path in FOLDER.glob("*.json"):
            validate(read_json(path), "rig")

    def test_each_gives_its_one_finding(self):
        for name, (*words, value, displacement) in EXPECTED.items():
            with self.subTest(name):
                (found,) = self.findings(FOLDER / name, *MOTION, notes=True)
                self.assertEqual([found[field] for field in ("check", "kind", "severity", "cause")], words)
                self.assertAlmostEqual(found["value"], value, places=3)
                self.assertAlmostEqual(found["displacement"], displacement, places=3)

    def test_the_sound_ones_give_none(self):
        self.assertEqual(self.findings(*(FOLDER / name for name in SOUND), *MOTION, notes=True), [])


class Skins(AccidentTest):
    def test_weights_of_zero_are_no_weights(self):
        (found,) = self.found("zero.glb", packed(*column_gltf(top_weight=0)))
        self.assertEqual((found["kind"], found["value"]), ("unweighted", 4))

    def test_unweighted_vertices_that_nothing_leaves_are_a_note(self):
        document, buffer = column_gltf(spare_joint=True)
        del document["animations"]
        (found,) = self.found("still.glb", packed(document, buffer), notes=True)
        self.assertEqual((found["kind"], found["severity"]), ("unweighted", "note"))

    def test_a_spare_joint_is_known_by_its_place_and_not_its_name(self):
        document, buffer = column_gltf(spare_joint=True)
        document["nodes"][3]["name"] = "Extra"
        self.assertEqual(self.kinds("renamed.glb", packed(document, buffer)), ["unweighted"])
        document["nodes"][0]["children"].append(document["scenes"][0]["nodes"].pop())
        self.assertEqual(self.kinds("in_the_skeleton.glb", packed(document, buffer)), [])

    def test_a_whole_mesh_with_no_weights_is_left_by_the_one_that_it_touches(self):
        document, buffer = column_gltf()
        for lift, kinds in ((2, ["unweighted"]), (2.5, [])):
            hat = add_mesh(buffer, [(x, lift + y / 10, z) for x, y, z in POSITIONS])
            hat["primitives"][0]["attributes"]["WEIGHTS_0"] = buffer.add("f", "VEC4", [[0, 0, 0, 0]] * 12)
            self.assertEqual(self.kinds("hat.glb", packed(self.with_mesh(document, hat), buffer)), kinds)

    def test_a_wrong_sum_is_a_note_where_the_engine_normalises_and_rounding_is_nothing(self):
        glb = packed(*column_gltf(top_weight=0.7))
        self.assertEqual([found["severity"] for found in self.found("a.glb", glb, "--engine", "godot", notes=True)],
                         ["note"])
        self.assertEqual(self.found("b.glb", packed(*column_gltf(top_weight=254 / 255)), notes=True), [])

    def test_limits_can_be_raised(self):
        self.write("riglint.toml", "[checks.skin]\nwarn = 0.2\nweight_sum = 0.4\nbind_row = 0.6\ninside_out = 0.3\n")
        for accident in ({"spare_joint": True}, {"top_weight": 0.7}, {"by_rows": True}, {"mirrored": True}):
            self.assertEqual(self.column_kinds(**accident), [], accident)

    @staticmethod
    def with_mesh(document, mesh):
        return {**document, "meshes": [*document["meshes"], mesh], "scenes": [{"nodes": [0, 2, 3]}],
                "nodes": [*document["nodes"], {"name": "Second", "mesh": 1, "skin": 0}]}

    def test_a_shell_and_a_hollow_face_inwards_on_purpose(self):
        document, buffer = column_gltf()
        for size, shift, kinds in ((1.1, 0, []), (0.5, 0, []), (1, 0.5, ["inside-out"])):
            places = [(size * x + shift, 1 + size * (y - 1), size * z) for x, y, z in POSITIONS]
            rig = self.with_mesh(document, add_mesh(buffer, places, mirrored=True))
            self.assertEqual(self.kinds("two.glb", packed(rig, buffer)), kinds, size)

    def test_an_open_or_double_sided_mesh_has_no_inside(self):
        document, buffer = column_gltf(mirrored=True)
        primitive = document["meshes"][0]["primitives"][0]
        primitive["material"] = 0
        for flag, kinds in ((True, []), (False, ["inside-out"])):
            document["materials"] = [{"doubleSided": flag}]
            self.assertEqual(self.kinds("sides.glb", packed(document, buffer)), kinds)
        document["accessors"][primitive["indices"]]["count"] -= 6
        self.assertEqual(self.kinds("open.glb", packed(document, buffer)), [])

    def test_a_native_vertex_with_no_weights_may_follow_a_bone_of_its_own_limb(self):
        mesh = {"vertices": [[0, 0], [1, 0], [0, 2]], "faces": [[0, 1, 2]], "weights": [{"bone": 1}, {"bone": 1}, {}]}
        for parent, kinds in (("root", ["unweighted"]), ("cloth", [])):
            rig = {"riglint": 1, "dimensions": 2,
                   "nodes": [{"name": "root"}, {"name": "cloth", "parent": "root", "shape": {"mesh": mesh}},
                             {"name": "bone", "parent": parent}],
                   "clips": [{"name": "go", "tracks": [track("bone", "position.x", (0, 0), (10, 1))]}]}
            self.assertEqual(self.kinds("rig.json", rig), kinds)

    def test_the_report_marks_only_the_triangles_at_fault(self):
        # The stage is 1 high. From the front, the top ring's triangles cover 0.4 by 1, and all of them 0.4 by 2.
        for name, area in (("column_weight_sum.glb", 0.4 / 4), ("column_inside_out.glb", 0.8 / 4)):
            (file,) = page_data(self.riglint("check", FOLDER / name, "--format", "html").stdout)["files"]
            ((finding,),) = file["causes"]
            (mark,) = file["recordings"][finding["recording"]]["pictures"][0]["marks"]
            self.assertAlmostEqual(area_of(mark["part"][0]), area, delta=0.005)


class InOtherFilesAndSkins(AccidentTest):
    def test_a_clip_file_reports_the_tear_that_it_makes_in_its_mesh(self):
        whole = (SAMPLES / "accidents" / "column_unweighted.glb").read_bytes()
        length = int.from_bytes(whole[12:16], "little")
        document, data = json.loads(whole[20:20 + length]), whole[28 + length:]
        document["buffers"][0]["uri"] = self.write("data.bin", data).name
        self.write("Hero.gltf", {key: value for key, value in document.items() if key != "animations"})
        nodes = [{key: value for key, value in node.items() if key not in ("mesh", "skin")}
                 for node in document["nodes"]]
        (alone,) = self.found("whole.glb", whole)
        (split,) = self.found("Hero@run.gltf", {**document, "nodes": nodes})
        self.assertEqual((split["kind"], split["severity"]), ("unweighted", "error"))
        self.assertAlmostEqual(split["value"], alone["value"], places=4)

    def test_two_skins_with_a_faulty_mesh_each_have_two_faults(self):
        def wearing(*weights):
            skins = [{"name": f"skin{i}", "attachments": {"slot": {"cape": {
                "type": "mesh", "uvs": [0, 0, 1, 0, 1, 1], "triangles": [0, 1, 2], "hull": 3,
                "vertices": [1, 0, 0, 0, 1, 1, 1, 50, 0, 1, 1, 1, 50, 50, weight]}}}}
                for i, weight in enumerate(weights)]
            return {"skeleton": {"spine": "4.1.00"}, "bones": [{"name": "root"}, {"name": "body", "parent": "root"}],
                    "slots": [{"name": "slot", "bone": "body", "attachment": "cape"}], "skins": skins}
        found = self.found("hero.json", wearing(0.25, 0.5, 0.5, 0.25))
        self.assertEqual(sorted(finding["value"] for finding in found), [0.25, 0.5])
        self.assertNotEqual(*(finding["fingerprint"] for finding in found))
        self.riglint(self.write("hero.json", wearing(0.25, 1)), "--write-baseline", "known.json", status=0)
        gate = ("--baseline", "known.json", "--fail-on", "warning")
        self.riglint("hero.json", *gate, status=0)
        self.riglint(self.write("hero.json", wearing(0.25, 0.5)), *gate, status=1)


class Keys(AccidentTest):
    def test_sudden_moves_that_are_meant(self):
        for what, rig in {
            "a recoil": arm_rig((0, 0), (1, 70), (24, 0)),
            "a fast start": arm_rig((0, 0), (1, 40), (2, 65), (3, 75), (24, 80)),
            "a start away from rest": arm_rig((0, 30), (1, -70), (24, -60)),
            "a snap after a hold": arm_rig((10, 0), (11, -70), (24, -60)),
            "a change of size": arm_rig((0, 1), (1, 2), (24, 2), prop="scale.x"),
            "a spin between holds": arm_rig((0, 0), (4, 0), (8, 360), (12, 360)),
            "a spin with a wind-up": arm_rig((0, 0), (4, -20), (12, 380), (16, 360)),
            "a sweep to and fro": arm_rig((0, -170), (12, 170), (24, -170)),
            "a steady fast turn": arm_rig((0, 0), (4, 340), (8, 680), (12, 1020)),
            "a wrap between two frames": arm_rig((0, 150), (2, 175), (3, -172), (5, -150)),
            "a step": arm_rig((0, 90), (8, 160, "step"), (12, -165), (20, -95)),
        }.items():
            with self.subTest(what):
                self.assertEqual(self.kinds("rig.json", rig), [])

    def test_a_part_that_grows_from_nothing_has_no_rest_frame(self):
        rig = read_json(FOLDER / "rest_frame.json")
        rig["clips"][0]["tracks"].append(track("arm", "scale", (0, 0), (6, 1)))
        self.assertEqual(self.kinds("rig.json", rig), [])

    def test_wraps_of_every_shape(self):
        for what, rig in {
            "at 360": arm_rig((0, 300), (4, 345), (8, 20), (12, 60)),
            "backwards": arm_rig((0, -120), (4, -165), (8, 160), (12, 120)),
            "on the last key": arm_rig((0, 120), (4, 165), (8, -160)),
            "there and back": arm_rig((0, 150), (4, 170), (8, -172), (12, 170), (16, 150)),
        }.items():
            with self.subTest(what):
                self.assertEqual(self.kinds("rig.json", rig), ["wrap"])

    def test_a_rest_frame_is_no_seam_but_hides_none(self):
        for end_deg, kinds in ((-70, ["rest-frame"]), (-40, ["rest-frame", "pose"])):
            rig = arm_rig((0, 0), (1, -70), (12, -60), (24, end_deg), clip="idle_loop")
            self.assertCountEqual(self.kinds("rig.json", rig), kinds)

    def test_the_time_before_the_first_key_is_for_the_last_step(self):
        self.assertEqual(self.column_kinds(first_frame=1, keys=20), [])
        for first_frame, keys in ((3, 20), (2, 21)):
            (found,) = self.found("late.glb", packed(*column_gltf(first_frame=first_frame, keys=keys)))
            self.assertEqual(found["kind"], "wait")
            self.assertAlmostEqual(found["value"], 2, places=3)

    def test_a_borrowed_cycle_keeps_its_timing(self):
        document, buffer = column_gltf()
        del document["animations"]
        document["nodes"][1]["rotation"] = [0, 0, 0.1, 0.995]
        for first_frame, kinds in ((0, ["short"]), (1, []), (4, ["wait"])):
            clips = self.write("clips.glb", packed(*column_gltf(first_frame=first_frame, keys=20)))
            self.assertEqual(self.kinds("mesh.glb", packed(document, buffer), "--clips-from", clips), kinds)


def fbx_strip(hand_weights):
    """A 2 by 1 strip, which its Arm carries away by 1."""
    scene = Fbx()
    upper = scene.node("Arm")
    skin = scene.skin(scene.polygon("Strip", [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (1, 1, 0), (0, 1, 0)]))
    scene.cluster(skin, upper, {0: 1, 1: 1, 4: 1, 5: 1})
    scene.cluster(skin, scene.node("Hand", upper, Lcl_Translation=(1, 0, 0)), hand_weights, at=(1, 0, 0))
    scene.key(scene.take("Go"), upper, "Lcl Translation", X=[(0, 0), (1, 1)])
    return scene


class InFbx(AccidentTest):
    def verdicts(self, scene):
        return [(found["kind"], found["severity"], round(found["value"], 3))
                for found in self.found("rig.fbx", scene.binary(), notes=True)]

    def test_weights(self):
        self.assertEqual(self.verdicts(fbx_strip({2: 1, 3: 1})), [])
        self.assertEqual(self.verdicts(fbx_strip({2: 1})), [("unweighted", "error", 1)])
        self.assertEqual(self.verdicts(fbx_strip({2: 1, 3: 0.5})), [("weight-sum", "note", 0.5)])
        self.assertEqual(self.verdicts(fbx_strip({2: 1, 3: 1, 4: math.nan})), [("not-finite", "warning", 1)])

    def test_a_bottom_row(self):
        scene = fbx_strip({2: 1, 3: 1})
        matrices = [child for record in scene.objects for child in record.children if child.name == "Transform"]
        matrices[-1].values[0].items[3] = 0.25
        self.assertEqual(self.verdicts(scene), [("bind-matrix", "error", 0.25)])

    def test_a_rest_frame_is_the_bind_pose_and_not_the_frame_on_screen(self):
        for first_deg, kinds in ((0, ["rest-frame"]), (20, [])):
            scene = arm(take=False)
            hand = scene.objects[1]
            hand.children[0].children += scene.properties({"Lcl_Rotation": (0, 0, first_deg)}).children
            scene.key(scene.take("Idle"), hand, "Lcl Rotation", Z=[(0, first_deg), (1 / 30, 80), (1, 70)])
            self.assertEqual(self.kinds("rig.fbx", scene.binary()), kinds)

    def test_a_wrap(self):
        scene = arm(take=False)
        scene.key(scene.take("Turn"), scene.objects[1], "Lcl Rotation",
                  Z=[(0, 130), (0.2, 165), (0.4, -160), (0.6, -125)])
        self.assertEqual(self.verdicts(scene), [("wrap", "error", 325)])


class Repairs(AccidentTest):
    def test_a_repaired_sample_plays_as_the_sound_one(self):
        for name, sound in {"column_weight_sum.glb": "column.glb", "column_bind_matrix.glb": "column.glb",
                            "rest_frame.json": "rest_frame_fixed.json", "wrap.json": "wrap_fixed.json"}.items():
            with self.subTest(name):
                self.fix(FOLDER / name, "-o", name, status=0)
                self.assertEqual(self.findings(name, *MOTION, notes=True), [])
                self.riglint("diff", FOLDER / sound, name, status=0)

    def test_a_loop_gets_its_last_frame_for_its_first(self):
        rig = arm_rig((0, 0), (1, -68), (6, -58), (18, -82), (24, -70), clip="idle_loop")
        self.fix(self.write("rig.json", rig), "--in-place", *MOTION, status=0)
        self.assertEqual(read_json(self.dir / "rig.json")["clips"][0]["tracks"][0]["keys"][:2], [[0, -70], [1, -68]])

    def test_what_has_no_certain_cure_is_left(self):
        for name in ("column_unweighted.glb", "column_not_finite.glb", "column_inside_out.glb", "column_short.glb"):
            self.fix(FOLDER / name, "-o", name, "--all", *MOTION)
            self.assertEqual((self.dir / name).read_bytes(), (FOLDER / name).read_bytes())
