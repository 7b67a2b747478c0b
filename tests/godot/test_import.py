"""`sample --engine godot` gives the pose that Godot plays, and after `fix` Godot plays the file's."""
import os
import re
import shutil
from pathlib import Path

import numpy as np

from harness import SAMPLES
from real_godot import GodotTest

import imported_models as models
from imported_models import import_file

MOST_CLIPS = 6
# Shares of the way through a clip: some on a frame of the small models, and some between two.
SHARES = (1 / 6, 0.3, 1 / 3, 0.71, 0.9)
# As a share of the model's size. In a real clip a few keys sit at the optimiser's limits, where rounding decides.
TOLERANCE = 0.005


def name_in_godot(clip):
    return re.sub(r"[-_](loop|cycle)(?=[0-9_ ]*$)", "", re.sub(r'[.:@/"%,\[]', "_", clip), flags=re.IGNORECASE)


def gap_of_origins(ours, theirs, nodes):
    """Godot gives FBX its own units and axes, and moves each node's origin to its pivot. So one map for all, and one
    point of each node, are fitted first."""
    count = len(ours)
    pivots = np.zeros((count, 3, nodes.max() + 1, 3))
    pivots[np.arange(count), :, nodes] = ours[:, :3].transpose(0, 2, 1)
    mapped = np.einsum("ab,ic->iabc", np.eye(3), np.c_[theirs[:, 3], np.ones(count)])
    known = np.c_[mapped.reshape(3 * count, -1), pivots.reshape(3 * count, -1)]
    origins = ours[:, 3].ravel()
    apart = known @ np.linalg.lstsq(known, origins, rcond=None)[0] - origins
    return np.linalg.norm(apart.reshape(-1, 3), axis=1).max() / max(np.ptp(ours[:, 3], axis=0).max(), 1e-3)


def gap_of_axes(ours, theirs, nodes):
    """By the trace and the size of each node's change from its first pose, which are the same in any axes."""
    first = np.unique(nodes, return_index=True)[1][nodes]
    changes = [np.linalg.pinv(each[first, :3]) @ each[:, :3] for each in (ours, theirs)]
    traces, sizes = np.trace(changes, axis1=2, axis2=3), np.linalg.norm(changes, axis=(2, 3))
    return (np.maximum(*(np.abs(each[0] - each[1]) for each in (traces, sizes))) / sizes[1].clip(1)).max() / 4


