"""What the HTML report holds. tests/browser tests what it shows."""
import base64
import hashlib
import json
import math
import re

from harness import SAMPLES, SHARED, CliTest, needs_shared

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
STEPS = 4000  # to the rig's height


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.S)[1])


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
        file = data_of(self.page(SAMPLES / "ball_floats.json"))["files"][0]
        picture = file["recordings"][0]["pictures"][12]
        # A disc of diameter 1, and its squash by (1 / 0.7, 0.7), both cover pi / 4.
        for outline in picture["played"][0], picture["ghost"][0]:
            self.assertAlmostEqual(area_of(outline), math.pi / 4, delta=0.015)
        self.assertAlmostEqual(picture["gaps"][0]["at"][1] / STEPS, 0.15, places=3)

    def test_a_long_clip_is_thinned_but_keeps_its_worst_frame(self):
        rig = json.loads((SAMPLES / "ball_floats.json").read_text())
        rig["clips"][0]["tracks"][0]["keys"].append([9000, 0.5])
        recording = data_of(self.page(self.write("long.json", rig)))["files"][0]["recordings"][0]
        drawn = [picture["index"] for picture in recording["pictures"]]
        self.assertLess(len(drawn), 610)
        self.assertLessEqual({0, 12, 9000}, set(drawn))
        self.assertAlmostEqual(max(recording["plots"]["curves"]["anchor_offset"][0]), 0.15, places=3)

    def test_threads_do_not_change_it(self):
        self.assertEqual(self.page(SAMPLES, "--jobs", 1), self.page(SAMPLES, "--jobs", 5))

    def test_it_does_not_change_another_report(self):
        self.assertEqual(self.report(SAMPLES), self.report(SAMPLES, "--report", "html=report.html"))

    @needs_shared
    def test_a_real_character_is_small_and_all_of_it_plays(self):
        page = self.page(SHARED / "corpus/gltf/flutter-scene/dash.glb")
        self.assertLess(len(page.encode()), 3_000_000)
        file = data_of(page)["files"][0]
        frames = {clip["index"]: clip["frames"] for clip in file["clips"]}
        self.assertTrue(file["causes"])
        for finding in sum(file["causes"], []):
            recording = file["recordings"][finding["recording"]]
            self.assertIn(finding["id"], recording["marked"])
            self.assertEqual(len(recording["pictures"]), frames.get(finding["clip"], 1))
