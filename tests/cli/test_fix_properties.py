"""Random rigs with planted faults: whatever `fix` does to them, the invariants of its proof hold."""
import json
import random

from fixing import FixTest
from gltf_scenes import FPS, ONE, Played, Scene, about_z, farthest, height, lowest, squashed
from rigs import node, rig, track

SEEDS = range(40)
INTERPOLATIONS = ("LINEAR", "STEP", "CUBICSPLINE")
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
        # fix looks between frames too, where an easing may go a little farther.
        on_frames = max(clip["displacement"] for clip in difference["clips"])
        self.assertTrue(on_frames - 1e-4 <= fixed["moved"]["displacement"] <= on_frames + 0.01,
                        (on_frames, fixed["moved"]))
        # The squash is still there: on its middle frames, the body is not the height that it rests at.
        for clip in faulty_clips:
            matrices = self.sample(f"rigs/{name}", "--clip", clip, "--frame", 6)["nodes"]
            body = next(each for each in matrices if each["name"] == "body")
            self.assertLess(body["world"][4], 0.97, clip)


def faulty_scene(seed):
    """Up to three figures of very different sizes, each with a sound clip and some that have a fault.

    Returns the scene, each figure's meshes, and each clip's figure and fault.
    """
    dice, scene, figures, clips = random.Random(seed), Scene(), [], {}
    for i in range(dice.randint(1, 3)):
        size, first_mesh = dice.choice((0.2, 1, 8)), len(scene.document["meshes"])
        body, limb = ((-0.4, -0.5, -0.3), (0.4, 0.5, 0.3)), ((0, -0.04, -0.04), (0.35, 0.04, 0.04))
        scene.node(f"root{i}", at=(20 * i, 0, 0), scale=(size,) * 3)
        scene.node(f"feet{i}", f"root{i}").node(f"body{i}", f"feet{i}", (0, 0.5, 0), box=None if seed % 2 else body)
        scene.node(f"CONTACT_{i}", f"body{i}", (0, -0.5, 0)).node(f"arm{i}", f"body{i}", (0.4, 0.2, 0), box=limb)
        if seed % 2:
            scene.node(f"skin{i}", box=body, joint=f"body{i}")
        figures.append(range(first_mesh, len(scene.document["meshes"])))
        for fault in ("none", *dice.sample(("pivot", "shear", "drift"), dice.randint(1, 3))):
            clips[f"{fault}{i}_loop"] = (i, fault)
            scene.clip(f"{fault}{i}_loop")
            peak, frame = squashed(dice.uniform(0.62, 0.75)), dice.randint(1, 10)
            scales = {0: ONE, frame: ONE if fault == "none" else peak, dice.randint(frame + 1, 11): ONE, 12: ONE}
            if fault == "drift":
                scales = {0: ONE, frame: (1.25 ** (frame / 12),) * 3, 12: (1.25,) * 3}
            scene.keys(f"{'body' if fault == 'pivot' else 'feet'}{i}", "scale", scales, dice.choice(INTERPOLATIONS))
            if fault == "shear":
                turns = {0: about_z(40), dice.randint(2, 10): about_z(55), 12: about_z(40)}
                scene.keys(f"arm{i}", "rotation", turns, dice.choice(INTERPOLATIONS))
    return scene, figures, clips


class GltfInvariants(FixTest):
    """Each result is played at 150 frames a second, and a microsecond either side of each frame, where a step may
    fall, by a player that is not riglint's."""
    MOMENTS_S = sorted([i / 150 + 1e-6 for i in range(61)] + [frame / FPS - 1e-6 for frame in range(1, 13)])

    def test_the_animation_survives(self):
        scenes = [faulty_scene(seed) for seed in range(24)]
        for seed, (scene, _, _) in enumerate(scenes):
            self.write(f"{seed:02}.gltf", scene.text())
        files = self.fix_all(".", "--in-place", "--all")
        for (scene, figures, clips), file in zip(scenes, files, strict=True):
            old, new = Played(scene.text()), Played((self.dir / file["path"]).read_text())
            outcomes = {each["clip"]: each for each in file["findings"] if each["severity"] != "note"}
            for clip, (figure, fault) in clips.items():
                with self.subTest(file=file["path"], clip=clip):
                    self.assertEqual(outcomes.get(clip, {}).get("status"),
                                     None if fault == "none" else "repaired", outcomes.get(clip))
                    self.assert_survives(old, new, clip, fault, figures[figure], outcomes.get(clip))
                    others = [mesh for meshes in figures if meshes != figures[figure] for mesh in meshes]
                    self.assertEqual(new.points(others, clip, 0.2), new.points(others))
        self.assertEqual([file["written"] for file in self.fix_all(".", "--in-place", "--all")], [[]] * len(scenes))

    def assert_survives(self, old, new, clip, fault, meshes, outcome):
        size = height(old.points(meshes))
        poses = [[each.points(meshes, clip, seconds) for each in (old, new)] for seconds in self.MOMENTS_S]
        moved = max(farthest(*pose) for pose in poses) / size
        self.assertLess(moved, 1.15 * outcome["moved"]["displacement"] + 0.003 if outcome else 1e-5)
        for was, now in poses:
            self.assertLess(abs(lowest(now)), 0.005 * size)
            if fault != "drift":
                self.assertAlmostEqual(height(now), height(was), delta=0.02 * size)
        if fault == "shear":
            self.assertLess(moved, 0.1)
        if fault == "drift":
            self.assertLess(farthest(poses[0][1], new.points(meshes, clip, 1)), 1e-5 * size)
