"""Scenes play in the real Godot as riglint says, before and after `fix`. GODOT3 may name a Godot 3 to try too."""
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from godot_scenes import every_manner, faulty_scenes, layered_scenes, png, tree_with_3d_scale
from harness import SAMPLES
from real_godot import GodotTest

IN_GODOT3 = {
    "_process(": "_idle(", "instantiate": "instance", "Node3D": "Spatial", "JSON.stringify": "to_json",
    'var question = JSON.parse_string(FileAccess.get_file_as_string("res://question.txt"))':
        'var file = File.new()\n\tfile.open("res://question.txt", File.READ)\n'
        '\tvar question = parse_json(file.get_as_text())\n'
        # Its server cannot import, so an empty texture stands in for the image.
        '\tvar texture = ImageTexture.new()\n\ttexture.take_over_path("res://block.png")',
    "var file = FileAccess.open": "file.open", "FileAccess.WRITE": "File.WRITE"}


class Scenes(GodotTest):
    version = 4

    def play(self, question):
        self.import_project()
        return self.ask("play_scenes.gd", question)

    def assert_all_play_as_sampled(self):
        question = {}
        for path in sorted(self.dir.glob("*.tscn")):
            [file] = self.report(path.name)["files"]
            # Off the keys, where rounding decides which side of a step is seen.
            question[path.name] = {clip["name"]: [1, 5, 11] if clip["frames"] < 30 else [1, 11, 25, 41, 56]
                                   for clip in file["clips"]}
        for name, clips in self.play(question).items():
            for clip, poses in clips.items():
                for frame, pose in zip(question[name][clip], poses, strict=True):
                    nodes = self.sample(name, "--clip", clip, "--time", frame / 60)["nodes"]
                    world = {node["path"]: node["world"] for node in nodes}
                    for path, matrix in pose.items():
                        with self.subTest(scene=name, clip=clip, frame=frame, node=path):
                            self.assertLess(max(abs(a - b) for a, b in zip(world[path], matrix)), 0.01)

    def test_every_way_between_keys(self):
        self.write("manners.tscn", every_manner(self.version).text())
        self.assert_all_play_as_sampled()

    def test_what_fix_writes_plays_and_cures(self):
        self.write("block.png", png(32, 32))
        scenes = faulty_scenes(self.version)
        for name, scene in scenes.items():
            path = self.write(f"{name}.tscn", scene.text())
            self.riglint("fix", path, "--all", "--in-place", status=0)
            self.assertNotEqual(path.read_text(), scene.text(), name)
        self.assert_all_play_as_sampled()

        pivots = [f"{name}.tscn" for name in scenes if name.startswith("pivot")]
        played = self.play({name: {"land": list(range(18))} for name in pivots} |
                           {"left_over.tscn": {"duck>idle": [1]}})
        for name in pivots:
            offset = re.search(r"(?m)^offset = Vector2\( ?0, (-?\d+)", (self.dir / name).read_text())
            feet = 16 + (int(offset[1]) if offset else 0)
            for pose in played[name]["land"]:
                self.assertAlmostEqual(pose["/Hero/Sprite"][10] + pose["/Hero/Sprite"][4] * feet, 16, delta=0.02)
        self.assertAlmostEqual(played["left_over.tscn"]["duck>idle"][0]["/Hero/Sprite"][4], 1)


class Samples(GodotTest):
    play = Scenes.play

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / "godot", self.dir, dirs_exist_ok=True)

    def test_each_plays_as_riglint_says(self):
        Scenes.assert_all_play_as_sampled(self)

    def test_a_missing_key_does_what_the_finding_says(self):
        heights = {"duck_stays.tscn": 0.8, "duck_stays_fixed.tscn": 1, "tree_zeroes.tscn": 0,
                   "tree_zeroes_fixed.tscn": 1}
        played = self.play({name: {"TREE" if name.startswith("tree") else "duck>idle": [1]} for name in heights})
        for name, height in heights.items():
            [[pose]] = played[name].values()
            self.assertAlmostEqual(pose["/Hero/Sprite"][4], height, delta=1e-4, msg=name)


class AnimationTrees(GodotTest):
    play = Scenes.play

    def test_an_unkeyed_scale_falls_back_as_the_manual_says(self):
        self.write("block.png", png(32, 32))
        scenes = {name: (scene, "/Hero/Sprite", height) for name, (scene, height) in layered_scenes().items()}
        scenes |= {f"solid_{height}": (tree_with_3d_scale(2, height == 2), "/Hero/Box", height) for height in (1, 2)}
        for name, (scene, _, _) in scenes.items():
            self.write(f"{name}.tscn", scene.text())
        played = self.play({f"{name}.tscn": {"TREE": [1]} for name in scenes})
        for name, (_, node, height) in scenes.items():
            self.assertAlmostEqual(played[f"{name}.tscn"]["TREE"][0][node][4], height, delta=1e-4, msg=name)


@unittest.skipUnless(os.environ.get("GODOT3"), "GODOT3 names no Godot 3")
class ScenesOfGodot3(Scenes):
    version = 3

    def play(self, question):
        script = Path(__file__).with_name("play_scenes.gd").read_text()
        for old, new in IN_GODOT3.items():
            script = script.replace(old, new)
        self.write("play_scenes.gd", script)
        self.write("project.godot", "config_version=4\n")
        self.write("question.txt", question)
        done = subprocess.run([os.environ["GODOT3"], "--path", self.dir, "--script", "play_scenes.gd"],
                              capture_output=True, text=True, timeout=300)
        self.assertNotIn("SCRIPT ERROR", done.stderr)
        return json.loads((self.dir / "answer.txt").read_text())
