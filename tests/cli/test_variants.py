"""Every Spine skin and glTF scene is linted, and what they share is told once."""
import json
import math

from harness import page_data, read_json
from gltf_scenes import ONE, Scene
from repository import RepositoryTest
from rigs import skew_at_45


def dressed(stretch=2, clip="land", **skins):
    """A body that stretches over an arm at 45 degrees. The fullest skin draws no arm; the others give its length."""
    def art(slot, width, height=100):
        return {slot: {slot: {"y": height / 2, "width": width, "height": height}}}
    slots = {"body": "body", "cape": "body", "hat": "body", "arm": "arm"}
    keys = [{}, {"time": 0.2, "x": stretch, "y": 1}, {"time": 0.5, "x": stretch, "y": 1}, {"time": 0.7}]
    return {"skeleton": {"spine": "4.2.43"},
            "bones": [{"name": "root"}, {"name": "body", "parent": "root"},
                      {"name": "arm", "parent": "body", "y": 50, "rotation": 45}],
            "slots": [{"name": slot, "bone": bone, "attachment": slot} for slot, bone in slots.items()],
            "skins": [{"name": "default", "attachments": art("body", 60)},
                      {"name": "robed", "attachments": art("cape", 70) | art("hat", 40)},
                      *({"name": name, "attachments": art("arm", length, length)} for name, length in skins.items())],
            "animations": {clip: {"bones": {"body": {"scale": keys}}}}}


def staged(*scenes, figures=1, stretch=2):
    """Node 0 is a crate. Each figure is a body, node 1 or 3, that stretches over an arm at 45 degrees."""
    scene = Scene().node("crate", box=((3, 0, 0), (4, 1, 1))).clip("land")
    for i in range(figures):
        scene.node(f"body{i}", box=((-0.5, 0, -0.5), (0.5, 1, 0.5)))
        scene.node(f"arm{i}", f"body{i}", at=(0, 0.8, 0), turn=45, box=((0, 0, 0), (0.6, 0.4, 0.2)))
        scene.keys(f"body{i}", "scale", {0: ONE, 5: (stretch, 1, 1), 10: ONE})
    for node in scene.document["nodes"]:
        node["name"] = node["name"].rstrip("01")
    scene.document["scenes"] = [{"name": f"set{i}", "nodes": nodes} for i, nodes in enumerate(scenes)]
    return scene.text()


class Skins(RepositoryTest):
    def test_a_fault_that_only_another_skin_draws(self):
        self.write("a.json", dressed(armed=60))
        [finding] = self.findings("a.json")
        self.assertEqual(finding["skin"], "armed")
        self.assertAlmostEqual(finding["value"], skew_at_45(2), 2)
        self.assertIn("skin armed", self.riglint("a.json", status=1).stdout)
        self.riglint("a.json", "--skin", "robed", status=0)

    def test_a_shared_fault_is_told_where_it_shows_most(self):
        for skins in ({"tiny": 1, "long": 60, "twin": 60}, {"long": 60, "short": 30, "tiny": 1}):
            self.write("a.json", dressed(**skins))
            self.assertEqual([(f["skin"], f["severity"]) for f in self.findings("a.json")], [("long", "error")])

    def test_a_skin_of_one_small_part_is_measured_on_a_whole_figure(self):
        document = dressed(patch=4)
        document["skins"][1]["attachments"] |= document["skins"].pop(0)["attachments"]
        self.write("a.json", document)

        def moved(*flags):
            return max(f["displacement"] for f in self.findings("a.json", *flags, notes=True) if f["check"] == "shear")
        # Alone, it is 4 * sqrt(2) high. On the body, the height is 100.
        self.assertAlmostEqual(moved() * 100, moved("--skin", "patch") * 4 * 2 ** 0.5, 1)

    def test_a_baseline_holds_it_and_lets_it_go(self):
        self.write("a.json", dressed(armed=60))
        self.riglint("a.json", "--write-baseline", "known.json", "--skin", "armed", status=0)
        self.riglint("a.json", "--baseline", "known.json", status=0)
        self.write("a.json", dressed(1, armed=60))
        self.assertIn("no longer found", self.riglint("a.json", "--baseline", "known.json", status=0).stdout)

    def test_it_is_followed_through_a_rename(self):
        self.write("a.json", dressed(armed=60))
        self.commit()
        self.write("a.json", dressed(clip="Rig|land", armed=60))
        self.riglint("a.json", "--baseline-ref", "HEAD", status=0)
        self.write("a.json", dressed(2.05, clip="Rig|land", armed=60))
        self.riglint("a.json", "--baseline-ref", "HEAD", status=1)

    def test_a_new_skin_that_shows_it_more_fails(self):
        self.write("a.json", dressed(armed=30))
        self.commit()
        self.write("a.json", dressed(armed=30, twin=30))
        self.riglint("a.json", "--baseline-ref", "HEAD", status=0)
        self.write("a.json", dressed(armed=30, giant=70))
        self.riglint("a.json", "--baseline-ref", "HEAD", status=1)


