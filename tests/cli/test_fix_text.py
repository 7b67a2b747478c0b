"""Repairs to native rigs, glTF and Spine exports change the least text that they can."""
import json

from fixing import FixTest

from make_glb import hero_gltf
from make_seeds import with_buffer

BALL = """{
  // Café rig
  "riglint": 1,
  "nodes": [{"name": "bäll", "position": [0, 0.5], "shape": {"box": 1}}],
  "contacts": [{"node": "bäll", "offset": [0, -0.5]}],
  "clips": [{"name": "land", "tracks": [
    {"target": "bäll", "property": "position.y", "keys": [
      [0, 2.50, "ease_in"],  // the fall
      [4, 0.5],
      [8, 0.5],
    ]},
    {"target": "bäll", "property": "scale", "keys": [[4, 1], [6, [1, 0.6]], [8, 1]]} /* the squash */
  ]}]
}
"""
# At 0.6 of its height the box's middle is 0.3 above its underside, and the way there is straight.
BALL_REPAIRED = BALL.replace("      [8, 0.5],\n", "      [6, 0.3],\n      [8, 0.5],\n")


class Native(FixTest):
    def test_one_key_is_added_in_any_encoding_and_line_ending(self):
        for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"):
            for ending in ("\n", "\r\n", "\r"):
                with self.subTest(encoding=encoding, ending=ending):
                    path = self.write("rig.json", BALL.replace("\n", ending).encode(encoding))
                    self.fix("rig.json", "--in-place", status=0)
                    self.assertEqual(path.read_bytes(), BALL_REPAIRED.replace("\n", ending).encode(encoding))

    def test_a_new_track_follows_the_layout(self):
        first, end = BALL.index('    {"target"'), BALL.index("    ]},\n") + len("    ]},\n")
        path = self.write("rig.json", BALL[:first] + BALL[end:])
        self.fix("rig.json", "--in-place", status=0)
        self.assertIn('\n    {"target": "b\\u00e4ll", "property": "position.y", '
                      '"keys": [[0, 0.5], [4, 0.5], [6, 0.3], [8, 0.5]]}', path.read_text(encoding="utf-8"))

    def test_a_clip_keeps_its_length_when_its_last_key_goes(self):
        self.write("rig.json", """{"riglint": 1, "nodes": [
            {"name": "body", "shape": {"box": 1, "offset": [0, 0.5]}},
            {"name": "skin", "parent": "body", "shape": {"box": 2, "offset": [0, 1]}}],
          "clips": [{"name": "land", "tracks": [
            {"target": "body", "property": "scale", "keys": [[0, 1], [6, [1.4, 0.6]], [12, 1]]},
            {"target": "skin", "property": "scale", "keys": [[0, 1], [6, [1.4, 0.6]], [12, 1], [20, 1]]}]}]}""")
        self.assertEqual(self.fix("rig.json", "--in-place", "--all", status=0)["findings"][0]["status"], "repaired")
        self.assertEqual(self.report("rig.json")["files"][0]["clips"][0]["frames"], 21)


class Gltf(FixTest):
    def test_the_layout_the_encoding_and_long_numbers_stay(self):
        document = {"extras": {"guid": 2 ** 128 - 1, "by": "Zoé"}, **json.loads(with_buffer(*hero_gltf()))}
        layouts = ({"indent": 2}, {"indent": "\t"}, {}, {"separators": (",", ":")})
        for layout, encoding in zip(layouts, ("utf-8-sig", "utf-16", "cp1252", "utf-8")):
            def saved(value):
                return json.dumps(value, ensure_ascii=False, **layout).replace("\n", "\r\n").encode(encoding)

            with self.subTest(layout=layout):
                path = self.write("hero.gltf", saved(document))
                self.assertEqual(self.fix("hero.gltf", "--in-place", status=0)["written"], ["hero.gltf"])
                repaired = json.loads(path.read_text(encoding=encoding))
                self.assertEqual(repaired["extras"], document["extras"])
                self.assertEqual(path.read_bytes(), saved(repaired))


