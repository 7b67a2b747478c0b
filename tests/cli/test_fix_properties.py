"""Random rigs with planted faults: whatever `fix` does to them, the invariants of its proof hold."""
import json
import random

from fixing import FixTest
from rigs import node, rig, track

SEEDS = range(40)
FAULTS = ("drift", "double", "pivot", "shear")


def faulty_rig(seed):
    """A standing body with limbs. `idle` is sound, and each other clip has one or two planted faults."""
    dice = random.Random(seed)
    size = 3 if seed % 2 else 2

    def vector(low, high):
        return [round(dice.uniform(low, high), 3) for _ in range(size)]

    def up(height):
        return [0, height, 0][:size]

    def squash():
        amount = round(dice.uniform(0.6, 0.8), 3)
        return [round(amount ** (-1 / (size - 1)), 3) if axis != 1 else amount for axis in range(size)]

    def keys(target, keyed, *values):
        return track(target, keyed, *zip((0, dice.randint(4, 8), 12), values),
                     interpolation=dice.choice(["linear", "ease_in_out", "ease_out", [0.3, 0, 0.6, 1]]))

    def turn(angle):
        return angle if size == 2 else [0, 0, angle]

    nodes = [node("root"), node("body", "root", position=up(1), shape={"box": [1, 2, 0.8][:size]})]
    for i in range(dice.randint(1, 4)):
        nodes.append(node(f"limb{i}", dice.choice(nodes[1:])["name"], position=vector(0.1, 0.4),
                          shape={"box": vector(0.2, 0.6)}))
    clips = [{"name": "idle", "tracks": [keys("limb0", "rotation", turn(0), turn(30), turn(0))]}]
    for i in range(dice.randint(1, 3)):
        faults, peak = dice.sample(FAULTS, dice.randint(1, 2)), squash()
        scaled = ["root", "body"] if "double" in faults else ["body" if "pivot" in faults else "root"]
        tracks = [keys(name, "scale", 1, peak, 1.2 if "drift" in faults and name == scaled[0] else 1)
                  for name in scaled]
        tracks += [keys("limb0", "rotation", turn(0), turn(40), turn(0))] * ("shear" in faults)
        clips.append({"name": f"clip{i}", "loop": True, "tracks": tracks})
    contacts = [{"node": "body", "offset": up(-1), "kind": dice.choice(["floor", "pinned"])}]
    return {**rig(nodes, dimensions=size, contacts=contacts * (dice.random() < 0.6)), "clips": clips}


class Invariants(FixTest):
    def faults(self):
        return [{finding["fingerprint"]: finding for finding in file["findings"] if finding["severity"] != "note"}
                for file in self.report("rigs")["files"]]

    def test_the_proof_holds(self):
        for seed in SEEDS:
            for folder in ("rigs", "old"):
                self.write(f"{folder}/{seed:02}.json", faulty_rig(seed))
        before = self.faults()
        files = self.fix_all("rigs", "--in-place", "--all")
        repaired_checks = set()
        for seed, old, new, file in zip(SEEDS, before, self.faults(), files, strict=True):
            with self.subTest(seed=seed):
                repaired = [each for each in file["findings"] if each["status"] == "repaired"]
                repaired_checks |= {each["check"] for each in repaired}
                declined = {each["fingerprint"] for each in file["findings"]
                            if each["status"] == "declined" and each["severity"] != "note"}
                self.assertEqual(declined, new.keys())
                self.assertEqual(len(repaired) + len(new), len(old))
                self.assertLessEqual({(each["check"], each["clip"]) for each in new.values()},
                                     {(each["check"], each["clip"]) for each in old.values()})
                self.assert_same_animation(f"{seed:02}.json", file, {each["clip"] for each in old.values()})
        self.assertEqual(repaired_checks, {"shear", "area-drift", "anchor-displacement"})

        once = self.contents()
        self.assertEqual([file["written"] for file in self.fix_all("rigs", "--in-place", "--all")], [[]] * len(SEEDS))
        self.assertEqual(self.contents(), once)

    def assert_same_animation(self, name, fixed, faulty_clips):
        done = self.riglint("diff", f"old/{name}", f"rigs/{name}", "--format", "json")
        (difference,) = json.loads(done.stdout)["files"]
        self.assertEqual([difference["nodes"][key] for key in ("added", "removed", "reparented")], [[], [], []])
        self.assertEqual([difference["findings"][key] for key in ("new", "worse")], [[], []])
        for clip in difference["clips"]:
            if clip["name"] not in faulty_clips:
                self.assertLess(clip["displacement"], 1e-5, clip["name"])
        self.assertAlmostEqual(max(clip["displacement"] for clip in difference["clips"]),
                               fixed["moved"]["displacement"], delta=1e-4)
        # The squash is still there: on its middle frames, the body is not the height that it rests at.
        for clip in faulty_clips:
            matrices = self.sample(f"rigs/{name}", "--clip", clip, "--frame", 6)["nodes"]
            body = next(each for each in matrices if each["name"] == "body")
            self.assertLess(body["world"][4], 0.97, clip)
