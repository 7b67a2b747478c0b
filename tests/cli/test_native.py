"""The native format from outside: clip files, bad input, and agreement between the reader and the schema."""
import json
import re

import jsonschema

from harness import LFS_POINTER, ROOT, CliTest, read_json, validate

SMALL = {"riglint": 1, "nodes": [{"name": "body", "shape": {"box": [1, 1]}}]}
SLIDE = {"name": "slide", "tracks": [{"target": "body", "property": "position.x", "keys": [[0, 0], [8, 4]]}]}
MESH = {"vertices": [[0, 0], [1, 0], [0, 1]], "faces": [[0, 1, 2]]}


def with_node(**keys):
    return {**SMALL, "nodes": [{"name": "body", **keys}]}


def with_mesh(**keys):
    return with_node(shape={"mesh": {**MESH, **keys}})


def with_squash(**keys):
    return {**SMALL, "deformers": [{"name": "landing", "type": "squash", **keys}]}


def with_track(**keys):
    return {**with_squash(), "clips": [{"name": "slide", "tracks": [{**SLIDE["tracks"][0], **keys}]}]}


def every_key(dimensions):
    """A sound rig that uses all of the format."""
    def vector(*numbers):
        return list(numbers[:dimensions])

    def track(target, name, value):
        return {"target": target, "property": name, "keys": [[0, value]]}

    turn = 10 if dimensions == 2 else [10, 20, 30]
    mesh = {"vertices": [vector(0, 0, 0), vector(1, 0, 0), vector(0, 1, 0)], "faces": [[0, 1, 2]],
            "weights": [{}, {"body": 1}, {"body": 1}],
            "morphs": [{"name": "up", "indices": [0], "offsets": [vector(0, 1, 0)], "weight": 0.5}]}
    arm = {"name": "arm", "parent": "body", "position": vector(1, 1, 1), "rotation": turn,
           "scale": vector(1, 1, 1), "skew": [0, 5], "inherit_scale": "none",
           "shapes": [{"polygon": [[0, 0], [1, 0], [0, 1]]}, {"mesh": mesh},
                      {"ellipse": [1, 2], "outline": {"width": 1, "scales": True}}]}
    if dimensions == 3:
        arm["rotation_order"] = "zxy"
        arm["shapes"].append({"ellipsoid": [1, 2, 3]})
    eased = {"target": "body", "property": "position.x", "interpolation": "ease_in",
             "keys": [[0, 0, [0, 0, 1, 1]], [2, 1, "step"], [4, 1, {"handles": [[5, 1], [6, 1]]}], [8, 0]]}
    return {
        "$schema": "rig.schema.json", "riglint": 1, "description": "All", "dimensions": dimensions,
        "fps": 30, "up": "y", "floor": 0,
        "nodes": [{"name": "body", "shape": {"box": vector(1, 1, 1), "offset": vector(0, 1, 0)}}, arm],
        "deformers": [{"name": "landing", "type": "squash", "apply": "world", "node": "body",
                       "axis": vector(0, 1, 0), "exponent": 1, "amount": 1,
                       "pivot": {"world": vector(0, 0, 0)},
                       "contact": {"node": "body", "offset": vector(0, 0, 0)}},
                      {"name": "fast", "type": "sprite" if dimensions == 2 else "velocity", "gain": 1,
                       "max": 1, "min_speed": 1, "landing": {"gain": 1, "max": 0.5, "frames": 2},
                       **({"lean": {"gain": 1, "max": 1}} if dimensions == 2 else {})},
                      {"name": "blur", "type": "smear", "follows": {"offset": vector(0, 0, 0)},
                       "threshold": 1, "trail": 1, "length": 1, "strength": 1, "clips": ["all"]},
                      {"name": "lag", "type": "spring", "node": "arm", "frequency": 1, "damping": 1,
                       "tip": vector(1, 1, 1)}],
        "contacts": [{"name": "foot", "kind": "floor", "node": "body", "offset": vector(0, 0, 0),
                      "clips": ["all"], "frames": [[0, 4]]}],
        "clips": [{"name": "all", "loop": False, "fps": 24, "start": 0, "length": 2, "step": 2, "tracks": [
            eased, track("arm", "position", vector(1, 1, 1)), track("arm", "rotation", turn),
            track("arm", "scale", vector(1, 1, 1)), track("arm", "skew", [0, 0]),
            track("arm", "morph.up", 1), track("landing", "amount", 1), track("blur", "strength", 1)]}]}