def export(version, **timelines):
    return {"skeleton": {"spine": version}, "bones": [{"name": "root"}, {"name": "ball", "parent": "root", "y": 50}],
            "slots": [{"name": "ball", "bone": "ball", "attachment": "ball"},
                      {"name": "marks", "bone": "ball"}],
            "skins": [{"name": "default", "attachments": {"ball": {"ball": {"width": 100, "height": 100}},
                                                          "marks": {"CONTACT_foot": {"type": "point", "y": -50}}}}],
            "animations": {"idle": {"bones": {"ball": timelines}}}}


class Spine(FixTest):
    VERSIONS = ("3.8.99", "4.0.64", "4.1.24", "4.2.40", "4.3.10")

    def repaired(self, document):
        """The ball's timelines, once all else is known to be as it was."""
        path = self.write("rig.json", json.dumps(document, separators=(",", ":")))
        self.assertEqual({each["status"] for each in self.fix(path, "--in-place", "--all")["findings"]}, {"repaired"})
        self.assertEqual(self.findings(path), [])
        self.assertNotIn(" ", path.read_text(encoding="utf-8"))
        result = json.loads(path.read_bytes())
        self.assertEqual({**result, "animations": None}, {**document, "animations": None})
        return result["animations"]["idle"]["bones"]["ball"]

    def test_a_pivot_gains_keys_that_are_relative_to_the_setup_pose(self):
        # The underside is 50 below the bone, and rises by 50 * (1 - 0.6).
        scale = [{}, {"time": 0.2, "y": 0.6}, {"time": 0.4}]
        for version in self.VERSIONS:
            with self.subTest(version):
                self.assertEqual(self.repaired(export(version, scale=scale)),
                                 {"scale": scale, "translate": [{}, {"time": 0.2, "y": -20}, {"time": 0.4}]})

    def test_a_timeline_of_one_axis_is_joined_by_the_other(self):
        slide = [{}, {"time": 0.4, "value": 30}]
        timelines = self.repaired(export("4.1.24", scaley=[{}, {"time": 0.2, "value": 0.6}, {"time": 0.4}],
                                         translatex=slide))
        self.assertEqual((timelines["translatex"], timelines["translatey"]),
                         (slide, [{}, {"time": 0.2, "value": -20}, {"time": 0.4}]))

    def test_a_comment_outlives_the_keys_that_it_stood_among(self):
        squash = [{}, {"time": 0.2, "x": 1.4, "y": 0.6}, {"time": 0.4}]
        document = export("4.2.40", scale=squash)
        document["animations"]["idle"]["bones"]["root"] = {"scale": squash}
        path = self.write("rig.json", json.dumps(document).replace('"y": 0.6}', '"y": 0.6 /* très bas */}'))
        self.fix(path, "--in-place", "--all")
        text = path.read_text(encoding="utf-8")
        self.assertEqual((text.count('"x": 1.4'), text.count("/* très bas */")), (1, 2))

    def test_a_stepped_squash_is_answered_on_every_frame(self):
        for version in self.VERSIONS:
            self.repaired(export(version, scale=[{"curve": "stepped"}, {"time": 0.0667, "y": 0.6, "curve": "stepped"},
                                                 {"time": 0.1333, "curve": "stepped"}, {"time": 0.3333}]))

    def test_drift_leaves_curves_in_the_form_of_their_version(self):
        for version in self.VERSIONS:
            curve = ({"curve": 0.25, "c3": 0.75} if version.startswith("3")
                     else {"curve": [0.6, 1.25, 0.9, 1.2, 0.6, 0.8, 0.9, 1.2]})
            document = export(version, scale=[{}, {"time": 0.5, "x": 1.25, "y": 0.8, **curve},
                                              {"time": 1, "x": 1.2, "y": 1.2}])
            document["bones"][1]["y"] = 500
            with self.subTest(version):
                keys = self.repaired(document)["scale"]
                self.assertEqual([keys[-1].get(axis, 1) for axis in "xy"], [1, 1])
                for key in keys:
                    self.assertLessEqual(key.keys(), {"time", "x", "y", *curve})
                    self.assertIsInstance(key.get("curve", curve["curve"]), type(curve["curve"]))