class Import(GodotTest):
    def moments(self, model, on_frames):
        """Each is a clip's index and name, a time in the file, and the same in Godot."""
        settings = (self.dir / f"{model}.import").read_text()
        clips = self.report(model, "--engine", "none", "--select", "area-drift")["files"][0]["clips"]
        for index, clip in list(enumerate(clips))[::len(clips) // MOST_CLIPS + 1]:
            start = clip["first_frame"] / clip["fps"] if "animation/trimming=true" in settings else 0
            for share in SHARES:
                frame = clip["first_frame"] + share * (clip["frames"] - 1)
                seconds = (int(frame + 1e-6) if on_frames else frame) / clip["fps"]
                yield index, clip["name"], seconds, seconds - start

    def gap(self, model, moments, played, flags):
        """The farthest that Godot has a node from riglint's, as a share of the model's size."""
        ours, theirs, owners = [], [], []
        for (index, _, seconds, _), places in zip(moments, played):
            nodes = self.sample(model, "--clip", f"#{index}", "--time", seconds, *flags)["nodes"]
            names = [re.sub("[.:]", "_", node["name"]) for node in nodes]
            places = {name.replace(".", "_"): place for name, place in (places or {}).items()}
            for name, node in zip(names, nodes):
                if name in places and names.count(name) == 1:
                    ours.append(node["world"])
                    theirs.append(places[name])
                    owners.append(name)
        self.assertTrue(ours, "Godot has none of these clips and nodes")
        ours, theirs = np.reshape(ours, (-1, 4, 3)), np.reshape(theirs, (-1, 4, 3))
        if model.lower().endswith(".fbx"):
            nodes = np.unique(owners, return_inverse=True)[1]
            return max(gap_of_origins(ours, theirs, nodes), gap_of_axes(ours, theirs, nodes))
        apart = np.linalg.norm(ours - theirs, axis=2)
        axes = apart[:, :3].max(1) / np.maximum(np.linalg.norm(theirs[:, :3], axis=2).max(1), 1e-3)
        return max(apart[:, 3].max() / max(np.ptp(theirs[:, 3], axis=0).max(), 1), axes.max() / 4)

    def assert_godot_plays(self, names, *flags):
        """With no flags, the file's own poses, on its frames."""
        self.import_project()
        moments = {name: list(self.moments(name, on_frames=not flags)) for name in names}
        played = iter(self.ask("play_models.gd", [{"model": name, "clip": name_in_godot(clip), "seconds": seconds}
                                                  for name in names for _, clip, _, seconds in moments[name]]))
        for name in names:
            own = [next(played) for _ in moments[name]]
            with self.subTest(name, flags=flags):
                gap = self.gap(name, moments[name], own, flags)
                print(f"\n  {name} {' '.join(flags)}: {gap:.4%}", end="")
                self.assertLess(gap, TOLERANCE)

    def copies(self, paths):
        return [Path(shutil.copy(path, self.dir)).name for path in paths]

    def test_the_samples(self):
        self.copies(SAMPLES.glob("engines/*.import"))
        names = self.copies([*SAMPLES.glob("engines/*.glb"), *SAMPLES.glob("glb/*.glb"),
                             *SAMPLES.glob("accidents/column_[sw][ha]*.glb"), SAMPLES / "accidents/column.glb"])
        self.assert_godot_plays(names, "--engine", "godot")

    def test_each_step_of_the_importer(self):
        cases = {"squash": (models.one_frame_squash(), {}),
                 "slow_squash": (models.one_frame_squash(24, 2), {"player": models.OFF}),
                 "loop": (models.short_track("reach-loop"), {}),
                 "no_loop": (models.short_track("reach"), {}),
                 "trimmed": (models.late_track(), {"animation__trimming": True}),
                 "spline": (models.turning("CUBICSPLINE"), {}),
                 "stepped": (models.turning("STEP"), {"animation__fps": 7}),
                 "mirror": (models.turning(scale=(-1, 1, 1)), {}),
                 "two_mirrors": (models.turning(scale=(-1, -1, 1)), {}),
                 "zero": (models.popping_in(), {}),
                 "no_turns": (models.turning(turn=10), {"player": {"import_tracks/rotation": 2}})}
        for name, (scene, settings) in cases.items():
            self.write(f"{name}.gltf", scene.text())
            self.write(f"{name}.gltf.import", import_file(**settings))
        in_fbx = {"arm.fbx": models.flexing_arm(), "door.fbx": models.swinging_door(),
                  "slide.fbx": models.endless_slide()}
        for name, scene in in_fbx.items():
            self.write(name, scene.binary())
        self.assert_godot_plays([*(f"{name}.gltf" for name in cases), *in_fbx], "--engine", "godot")

    def test_what_fix_writes(self):
        self.copies([SAMPLES / "engines/stomp.glb"])
        self.write("slow.gltf", models.one_frame_squash(24, 2).text())
        self.write("two_rates.gltf", models.one_frame_squash(24, 2, models.one_frame_squash(), "hop").text())
        self.write("named.gltf", models.one_frame_squash(scene=models.body().node("AnimationPlayer")).text())
        self.import_project()
        fixed = self.json_of("fix", ".", "--in-place", status=0)["files"]
        self.assertEqual([file["written"] for file in fixed], [[file["path"] + ".import"] for file in fixed])
        settings = {path: path.read_text() for path in self.dir.glob("*.import")}
        self.assert_godot_plays([file["path"] for file in fixed])
        self.assertEqual({path: path.read_text() for path in settings}, settings, "Godot would write it otherwise")

    def test_scale_is_left_over_only_where_riglint_says(self):
        self.write("ducks.gltf", models.duck_and_idle().text())
        self.write("ducks.gltf.import", import_file({"import_tracks/scale": 0}))
        for height in (0.5, 1):
            self.import_project()
            question = {"model": "ducks.gltf", "after": "duck", "clip": "idle", "seconds": 0}
            (places,) = self.ask("play_models.gd", [question])
            self.assertAlmostEqual(places["body"][4], height, places=4)
            found = self.findings("ducks.gltf", "--select", "engine-difference")
            self.assertEqual([each["kind"] for each in found], ["left-over"] * (height != 1))
            self.riglint("fix", "ducks.gltf", "--in-place", "--select", "engine-difference")

    def test_other_models(self):
        names = self.copies(filter(None, os.environ.get("MODELS", "").split(":")))
        if not names:
            self.skipTest("MODELS names none")
        self.assert_godot_plays(names, "--engine", "godot")
        fixed = self.json_of("fix", ".", "--in-place", "--all", "--select", "engine-difference")["files"]
        self.assert_godot_plays([file["path"] for file in fixed if file["written"] == [file["path"] + ".import"]
                                 and all(each["status"] == "repaired" for each in file["findings"])])
