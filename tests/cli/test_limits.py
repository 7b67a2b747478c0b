"""Past a limit, a file is refused with its cause, and well within memory and time. Large real work passes."""
import json
import resource
import struct
import zlib

from harness import CliTest
from rigs import box, node, rig, track

from fbx_writer import Fbx, Record
from make_glb import pack_glb


def gltf(data=b"\0" * 4, **parts):
    return pack_glb({"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(data)}],
                     "bufferViews": [{"buffer": 0, "byteLength": len(data)}], **parts}, data)


def accessor(kind, count, offset=None, component=5126):
    """With no offset it has no data, and stands for zeros."""
    return {"type": kind, "count": count, "componentType": component,
            **({} if offset is None else {"bufferView": 0, "byteOffset": offset})}


def animated(seconds, nodes=1, triangles=1, vertices=3, instances=1, clips=1):
    """A GLB in which a chain of nodes, and instances of one strip, move for this long at 30 frames a second."""
    data = struct.pack("<11f", 0, 1 / 30, seconds, *[0] * 7, 1) + struct.pack("<f", 1)
    indices = len(data) + 12 * vertices
    data += b"".join(struct.pack("<3f", i % 2, i // 2, 0) for i in range(vertices))
    data += struct.pack(f"<{triangles + 2}I", *(i % vertices for i in range(triangles + 2)))
    return gltf(data, accessors=[accessor("SCALAR", 3, 0), accessor("VEC3", 3, 12), accessor("VEC3", vertices, 48),
                                 accessor("SCALAR", triangles + 2, indices, 5125)],
                meshes=[{"primitives": [{"attributes": {"POSITION": 2}, "indices": 3, "mode": 5}]}],
                nodes=[{"children": [i + 1]} for i in range(nodes - 1)] + [{"mesh": 0}] * instances,
                animations=[{"samplers": [{"input": 0, "output": 1}],
                             "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}] * clips)


def spine(**parts):
    return {"skeleton": {"spine": "4.2.0"}, "bones": [{"name": "root"}], **parts}


def compact(document):
    return json.dumps(document, separators=(",", ":"))


def cap():
    """Guards, and no measure of speed: what the limits keep out would take many times more."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


class LimitTest(CliTest):
    def capped(self, path, *args):
        return self.json_of(path, "--jobs", 2, *args, preexec_fn=cap)["files"][0]

    def assert_refused(self, content, words, *args, name="rig"):
        error = self.capped(self.write(name, content), *args)["error"]
        self.assertIsNotNone(error)
        self.assertRegex(error["message"], words)
        self.assertEqual(error["code"], "too-large")

    def assert_linted(self, content, frames, *args):
        file = self.capped(self.write("rig", content), *args)
        self.assertIsNone(file["error"])
        self.assertEqual(sum(clip["frames"] for clip in file["clips"]), frames)


class Sizes(LimitTest):
    def test_file_size(self):
        with self.write("huge.glb", gltf()).open("ab") as file:
            file.truncate(3 << 30)
        self.assertIn("bytes in a file is past riglint's limit", self.capped("huge.glb")["error"]["message"])

    def test_a_small_file_that_claims_a_billion_vertices(self):
        self.assert_refused(gltf(accessors=[accessor("VEC3", 10 ** 9)], nodes=[{"mesh": 0}],
                                 meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}]), "1000000000 vertices")

    def test_a_small_file_that_claims_a_billion_keys(self):
        self.assert_refused(gltf(accessors=[accessor("SCALAR", 10 ** 9)], nodes=[{}], animations=[
            {"samplers": [{"input": 0, "output": 0}],
             "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]), "would decode to")

    def test_an_fbx_array_that_inflates(self):
        scene = Fbx()
        geometry = scene.polygon("Bomb", [(0, 0, 0)] * 3)
        for megabytes, words in ((200, "would decode to"), (300, "bytes of decompressed data")):
            # Each of these bytes would become a number of eight.
            packer = zlib.compressobj(1)
            packed = b"".join(packer.compress(bytes(10 ** 6)) for _ in range(megabytes)) + packer.flush()
            # A string of the same length keeps every offset right, and is then swapped for the array.
            stand_in = "x" * (len(packed) + 8)
            geometry.children[0] = Record("Vertices", [stand_in])
            array = b"b" + struct.pack("<3I", megabytes * 10 ** 6, 1, len(packed)) + packed
            self.assert_refused(
                scene.binary().replace(b"S" + struct.pack("<I", len(stand_in)) + stand_in.encode(), array), words)

    def test_one_fbx_curve_linked_many_times(self):
        scene = Fbx()
        layer = scene.take("Take")
        scene.key(layer, scene.node("First"), "Lcl Translation", X=[(i / 30, i % 2) for i in range(50_000)])
        curve_node = scene.objects[-2]
        for i in range(1900):
            scene.link(curve_node, scene.node(str(i)), "Lcl Translation")
        self.assert_refused(scene.binary(), "would decode to")

    def test_nesting(self):
        self.assert_refused('{"riglint": 1, "nodes": ' + "[" * 100_000, "levels of nesting")
        self.assert_refused("FBXHeaderExtension: {" + "A: {" * 100_000, "levels of nesting")
        scene, record = Fbx(), Record("A", [1])
        for _ in range(210):
            record = Record("A", [1], [record])
        scene.objects.append(record)
        self.assert_refused(scene.binary(), "levels of nesting")

    def test_nesting_in_a_configuration(self):
        self.write("rig.json", rig([node("a")]))
        for text in ("a = " + "[" * 100_000, "a" + ".a" * 200_000 + " = 1", '["="' + '."="' * 200_000 + "]"):
            self.write("riglint.toml", text)
            self.assertIn("riglint.toml:1", self.riglint("rig.json", preexec_fn=cap, status=2).stderr)
        dots = "." * 99
        self.write("riglint.toml", f"# {dots}\nloops = ['{dots}', \"\\\"{dots}\", '''it's\n{dots}'''']")
        self.riglint("rig.json", status=0)

    def test_hierarchy_depth(self):
        self.assert_linted(animated(0.1, nodes=20_000), 4)
        self.assert_refused(animated(0.1, nodes=20_001), "20001 levels of hierarchy")

    def test_nodes(self):
        self.assert_refused(gltf(nodes=[{}] * 500_001), "500001 nodes")
        self.assert_refused(compact({"riglint": 1, "nodes": [{}] * 500_001}), "500001 nodes")
        self.assert_refused(compact(spine(bones=[{}] * 500_001)), "500001 nodes")

    def test_corners_and_deformers_of_a_native_rig(self):
        self.assert_refused(rig([node("a", shape={"polygon": [[i, i * i] for i in range(2001)]})]), "2001 corners")
        self.assert_refused(rig([node("a")], deformers=[{"name": str(i), "type": "squash"} for i in range(10_001)]),
                            "10001 deformers")

    def test_a_key_at_a_billion_seconds(self):
        scene = Fbx()
        scene.take("Take", 10 ** 8)  # the format's clock ends at twice this
        for content in (animated(1e9), scene.binary(), spine(animations={"a": {"events": [{"time": 1e9}]}})):
            self.assert_refused(content, r"ends at 1e\+0[89] s: \d+ frames in a clip")
        error = self.capped(self.write("rig", rig([node("a")], track("a", "scale", (24e9, 1)))))["error"]
        self.assertIn("/clips/0/tracks/0/keys/0", error["message"])

    def test_a_rate_that_makes_too_many_frames(self):
        self.assert_refused(animated(3600), "frames in a clip", "--fps", 1000)


class Products(LimitTest):
    """Each count is within its own limit."""

    def test_thousands_of_clips_of_nearly_a_million_frames(self):
        self.assert_refused(animated(33_000, clips=3000), "3000 clips: .* frames is past .*--clip")

    def test_frames_times_nodes(self):
        self.assert_refused(animated(33_000, nodes=19_000), "frames of 19000 nodes .* steps of work")

    def test_frames_times_triangles(self):
        self.assert_refused(animated(33_000, triangles=500_000), "500000 triangles: .* steps of work")

    def test_one_mesh_shown_a_hundred_thousand_times(self):
        self.assert_refused(animated(1, vertices=1000, triangles=998, instances=100_000), "100000000 vertices")
        self.assert_refused(animated(1, triangles=1000, instances=100_000), "100000000 triangles")

    def test_one_native_shape_many_times(self):
        self.assert_refused(compact(rig([node("a", shapes=[{"ellipsoid": 1}] * 200_000)], dimensions=3)), "vertices")

    def test_one_long_name_above_many_nodes(self):
        self.assert_refused(gltf(nodes=[{"name": "x" * 500_000, "children": list(range(1, 5001))}] + [{}] * 5000),
                            "paths of all nodes")

    def test_each_of_many_skins(self):
        self.assert_refused(spine(skins=[{"name": str(i), "bones": ["root"]} for i in range(20_000)]),
                            "20000 skins", "--skin", "all")

    def test_constraints_times_bones(self):
        self.assert_refused(spine(bones=[{"name": str(i)} for i in range(5000)], ik=[{}] * 5000),
                            "constraints times bones")

    def test_frames_times_springs(self):
        springs = [{"name": str(i), "type": "spring", "node": "a", "frequency": 1} for i in range(10)]
        self.assert_refused(rig([node("a", shape=box())], track("a", "rotation", (0, 0), (900_000, 1)),
                                deformers=springs), "frames of procedural deformers")


class RealWork(LimitTest):
    def test_a_film_rig(self):
        self.assert_linted(animated(200, nodes=1000, vertices=500_002, triangles=500_000), 6001)

    def test_an_hour_of_motion_capture(self):
        scene = Fbx(TimeMode=1)  # 120 frames a second
        layer, bone = scene.take("Session", 3600), None
        for i in range(30):
            bone = scene.node(str(i), bone, Lcl_Translation=(0, 1, 0))
        scene.key(layer, bone, "Lcl Rotation", X=[(i / 120, i % 90) for i in range(432_001)])
        self.assert_linted(scene.binary(), 432_001)
