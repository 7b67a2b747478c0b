"""What riglint does for riglint-blend, on records written by hand. tests/blender has the real scenes."""
import json
import math
import re
import struct

from harness import CliTest
from rigs import raised_arm

from gltf_scenes import FPS, Played, Scene, about_z, farthest, matrix_of, product, squashed


def record_of(name, first, last, **fields):
    return {"name": name, "first": first, "last": last, **fields}


def difference(control, *shares):
    return {"kind": "modifier", "control": control, "control_path": f"/{control}", "node": "body",
            "headline": "the export loses a lattice", "source": "", "reason": "", "fix": "use bones", "shares": shares}


class Scenes(CliTest):
    def export(self, *clips):
        """The flags that lint hero.blend through an export whose one clip skews its arm."""
        self.write("temp/export.json", raised_arm())
        self.write("temp/record.json", {"fps": 30, "compared": True, "rest": record_of(None, 0, 0), "clips": clips})
        self.write("temp/exports.json", {"scenes": [
            {"path": "hero.blend", "file": "temp/export.json", "record": "temp/record.json", "fps": 30}]})
        return "hero.blend", "--exports", "temp/exports.json"

    def test_differences_are_judged_by_their_limits_in_a_clip_that_the_export_lacks(self):
        flags = self.export(record_of("move", 0, 10), record_of("Squash", 4, 7, differences=[
            difference("Cage", 0, 0.015, 0.25, 0.005), difference("Hook", 0, 0.015, 0, 0),
            difference("Knob", 0.009, 0, 0, 0)], shares=[0, 0.015, 0.25, 0.005]))
        file = self.report(*flags, "--select", "viewport-difference", status=1)["files"][0]
        self.assertEqual([(f["cause"], f["clip"], f["severity"], f["frames"], f["worst_frame"], f["displacement"])
                          for f in file["findings"]],
                         [("Cage", "Squash", "error", [[5, 6]], 6, 0.25),
                          ("Hook", "Squash", "warning", [[5, 5]], 5, 0.015)])
        self.assertEqual([clip["checks"]["viewport-difference"]["status"] for clip in file["clips"]],
                         ["passed", "failed"])

    def test_a_mended_difference_leaves_the_baseline(self):
        flags = self.export(record_of("move", 0, 10, differences=[difference("Cage", 0.5)]))
        self.riglint(*flags, "--write-baseline", "known.json", status=0)
        self.assertIn("viewport-difference", (self.dir / "known.json").read_text())
        self.riglint(*self.export(record_of("move", 0, 10)), "--write-baseline", "known.json", status=0)
        self.assertNotIn("viewport-difference", (self.dir / "known.json").read_text())

    def test_a_control_is_one_entry_and_changes_no_fingerprint(self):
        trace = {"node": 0, "control": "torso", "control_path": "/torso", "why": "the scale keys of torso",
                 "fixes": {"shear": "repair it"}}
        flags = self.export(record_of("move", 0, 10, traces=[trace], differences=[difference("torso", 0.015)]))
        shear = self.findings(*flags, "--select", "shear")[0]
        self.assertEqual((shear["cause"], shear["control"], shear["fix"]), ("body", "torso", "repair it"))
        self.assertEqual(shear["fingerprint"],
                         self.findings("temp/export.json", "--as", "hero.blend", "--select", "shear")[0]["fingerprint"])
        text = self.riglint(*flags).stdout
        self.assertEqual(len(re.findall(r"(?m)^\w+\[", text)), 1)
        self.assertRegex(text, r"1 more fault from torso\s+- warning\[viewport-difference\]")

    def test_a_plain_export_is_never_said_to_match_a_viewport(self):
        self.write("arm.json", raised_arm())
        self.assertNotIn("viewport-difference", self.report("arm.json")["files"][0]["clips"][0]["checks"])
        checks = self.report("arm.json", "--select", "viewport-difference")["files"][0]["clips"][0]["checks"]
        self.assertEqual(checks["viewport-difference"]["status"], "skipped")

    def test_scenes_are_found_in_folders_less_what_is_excluded(self):
        for name in ("art/a.blend", "art/a.blend1", "art/old/b.blend", "art/.trash/c.blend", "d.blend"):
            self.write(name, "")
        self.write("riglint.toml", 'exclude = ["art/old"]\n[[rig]]\nfiles = ["d.blend"]\n'
                                   'ignore = ["viewport-difference"]\n')
        scenes = json.loads(self.riglint(".", "--list-scenes", status=0).stdout)["scenes"]
        self.assertEqual([(scene["path"], scene["viewport"]) for scene in scenes],
                         [("art/a.blend", True), ("d.blend", False)])

    def test_a_viewport_that_no_check_needs_is_not_played(self):
        self.write("a.blend", "")
        for flags, is_played in (([], True), (["--ignore", "shear"], True), (["--select", "shear"], False),
                                 (["--ignore", "viewport-difference"], False)):
            (scene,) = json.loads(self.riglint("a.blend", "--list-scenes", *flags, status=0).stdout)["scenes"]
            self.assertEqual(scene["viewport"], is_played, flags)

    def test_dumped_poses_hold_matrices_and_then_vertices(self):
        self.write("arm.json", raised_arm())
        self.riglint(*"dump-poses arm.json --output=out --clip=0 --fps=24 --first-frame=5 --frames=1".split(), status=0)
        values = struct.unpack(f"<{2 * 12 + 8 * 3}f", (self.dir / "out").read_bytes())
        # The unit box at a height of 5 is twice as wide on that frame.
        self.assertEqual(values[:12], (2, 0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 0))
        self.assertEqual(set(zip(values[24:36:3], values[25:36:3])), {(-1, 4.5), (1, 4.5), (1, 5.5), (-1, 5.5)})


