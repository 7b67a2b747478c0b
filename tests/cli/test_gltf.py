"""glTF files on disk: the samples, their buffers, and what compressors make of them."""
import base64
import math
import os
import shutil
import struct
import subprocess
import unittest

from harness import LFS_POINTER, SAMPLES, SHARED, CliTest, needs_shared

import make_glb

HERO = SAMPLES / "glb" / "hero.glb"
SQUASHED = ("--clip", "Land", "--frame", 6)


class SampleTest(CliTest):
    def test_the_samples_are_what_their_script_writes(self):
        self.assertEqual(HERO.read_bytes(), make_glb.hero_glb())
        self.assertEqual(HERO.with_name("hero_fixed.glb").read_bytes(), make_glb.hero_glb(fixed=True))

    def test_the_squash_skews_the_raised_arm(self):
        [finding] = self.findings(HERO, notes=True)
        self.assertEqual([finding[key] for key in ("check", "severity", "clip", "cause", "node")],
                         ["shear", "error", "Land", "Torso", "Arm.L"])
        # Under scale (w, h), axes at 45 degrees lean by asin((w^2 - h^2) / (w^2 + h^2)).
        wide, high = 1 / 0.65, 0.65 ** 2
        self.assertAlmostEqual(finding["value"], math.degrees(math.asin((wide - high) / (wide + high))), 1)

    def test_two_causes_of_one_name_are_told_apart(self):
        nodes = []
        for character in ("Hero", "Pal"):
            nodes += [{"name": character, "children": [len(nodes) + 1]},
                      {"name": "Torso", "scale": [2, 1, 1], "children": [len(nodes) + 2]},
                      {"name": "Arm", "rotation": [0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)]}]
        path = self.write("two.gltf", {"asset": {"version": "2.0"}, "nodes": nodes})
        told = [detail["text"] for finding in self.findings(path) for detail in finding["details"]
                if detail["kind"] == "namesake"]
        self.assertEqual(sorted(told), ["this Torso is /Hero/Torso", "this Torso is /Pal/Torso"])

    def test_the_repair_is_clean(self):
        self.assertEqual(self.findings(HERO.with_name("hero_fixed.glb"), notes=True), [])

    @needs_shared
    def test_a_real_character_is_played_at_its_authored_rate(self):
        report = self.report(SHARED / "corpus/gltf/kaykit-adventurers/Knight.glb")
        self.assertEqual(report["summary"]["frames"], 2818)


class BufferTest(CliTest):
    def setUp(self):
        super().setUp()
        self.document, self.binary = make_glb.hero_gltf()

    def with_uri(self, uri):
        self.document["buffers"][0]["uri"] = uri
        return self.write("hero.gltf", self.document)

    def assert_poses_like_the_glb(self, path):
        self.assertEqual(self.sample(path, *SQUASHED), self.sample(HERO, *SQUASHED))

    def assert_refused(self, uri, message):
        self.assertIn(message, self.riglint("sample", self.with_uri(uri), status=2).stderr)

    def test_an_external_buffer_is_found_by_its_decoded_name(self):
        self.write("data/héro +1.bin", self.binary)
        self.assert_poses_like_the_glb(self.with_uri("data/h%C3%A9ro%20+1.bin"))

    def test_an_embedded_buffer(self):
        encoded = base64.b64encode(self.binary).decode()
        self.assert_poses_like_the_glb(self.with_uri("data:application/octet-stream;base64," + encoded))

    def test_files_that_no_pose_needs_may_be_missing(self):
        self.write("hero.bin", self.binary)
        self.document["buffers"].append({"uri": "normals.bin", "byteLength": 4})
        self.document["images"] = [{"uri": "skin.png"}]
        self.assert_poses_like_the_glb(self.with_uri("hero.bin"))

    def test_a_missing_or_short_buffer_is_named(self):
        self.assert_refused("hero.bin", 'buffer "hero.bin"')
        self.write("hero.bin", self.binary[:100])
        self.assert_refused("hero.bin", 'buffer "hero.bin" is truncated')

    def test_a_pointer_in_place_of_a_buffer_says_how_to_fetch_it(self):
        self.write("hero.bin", LFS_POINTER)
        self.assert_refused("hero.bin", "git lfs")

    def test_remote_and_absolute_buffers_are_refused(self):
        path = self.write("hero.bin", self.binary)
        for uri in (str(path), path.as_uri(), str(path).replace("/", "%2F")):
            self.assert_refused(uri, "remote or absolute")

    @unittest.skipUnless(hasattr(os, "mkfifo"), "no named pipes here")
    def test_a_pipe_is_refused_without_waiting_on_it(self):
        os.mkfifo(self.dir / "hero.bin")
        self.assert_refused("hero.bin", "regular file")


@unittest.skipUnless(shutil.which("gltfpack"), "gltfpack is not installed")
class GltfpackTest(CliTest):
    def test_filtered_rotations_pose_as_plain_ones_do(self):
        document, binary = make_glb.hero_gltf()
        keys = b"".join(struct.pack("<4f", 0, 0, math.sin(i / 5), math.cos(i / 5)) for i in range(6))
        document["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(keys)})
        document["accessors"].append({"bufferView": len(document["bufferViews"]) - 1, "type": "VEC4",
                                      "componentType": 5126, "count": 6})
        document["buffers"][0]["byteLength"] += len(keys)
        clip = document["animations"][0]
        clip["samplers"].append({**clip["samplers"][0], "output": len(document["accessors"]) - 1})
        clip["channels"].append({"sampler": 1, "target": {"node": 1, "path": "rotation"}})
        plain = self.write("plain.glb", make_glb.pack_glb(document, binary + keys))
        packed = self.dir / "packed.glb"
        subprocess.run(["gltfpack", "-i", plain, "-o", packed, "-cc"], check=True)
        self.assertIn(b"QUATERNION", packed.read_bytes())
        if "built without" in self.riglint("sample", packed).stderr:
            self.skipTest("riglint was built without meshoptimizer")
        areas = self.sample(packed, *SQUASHED)["area"]
        for view, area in self.sample(plain, *SQUASHED)["area"].items():
            self.assertAlmostEqual(areas[view] / area, 1, delta=0.01)
