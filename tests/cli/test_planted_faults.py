"""Quieter verdicts must not cost real faults. Each fault is planted in the clips of the corpus's characters, and
must be caught as often as it was before the rules that let shipped art pass. The counts are of 58 clips."""
import re

from characters import GlbCharacter, SpineCharacter
from harness import SHARED, CliTest, needs_shared

CHARACTERS = [SHARED / "corpus" / name for name in """
    gltf/bevy/Fox.glb gltf/godot-demos/enemy.glb gltf/godot-demos/mannequiny.glb gltf/godot-demos/player.glb
    gltf/gtibo-plush/godot_plush_model.glb gltf/kaykit-adventurers/Knight.glb gltf/kenney-platformer/character.glb
    gltf/robot-expressive/robot_expressive.glb spine/3.8/fighter.json spine/3.8/goblins-pro.json
    spine/4.0/floppy.json spine/4.0/spineboy-ess.json spine/4.1/chibi-stickers.json spine/4.1/stretchyman-pro.json
    spine/4.2/mix-and-match-pro.json spine/4.2/raptor-pro.json spine/4.3/spineboy-pro.json""".split()]
CLIPS_EACH = 4
FRAME_S = 1 / 30


def squash(depth, frames):
    """Keys that keep the area, and are off rest for so many frames from frame 4 on."""
    return lambda seconds: [(3 * FRAME_S, 1, 1), (4 * FRAME_S, depth, 1 / depth),
                            ((3.001 + frames) * FRAME_S, depth, 1 / depth), ((4 + frames) * FRAME_S, 1, 1)]


def resize(first, last):
    return lambda seconds: [(0, first, first), (seconds, last, last)]


@needs_shared
class PlantedFaults(CliTest):
    def assert_caught(self, check, keys, *places, loud, errors):
        """`places` are "trunk", or the share of the height at which a node carries the whole character."""
        planted = {}
        for index, path in enumerate(CHARACTERS):
            character = (GlbCharacter if path.suffix == ".glb" else SpineCharacter)(path)
            height = float(re.search(r"height ([\d.e+]+),", self.riglint("inspect", path, status=0).stdout)[1])
            nodes = [character.trunk if place == "trunk" else character.hang_from(place * height) for place in places]
            clips = [clip for clip, seconds in character.seconds.items() if seconds >= 0.5][:CLIPS_EACH]
            for clip in clips:
                for node in nodes:
                    character.key_scale(clip, node, keys(character.seconds[clip]))
            planted[self.write(f"{index}{path.suffix}", character.content()).name] = clips, nodes
        files = self.json_of("check", *planted, "--select", check)["files"]
        self.assertEqual({file["path"] for file in files if file["clips"]}, set(planted))
        caught = {(file["path"], finding["clip"], finding["severity"]) for file in files for finding in file["findings"]
                  if finding["clip"] in planted[file["path"]][0] and finding["cause"] in planted[file["path"]][1]}
        counts = [len({(path, clip) for path, clip, severity in caught if severity in severities})
                  for severities in (("warning", "error"), ("error",))]
        self.assertGreaterEqual(counts[0], loud)
        self.assertGreaterEqual(counts[1], errors)

    def test_shear_from_a_squashed_trunk(self):
        self.assert_caught("shear", squash(0.7, 6), "trunk", loud=49, errors=34)

    def test_shear_from_a_mild_squash(self):
        # Before, a skew of 9.2 degrees was a 17th error.
        self.assert_caught("shear", squash(0.85, 6), "trunk", loud=47, errors=16)

    def test_shear_for_one_frame(self):
        # Before, a skew of 27.5 degrees in Spine was a 49th warning.
        self.assert_caught("shear", squash(0.6, 1), "trunk", loud=48, errors=37)

    def test_size_that_creeps(self):
        self.assert_caught("area-drift", resize(1, 1.1), 0, loud=50, errors=25)

    def test_a_squash_applied_twice(self):
        self.assert_caught("area-drift", squash(0.8, 6), 0, "trunk", loud=31, errors=20)

    def test_a_size_that_is_held(self):
        self.assert_caught("area-drift", resize(1.5, 1.5), 0, loud=57, errors=0)

    def test_a_clip_in_other_units(self):
        self.assert_caught("area-drift", resize(100, 100), 0, loud=57, errors=57)

    def test_a_squash_about_the_middle(self):
        self.assert_caught("anchor-displacement", squash(0.7, 3), 0.5, loud=51, errors=0)

    def test_a_stretch_about_the_middle(self):
        self.assert_caught("anchor-displacement", squash(1.3, 3), 0.5, loud=51, errors=0)
