"""Keys before time 0, animation pointers and instances, through each command."""
import base64
import math
import struct

from harness import CliTest
from rigs import skew_at_45

EIGHTH_TURN = [0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)]
SCALE_OF_BODY = {"node": 0, "path": "scale"}


def stretching(frames=(0, 7, 14), target=SCALE_OF_BODY, arm=None):
    """At 24 frames a second, a body is stretched to (2, 1, 1) on the middle frame, over an arm at 45 degrees.

    The arm is a triangle of area 1/2. Accessors 3 and 4 hold two eighth turns, and two places far apart.
    """
    arrays = [("VEC3", 3, [0, 0, 0, 1, 0, 0, 0, 1, 0]), ("SCALAR", 3, [frame / 24 for frame in frames]),
              ("VEC3", 3, [1, 1, 1, 2, 1, 1, 1, 1, 1]), ("VEC4", 2, EIGHTH_TURN * 2), ("VEC3", 2, [0, 0, 0, 3, 0, 0])]
    data, accessors = b"", []
    for kind, count, numbers in arrays:
        accessors.append({"bufferView": 0, "byteOffset": len(data), "type": kind, "count": count,
                          "componentType": 5126})
        data += struct.pack(f"<{len(numbers)}f", *numbers)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {"asset": {"version": "2.0"}, "accessors": accessors,
            "buffers": [{"uri": uri, "byteLength": len(data)}], "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "nodes": [{"name": "body", "children": [1]},
                      {"name": "arm", "mesh": 0, **(arm or {"rotation": EIGHTH_TURN})}],
            "animations": [{"name": "land", "samplers": [{"input": 1, "output": 2}],
                            "channels": [{"sampler": 0, "target": target}]}]}


class Playing(CliTest):
    def assert_shear(self, node, frame, *args):
        (file,) = self.report(*args, "--select", "shear")["files"]
        (finding,) = file["findings"]
        self.assertEqual([finding[key] for key in ("cause", "node", "worst_frame")], ["body", node, frame])
        self.assertAlmostEqual(finding["value"], skew_at_45(2), delta=0.01)
        self.assertEqual(file["unsimulated"], [])
        return file

    def test_keys_before_zero_keep_their_frame_numbers(self):
        path = self.write("early.gltf", stretching((-14, -7, 1)))
        (clip,) = self.assert_shear("arm", -7, path)["clips"]
        self.assertEqual([clip[key] for key in ("fps", "first_frame", "frames")], [24, -14, 16])
        self.assertIn("land: frames -14 to 1 at 24 fps", self.riglint("inspect", path).stdout)
        self.assertIn("land, frames -14 to 1 at 24 fps", self.riglint(path, "--curves").stdout)
        self.assertRegex(self.riglint(path, "--format", "html").stdout, r'"first": ?-14')
        for moment, width in (((), 1), (("--frame", -7), 2), (("--time", -10.5 / 24), 1.5)):
            self.assertAlmostEqual(self.sample(path, "--clip", "land", *moment)["nodes"][0]["world"][0], width, 5)

    def test_a_clip_file_brings_its_pointers_and_its_keys_before_zero(self):
        pointer = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/scale"}}}
        clips = self.write("clips.gltf", stretching((-14, -7, -1), pointer))
        self.assert_shear("arm", -7, clips)
        self.assert_shear("arm", -7, self.write("rig.gltf", {**stretching(), "animations": []}), "--clips-from", clips)

    def test_each_instance_is_drawn_and_skewed(self):
        instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": 3, "TRANSLATION": 4}}}
        path = self.write("arms.gltf", stretching(arm={"extensions": instancing}))
        self.assert_shear("arm (instance 0)", 7, path)
        pose = self.sample(path, "--clip", "land", "--frame", 7)
        self.assertAlmostEqual(pose["area"]["xy"], 2 * 2 * 0.5, delta=0.01)  # two triangles, each twice as wide
        self.assertEqual([(node["index"], node["name"]) for node in pose["nodes"]],
                         list(enumerate(["body", "arm", "arm (instance 0)", "arm (instance 1)"])))
