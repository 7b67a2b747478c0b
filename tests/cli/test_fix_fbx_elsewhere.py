"""Repaired FBX files, as Autodesk's SDK and Blender load them. riglint's own reader forgives too much to tell.

$FBX2GLTF is the program of the npm package fbx2gltf, which ci/test.sh installs. $BLENDER names another Blender.
"""
import json
import math
import os
import shutil
import struct
import subprocess
import unittest

from harness import ROOT, read_json
from test_fix_fbx import UNITY, FbxFixTest, stretching, unsquashed

from maya_rig import Character, between

SDK = os.environ.get("FBX2GLTF")
BLENDER = shutil.which(os.environ.get("BLENDER", "blender"))
HEIGHT_CM = 170


def with_tassel():
    rig = Character(inherit=1)
    rig.nodes["Tassel"] = ("Sword", {"Lcl_Translation": rig.grip})
    return rig


def cases():
    """A rig, the flags, and how far its repair may move a vertex, as a share of the height."""
    return {"compensated": (stretching(), UNITY, 1e-4), "sheared": (Character(inherit=1), (), 0.04),
            "rigid": (with_tassel(), (), 0.04),
            "unapplied": (unsquashed(2).set("Rig", Lcl_Scaling=(1.15, 1, 1)), (), 0.05)}


def farthest(points, others):
    return max(min(math.dist(point, other) for other in others) for point in points)


class Elsewhere(FbxFixTest):
    def by_the_sdk(self, name):
        """Returns the JSON of the glTF file that it makes."""
        subprocess.run([SDK, "--binary", "--anim-framerate", "bake30", "--input", name, "--output", f"{name}.glb"],
                       cwd=self.dir, capture_output=True, check=True, timeout=300)
        data = (self.dir / f"{name}.glb").read_bytes()
        return json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])

    def moved(self, *paths):
        """By clip, as a share of the height."""
        (file,) = self.json_of("diff", *paths)["files"]
        return {clip["name"]: clip["displacement"] for clip in file["clips"]}

    @unittest.skipUnless(SDK, "FBX2GLTF does not name the program of the npm package fbx2gltf")
    def test_the_sdk_plays_what_riglint_proved(self):
        for name, (rig, flags, most_share) in cases().items():
            for encoding, content in enumerate((rig.fbx(7400).binary(), rig.fbx(7700).binary(), rig.fbx().text())):
                with self.subTest(name, encoding=encoding):
                    self.write("old.fbx", content)
                    self.repair(content, *flags)
                    loaded = self.by_the_sdk("rig.fbx")
                    self.assertEqual({each["name"] for each in loaded["materials"]}, {"BodyPaint", "SwordPaint"})
                    self.assertLessEqual(set(self.worlds("rig.fbx")), {node["name"] for node in loaded["nodes"]})
                    for other, most in (("rig.fbx", 1e-4), ("old.fbx", most_share)):
                        moved = self.moved(other, "rig.fbx.glb")
                        self.assertEqual(list(moved), ["Land", "Wave"])
                        self.assertLess(max(moved.values()), most, other)

    @unittest.skipUnless(SDK, "FBX2GLTF does not name the program of the npm package fbx2gltf")
    def test_the_sdk_sees_one_skeleton_in_a_mesh_and_its_clip_file(self):
        rig = stretching()
        self.write("old.fbx", rig.fbx(takes=["Land"]).binary())
        self.write("art/Hero.fbx", rig.fbx(takes=[]).binary())
        self.write("art/Hero@land.fbx", rig.fbx(mesh=False, takes=["Land"]).binary())
        self.fix_all("art", "--in-place", *UNITY, status=0)
        mesh, clips = ({node["name"] for node in self.by_the_sdk(f"art/{name}.fbx")["nodes"]}
                       for name in ("Hero", "Hero@land"))
        self.assertEqual(mesh - clips, {"Body"})
        played = self.worlds("art/Hero.fbx.glb", "--clips-from", "art/Hero@land.fbx.glb",
                             "--clip", "Land", "--frame", 8)
        # The SDK's converter writes metres.
        for now, was in zip(played["Forearm_scale"], rig.worlds("Land", 8)["Forearm"]):
            self.assertLess(math.dist(now, (*was[:3], was[3] / 100)), 1e-4)

    @unittest.skipUnless(BLENDER, "Blender is not installed")
    def test_blender_draws_the_picture_that_the_rig_had(self):
        frames, rigs = (0, 8, 14), cases()
        for name, (rig, flags, _) in rigs.items():
            # Blender 3.4 misreads post-rotations, and applies the rotation order to pre-rotations too.
            for node in rig.boxes:
                rig.set(node, RotationOrder=0, PostRotation=(0, 0, 0))
            # Blender goes from one rotation key to the next by quaternions, so it needs one on each frame.
            rig.takes["Land"] = {channel: {frame: between(keys, frame) for frame in range(21)}
                                 for channel, keys in rig.takes["Land"].items()}
            self.write(f"{name}.fbx", self.repair(rig.fbx(takes=["Land"]).binary(), *flags))
        subprocess.run([BLENDER, "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                        ROOT / "tests/formats/fbx/points_in_blender.py", "--", self.dir / "points.json",
                        ",".join(map(str, frames)), *(self.dir / f"{name}.fbx" for name in rigs)],
                       capture_output=True, check=True, timeout=600)
        for (name, (rig, _, most_share)), drawn in zip(rigs.items(), read_json(self.dir / "points.json")):
            for frame, points in zip(frames, drawn):
                with self.subTest(name, frame=frame):
                    self.assertEqual(len(points), len(rig.points("Land", frame)))
                    self.assertLess(farthest(rig.points("Land", frame), points), most_share * HEIGHT_CM)