class FollowedPoses(CliTest):
    """A body is squashed on frame 6. Its left arm inherits that at 45 degrees, and its right arm may not."""

    LEFT, RIGHT = ((0.5, 1, 0), about_z(45), (1, 1, 1)), ((-0.5, 1, 0), about_z(135), (1, 1, 1))
    ARM = ((0, -0.1, -0.1), (1, 0.1, 0.1))

    def shown(self, frame, right_inherits):
        scale = [1 + (each - 1) * (1 - abs(frame - 6) / 6) for each in squashed(0.6)]
        body = matrix_of((0, 0, 0), about_z(0), scale)
        left, right = (product(body, matrix_of(*arm)) for arm in (self.LEFT, self.RIGHT))
        return body, left, right if right_inherits else matrix_of([row[3] for row in right[:3]], *self.RIGHT[1:])

    def follow(self, right_inherits, skewed):
        scene = Scene().node("body", box=((-0.5, 0, -0.5), (0.5, 1, 0.5)))
        scene.node("left", "body", self.LEFT[0], 45, box=self.ARM)
        scene.node("right", "body", self.RIGHT[0], 135, box=self.ARM)
        self.write("hero.gltf", scene.clip("land").pulse("body", squashed(0.6)).text())
        self.write("matrices", b"".join(
            struct.pack("<12f", *(matrix[row][column] for column in range(4) for row in range(3)))
            for frame in (0, *range(13)) for matrix in self.shown(frame, right_inherits)))
        self.write("poses.json", {"fps": FPS, "nodes": [0, 1, 2], "skewed": skewed, "matrices": "matrices",
                                  "clips": [{"clip": 0, "first": 0, "frames": 13, "moved": [0, 1, 2]}]})
        done = self.riglint("follow-poses", "hero.gltf", "--poses=poses.json", "--output=out.gltf", status=0)
        return json.loads(done.stdout), Played((self.dir / "out.gltf").read_text())

    def assertShown(self, played, meshes, right_inherits):
        for frame in range(13):
            for mesh in meshes:
                matrix, at_rest = self.shown(frame, right_inherits)[mesh], played.document["meshes"][mesh]
                points = played.accessors[at_rest["primitives"][0]["attributes"]["POSITION"]]
                wanted = [[sum(a * b for a, b in zip(row, (*point, 1))) for row in matrix[:3]] for point in points]
                self.assertLess(farthest(played.vertices("land", frame / FPS)[mesh], wanted), 1e-3, (frame, mesh))

    def test_skew_that_the_hierarchy_gives_needs_no_node(self):
        added, played = self.follow(right_inherits=True, skewed=[1, 2])
        self.assertEqual(added, [])
        self.assertShown(played, [0, 1, 2], right_inherits=True)

    def test_skew_goes_unless_it_is_to_stay_and_joints_do_not_move(self):
        _, played = self.follow(right_inherits=False, skewed=[])
        self.assertShown(played, [0, 2], right_inherits=False)
        self.assertEqual(self.findings("out.gltf", "--select", "shear"), [])
        self.assertLess(math.dist(*([row[3] for row in matrix] for matrix in (
            played.world(1, "land", 6 / FPS), self.shown(6, False)[1]))), 1e-4)

    def test_skew_that_two_leaves_keep_is_told_as_the_scene_has_it(self):
        added, played = self.follow(right_inherits=False, skewed=[1])
        self.assertShown(played, [0, 1, 2], right_inherits=False)
        outer = next(each for each in added if each["owner"] == 1)
        outer["stands_for_skinned_bone"] = True
        trace = {"node": outer["node"], "control": "body", "control_path": "/body", "cause": 0}
        self.write("record.json", {"fps": FPS, "compared": True, "added": added, "rest": record_of(None, 0, 0),
                                   "clips": [record_of("land", 0, 12, traces=[trace])]})
        self.write("exports.json", {"scenes": [
            {"path": "hero.blend", "file": "out.gltf", "record": "record.json", "fps": FPS}]})
        (kept,) = self.findings("hero.blend", "--exports", "exports.json", "--select", "shear")
        (plain,) = self.findings("hero.gltf", "--as", "hero.blend", "--select", "shear")
        self.assertEqual([kept[key] for key in ("severity", "cause", "node", "fingerprint")],
                         ["error", "body", "left", plain["fingerprint"]])
        self.assertAlmostEqual(kept["value"], plain["value"], delta=0.01)