def variants(value):
    """Copies of a JSON value, each with one thing replaced, added or removed."""
    yield from (None, True, "z", 0, -1, 1.5, 1e31, [], {}, [1, 1], [1, 1, 1])
    if isinstance(value, dict):
        yield {**value, "unknown": 1}
        for key, member in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from ({**value, key: changed} for changed in variants(member))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from (value[:index] + [changed] + value[index + 1:] for changed in variants(item))


class Schema(CliTest):
    # What a schema cannot see, since it depends on other parts of the file or on geometry.
    BEYOND_A_SCHEMA = re.compile(
        "is named|no morph named|for each vertex|out of range|must be later|ends before|different corners|"
        r"cannot bind|flattens|axis cannot be zero|holds only clips|"
        r"which node.s motion|/handles/\d/0: expected \S+ or")

    def test_the_reader_and_the_schema_agree_on_every_variant(self):
        schema = read_json(ROOT / "schemas" / "rig.schema.json")
        jsonschema.Draft7Validator.check_schema(schema)
        for dimensions in (2, 3):
            sound = every_key(dimensions)
            validate(sound, "rig")
            self.riglint("sample", self.write("sound.json", sound), status=0)
            rigs = {f"{index}.json": rig for index, rig in enumerate(variants(sound))
                    if isinstance(rig, dict)}
            for name, rig in rigs.items():
                self.write(name, rig)
            files = self.json_of("check", *rigs, status=2)["files"]
            self.assertEqual(len(files), len(rigs))
            validator = jsonschema.Draft7Validator(schema)
            for file in files:
                error = file["error"] and file["error"]["message"]
                if error and self.BEYOND_A_SCHEMA.search(error):
                    continue
                with self.subTest(error=error):
                    self.assertEqual(validator.is_valid(rigs[file["path"]]), not error, rigs[file["path"]])

    def test_the_manual_opens_with_a_sound_rig(self):
        manual = (ROOT / "docs" / "native-format.md").read_text(encoding="utf-8")
        rig = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL).group(1))
        validate(rig, "rig")
        self.assertEqual(self.findings(self.write("rig.json", rig)), [])


class ClipFiles(CliTest):
    def x_at_frame_4(self, *args):
        return self.sample(*args, "--clip", "slide", "--frame", 4)["nodes"][0]["world"][9]

    def test_a_listed_file_is_found_beside_the_rig(self):
        self.write("art/clips/slide.json", {"riglint": 1, "clips": [SLIDE]})
        self.write("art/rig.json", {**SMALL, "clip_files": ["clips/slide.json"]})
        self.assertAlmostEqual(self.x_at_frame_4("art/rig.json"), 2)
        self.assertEqual(self.linted("art"), ["art/rig.json"])

    def test_clips_from_takes_a_clip_file(self):
        self.write("slide.json", {"riglint": 1, "clips": [SLIDE]})
        self.write("rig.json", SMALL)
        self.assertAlmostEqual(self.x_at_frame_4("rig.json", "--clips-from", "slide.json"), 2)

    def test_a_clip_file_alone_says_how_to_use_it(self):
        error = self.report(self.write("slide.json", {"riglint": 1, "clips": [SLIDE]}), status=2)["files"][0]
        self.assertIn("--clips-from", error["error"]["message"])

    def test_a_bad_listed_file_is_named(self):
        self.write("cut.json", '{"riglint": 1, "clips": [')
        self.write("solid.json", {"riglint": 1, "dimensions": 3, "clips": []})
        self.write("twice.json", {"riglint": 1, "clips": [SLIDE]})
        self.write("lfs.json", LFS_POINTER)
        for name, cause in [("missing.json", ""), ("cut.json", "truncated"), ("solid.json", "the rig is 2D"),
                            ("twice.json", "taken by another clip"), ("lfs.json", "LFS"),
                            ("rig.json", "no other part of a rig"),
                            (str(self.dir / "twice.json"), "absolute")]:
            with self.subTest(name):
                self.write("rig.json", {**SMALL, "clips": [SLIDE], "clip_files": [name]})
                message = self.report("rig.json", status=2)["files"][0]["error"]["message"]
                self.assertIn(name, message)
                self.assertIn(cause, message)


