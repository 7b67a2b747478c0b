"""What the HTML report holds. tests/browser tests what it shows."""
import base64
import hashlib
import math
import re

from harness import SAMPLES, SHARED, CliTest, needs_shared, page_data, read_json

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
STEPS = 4000  # to the rig's height
# The kinds whose number is measured on every frame.
GAUGED = {(check, kind) for check, kinds in {
    "shear": "inherited baked authored directional engine",
    "area-drift": "drift double-scale held overshoot",
    "anchor-displacement": "deformer pinned floor inferred",
    "engine-difference": "scale-composition inheritance scale-dropped position-dropped root-scale left-over",
    "volume": "uncompensated overcompensated",
    "line-weight": "scaled-stroke",
    "loop-seam": "pose",
    "foot-slide": "travelling in-place",
}.items() for kind in kinds.split()}


def rings_of(text):
    rings = []
    for packed in text.split():
        numbers, bits, worth = [0, 0], 0, 1
        for digit in map(LETTERS.index, packed):
            bits, worth = bits + digit % 32 * worth, worth * 32
            if digit < 32:
                numbers.append(numbers[-2] + (-(bits // 2) if bits % 2 else bits // 2))
                bits, worth = 0, 1
        rings.append(list(zip(numbers[2::2], numbers[3::2])))
    return rings


def area_of(text):
    return sum(abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(ring, ring[1:] + ring[:1])))
               for ring in rings_of(text)) / 2 / STEPS ** 2


class HtmlTest(CliTest):
    def page(self, *args):
        return self.riglint("check", *args, "--format", "html").stdout

    def test_the_policy_allows_just_the_pages_own_script_and_styles(self):
        page = self.page(SAMPLES / "ball_floats.json")
        self.assertIn("default-src 'none'", page)
        for kind, pattern in ("style", "<style>(.*?)</style>"), ("script", '"module">(.*?)</script>'):
            digest = hashlib.sha256(re.search(pattern, page, re.S)[1].encode()).digest()
            self.assertIn(f"{kind}-src 'sha256-{base64.b64encode(digest).decode()}';", page)

    def test_outlines_enclose_the_silhouette(self):
        file = page_data(self.page(SAMPLES / "ball_floats.json"))["files"][0]
        picture = file["recordings"][0]["pictures"][12]
        # A disc of diameter 1, and its squash by (1 / 0.7, 0.7), both cover pi / 4.
        for outline in picture["played"][0], picture["ghost"][0]:
            self.assertAlmostEqual(area_of(outline), math.pi / 4, delta=0.015)
        self.assertAlmostEqual(picture["gaps"][0]["at"][1] / STEPS, 0.15, places=3)

    def test_a_long_clip_is_thinned_but_keeps_its_worst_frame(self):
        rig = read_json(SAMPLES / "ball_floats.json")
        rig["clips"][0]["tracks"][0]["keys"].append([9000, 0.5])
        recording = page_data(self.page(self.write("long.json", rig)))["files"][0]["recordings"][0]
        drawn = [picture["index"] for picture in recording["pictures"]]
        self.assertLess(len(drawn), 610)
        self.assertLessEqual({0, 12, 9000}, set(drawn))
        self.assertAlmostEqual(max(recording["plots"]["curves"]["anchor_offset"][0]), 0.15, places=3)

    def test_a_long_clip_keeps_the_frames_that_its_findings_name(self):
        rig = read_json(SAMPLES / "ball_floats.json")
        rig["clips"][0]["length"] = 9000
        file = page_data(self.page(self.write("long.json", rig)))["files"][0]
        named = {frame for first, last in file["causes"][0][0]["frames"] for frame in range(first, last + 1)}
        self.assertEqual(named, {11, 12, 13})
        recording = file["recordings"][0]
        self.assertLessEqual(named, {picture["index"] for picture in recording["pictures"]})
        self.assertLessEqual(named, set(recording["plots"]["indices"]))
        self.assertLessEqual(len(recording["pictures"]), 600)

    def test_outlines_follow_edges_that_cross_and_holes(self):
        def rings(*shapes):
            rig = {"riglint": 1, "nodes": [{"name": f"n{i}", **shape} for i, shape in enumerate(shapes)],
                   "clips": [{"name": "still", "length": 1}]}
            recording = page_data(self.page(self.write("shapes.json", rig)))["files"][0]["recordings"][0]
            return recording["pictures"][0]["played"][0]

        # Two bars of 5 by 1 that cross at a right angle cover 9. Turned by 45 degrees, they stand 6 / sqrt(2) high.
        cross = rings(*({"rotation": turn, "shape": {"box": [5, 1]}} for turn in (45, -45)))
        self.assertEqual(len(rings_of(cross)), 1)
        self.assertAlmostEqual(area_of(cross), 9 / 18, delta=0.005)
        # A frame of 3 by 3 round a hole of 1 by 1 has two rings.
        frame = rings(*({"position": at, "shape": {"box": size}}
                        for at, size in (([0, 1], [3, 1]), ([0, -1], [3, 1]), ([1, 0], [1, 3]), ([-1, 0], [1, 3]))))
        self.assertEqual(len(rings_of(frame)), 2)
        self.assertAlmostEqual(area_of(frame), (9 + 1) / 9, delta=0.01)

    def test_sound_clips_are_drawn_until_the_work_is_spent_and_then_only_plotted(self):
        rig = {"riglint": 1, "nodes": [{"name": "box", "shape": {"box": 1}}],
               "clips": [{"name": f"c{i}", "length": 499} for i in range(10)]}
        recordings = page_data(self.page(self.write("idle.json", rig)))["files"][0]["recordings"]
        # A clip is 500 frames of (500 + 2) triangles' work, so the fifth takes it past 1,200,000.
        self.assertEqual([len(recording["pictures"]) for recording in recordings], [500] * 5 + [0] * 5)
        self.assertEqual(len(recordings[-1]["plots"]["curves"]["skew"][0]), 500)

    def assert_marks_read_the_findings_values(self, *args):
        """Returns the kinds that have readings."""
        kinds = set()
        for file in page_data(self.page(*args))["files"]:
            for finding in sum(file["causes"], []):
                recording = file["recordings"][finding["recording"]]
                ids = [marked["id"] for marked in recording["marked"]]
                if finding["id"] not in ids or (finding["check"], finding["kind"]) not in GAUGED:
                    continue
                place = ids.index(finding["id"])
                marked = recording["marked"][place]
                (picture,) = (each for each in recording["pictures"] if each["index"] == marked["measured"])
                self.assertAlmostEqual(picture["marks"][place]["reading"] / finding["number"], 1, delta=0.002,
                                       msg=f"{file['path']}: {finding['headline']}")
                kinds.add(finding["kind"])
        return kinds

    def test_marks_read_the_findings_values(self):
        kinds = self.assert_marks_read_the_findings_values(SAMPLES, "--select", "all")
        self.assertLessEqual({"inherited", "drift", "double-scale", "held", "overshoot", "floor", "left-over"}, kinds)

    @needs_shared
    def test_marks_read_the_findings_values_on_rigs_from_blender(self):
        self.assertTrue(self.assert_marks_read_the_findings_values(SHARED / "faults/blender"))

    def test_threads_do_not_change_it(self):
        self.assertEqual(self.page(SAMPLES, "--jobs", 1), self.page(SAMPLES, "--jobs", 5))

    def test_it_does_not_change_another_report(self):
        self.assertEqual(self.report(SAMPLES), self.report(SAMPLES, "--report", "html=report.html"))

    @needs_shared
    def test_a_real_character_is_small_and_all_of_it_plays(self):
        page = self.page(SHARED / "corpus/gltf/flutter-scene/dash.glb")
        self.assertLess(len(page.encode()), 3_000_000)
        file = page_data(page)["files"][0]
        frames = {clip["index"]: clip["frames"] for clip in file["clips"]}
        self.assertTrue(file["causes"])
        for finding in sum(file["causes"], []):
            recording = file["recordings"][finding["recording"]]
            self.assertIn(finding["id"], [marked["id"] for marked in recording["marked"]])
            self.assertEqual(len(recording["pictures"]), frames.get(finding["clip"], 1))
