"""Plants scale in the clips of a real character, a Spine export or a GLB, by editing the file."""
import base64
import json
import struct


def trunk(parents):
    """The lowest joint that carries two fifths of all joints: the hips or the chest, whatever its name."""
    carried = dict.fromkeys(parents, 0)
    for joint in parents:
        while joint in parents:
            carried[joint] += 1
            joint = parents[joint]
    return min((joint for joint in parents if carried[joint] >= 0.4 * len(parents)), key=carried.get)


class SpineCharacter:
    def __init__(self, path):
        self.document = json.loads(path.read_text(encoding="utf-8"))
        self.trunk = trunk({bone["name"]: bone.get("parent") for bone in self.document["bones"]})
        self.seconds = {name: self.last_time(clip) for name, clip in self.document["animations"].items()}

    @classmethod
    def last_time(cls, value):
        if isinstance(value, list):
            return max((key.get("time", 0) for key in value), default=0)
        return max(map(cls.last_time, value.values()), default=0)

    def hang_from(self, height):
        """Gives a bone at this height that carries it all. Weights name bones by number, so that is the root."""
        root = self.document["bones"][0]
        for bone in self.document["bones"]:
            if bone.get("parent") == root["name"]:
                bone["y"] = bone.get("y", 0) - height
        root["y"] = root.get("y", 0) + height
        return root["name"]

    def key_scale(self, clip, bone, keys):
        """Each key is a time, the scale along y, and the scale across."""
        timelines = self.document["animations"][clip].setdefault("bones", {}).setdefault(bone, {})
        timelines["scale"] = [{"time": time, "x": across, "y": along} for time, along, across in keys]

    def content(self):
        return json.dumps(self.document)


class GlbCharacter:
    def __init__(self, path):
        data = path.read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        self.document, self.binary = json.loads(data[20:end]), data[end:]
        nodes, accessors = self.document["nodes"], self.document["accessors"]
        parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
        joints = self.document["skins"][0]["joints"] if "skins" in self.document else range(len(nodes))
        self.trunk = nodes[trunk({joint: parents.get(joint) for joint in joints})]["name"]
        self.clips = {clip["name"]: clip for clip in self.document["animations"]}
        self.seconds = {name: max(accessors[sampler["input"]]["max"][0] for sampler in clip["samplers"])
                        for name, clip in self.clips.items()}

    def hang_from(self, height):
        nodes, scene = self.document["nodes"], self.document["scenes"][0]
        nodes.append({"translation": [0, -height, 0], "children": scene["nodes"]})
        nodes.append({"name": "planted", "translation": [0, height, 0], "children": [len(nodes) - 1]})
        scene["nodes"] = [len(nodes) - 1]
        return "planted"

    def accessor(self, kind, rows):
        def add(array, item):
            self.document[array].append(item)
            return len(self.document[array]) - 1
        data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        view = add("bufferViews", {"buffer": add("buffers", {"uri": uri, "byteLength": len(data)}),
                                   "byteLength": len(data)})
        return add("accessors", {"bufferView": view, "componentType": 5126, "type": kind, "count": len(rows)})

    def key_scale(self, clip, name, keys):
        nodes, clip = self.document["nodes"], self.clips[clip]
        target = {"node": [node.get("name") for node in nodes].index(name), "path": "scale"}
        x, y, z = nodes[target["node"]].get("scale", (1, 1, 1))
        clip["channels"] = [channel for channel in clip["channels"] if channel["target"] != target]
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": target})
        clip["samplers"].append({
            "input": self.accessor("SCALAR", [key[:1] for key in keys]),
            "output": self.accessor("VEC3", [(x * across, y * along, z * across) for _, along, across in keys])})

    def content(self):
        text = json.dumps(self.document).encode()
        text += b" " * (-len(text) % 4)
        return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(self.binary), len(text), b"JSON") \
            + text + self.binary