class BadInput(CliTest):
    CASES = [
        ({"riglint": 2, "bones": []}, "version 2"),
        ({"riglint": 1}, '"nodes" is missing'),
        (with_node(positon=[0, 0]), '/nodes/0/positon: unknown key "positon"; did you mean "position"?'),
        (with_node(parent="bodi"), '/nodes/0/parent: no node is named "bodi"; did you mean "body"?'),
        (with_node(parent="body"), "cycle"),
        (with_node(position=[0, 0, 0]), 'a 3D rig needs "dimensions": 3'),
        (with_node(scale=None), "/nodes/0/scale: expected a value, found null"),
        (with_node(inherit_scale="decomposed"), 'did you mean "decompose"?'),
        (json.dumps(with_node(rotation=7)).replace("7", "1e999"), "finite"),
        ({**SMALL, "nodes": [{"name": "a"}, {"name": "a"}]}, 'the name "a" is taken'),
        (with_node(shape={"polygon": [[0, 0], [1, 1], [1, 0], [0, 1]]}), "crosses itself"),
        (with_node(shape={"box": 1, "ellipse": 1}), 'list several in "shapes"'),
        (with_mesh(faces=[[0, 1, 3]]), "/faces/0/2: vertex 3 is out of range"),
        (with_mesh(weights=[{"body": 1}]), "for each vertex, 3 in all, found 1"),
        (with_node(scale=0, shape={"mesh": {**MESH, "weights": [{"body": 1}] * 3}}), 'cannot bind to "body"'),
        (with_squash(axis=[0, 0]), "an axis cannot be zero"),
        (with_squash(apply="node", axis=[1, 1]), "only along its own axes"),
        (with_track(target="bodi"), 'did you mean "body"?'),
        (with_track(target="landing"), '"landing" is a deformer'),
        (with_track(target="landng", property="amount", keys=[[0, 1]]), 'did you mean "landing"?'),
        (with_track(property="morph.smile"), 'no morph named "smile"'),
        (with_track(keys=[[4, 0], [2, 0]]), "/keys/1: frame 2 follows frame 4"),
        (with_track(keys=[[1e12, 0]]), "1000000 or less"),
        ({**SMALL, "clips": [{**SLIDE, "start": 20}]}, "/clips/0/start: the clip starts after its last key"),
        ({**SMALL, "clips": [{"name": "c", "tracks": SLIDE["tracks"] * 2}]}, "an earlier track already keys"),
    ]

    def test_a_rig_with_no_version_says_what_to_add(self):
        self.write("a.json", {"nodes": SMALL["nodes"], "clips": [SLIDE]})
        self.assertIn('add "riglint": 1', self.riglint("a.json", status=2).stderr)

    def test_each_mistake_gets_its_place_and_cause_and_the_other_files_are_linted(self):
        for index, (rig, _) in enumerate(self.CASES):
            self.write(f"{index}.json", rig)
        self.write("sound.json", SMALL)
        errors = {file["path"]: file["error"] for file in self.report(".", status=2)["files"]}
        self.assertIsNone(errors["sound.json"])
        for index, (_, message) in enumerate(self.CASES):
            with self.subTest(message):
                self.assertIn(message, errors[f"{index}.json"]["message"])