class Scenes(RepositoryTest):
    def test_a_fault_in_another_scene_is_told_once(self):
        for first in ([0], []):
            self.write("a.gltf", staged(first, [1], [1]))
            [finding] = self.findings("a.gltf")
            self.assertEqual(finding["scene"], "set1")
            self.assertAlmostEqual(finding["value"], skew_at_45(2), 2)

    def test_its_fingerprint_is_the_same_in_any_scene(self):
        self.write("a.gltf", staged([1]))
        [alone] = self.findings("a.gltf")
        self.write("a.gltf", staged([0], [1]))
        self.assertEqual([f["fingerprint"] for f in self.findings("a.gltf")], [alone["fingerprint"]])

    def test_namesakes_in_two_scenes_are_two_faults(self):
        self.write("a.gltf", staged([1]))
        self.riglint("a.gltf", "--write-baseline", "known.json", status=0)
        self.write("a.gltf", staged([1], [3], figures=2))
        self.assertEqual([f["scene"] for f in self.findings("a.gltf", "--baseline", "known.json")], ["set1"])
        self.riglint("a.gltf", "--write-baseline", "known.json", status=0)
        self.assertEqual(len(read_json(self.dir / "known.json")["findings"]), 2)
        self.riglint("a.gltf", "--baseline", "known.json", status=0)

    def test_a_contact_that_does_not_fit_a_scene_leaves_it_checked(self):
        self.write("a.gltf", staged([0], [1]))
        self.write("riglint.toml", '[[contact]]\nfiles = ["a.gltf"]\nnode = "crate"\n')
        self.assertEqual([f["scene"] for f in self.findings("a.gltf")], ["set1"])

    def test_a_clip_file_need_only_fit_one_scene(self):
        self.write("a.gltf", staged([0], [1], stretch=1))
        for name, node in (("duck", "body"), ("stray", "ghost")):
            self.write(name + ".gltf", Scene().node(node).clip(name).pulse(node, (2, 1, 1)).text())
        [finding] = self.findings("a.gltf", "--clips-from", "duck.gltf")
        self.assertEqual((finding["clip"], finding["scene"]), ("duck", "set1"))
        self.assertIn("stray.gltf", self.riglint("a.gltf", "--clips-from", "stray.gltf", status=2).stderr)

    def test_a_mix_is_linted_in_the_scene_that_has_its_node(self):
        scene = Scene().node("crate", box=((3, 0, 0), (4, 1, 1)))
        scene.node("body", box=((-0.5, 0, -0.5), (0.5, 1, 0.5)), scene=1)
        scene.node("arm", "body", at=(0, 0.8, 0), box=((0, 0, 0), (0.6, 0.4, 0.2)))
        turned = (0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8))
        scene.clip("land").pulse("body", (2, 1, 1)).clip("aim").keys("arm", "rotation", {0: turned, 12: turned})
        self.write("a.gltf", scene.text())
        self.write("riglint.toml", '[[mix]]\nclips = ["land"]\nover = "aim"\nfrom = "arm"\n')
        [finding] = self.findings("a.gltf", "--select", "shear")
        self.assertEqual(finding["clip"], "land+aim")
        self.assertAlmostEqual(finding["value"], skew_at_45(2), 2)

    def test_the_page_draws_that_scene(self):
        def recording(*scenes):
            self.write("a.gltf", staged(*scenes))
            [file] = page_data(self.riglint("a.gltf", "--format", "html", status=1).stdout)["files"]
            return json.dumps(file["recordings"][file["causes"][0][0]["recording"]])
        self.assertEqual(recording([0], [1]), recording([1]))

    def test_fix_repairs_each_scene(self):
        self.write("a.gltf", staged([0], [1], [3], figures=2, stretch=1.3))
        self.assertEqual(len(self.findings("a.gltf")), 2)
        self.json_of("fix", "a.gltf", "-o", "b.gltf", schema="fix", status=0)
        self.assertEqual(self.findings("b.gltf"), [])

    def test_fix_fails_on_what_it_leaves_in_another_scene(self):
        self.write("a.gltf", staged([0], [1]))
        done = self.riglint("fix", "a.gltf", "-o", "b.gltf", "--cause", "crate", status=1)
        self.assertIn("1 finding, which --cause leaves out", done.stdout)
