"""A quick, seeded round of damage to the fuzzers' seeds. ci/sanitize.sh runs it under ASan and UBSan."""
import json
import random
import re

from harness import ROOT, CliTest

from make_seeds import seeds

EXTENSIONS = {"gltf": "glb", "fbx-binary": "fbx", "fbx-ascii": "fbx", "spine": "json", "native": "json"}
# None is a plausible count of frames, which would be slow and no fault.
EDGES = (b"0", b"-1", b"2", b"0.5", b"4294967296", b"1e19", b"-3e38", b"1e308", b"1e-320", b"[]", b'""')


def damaged(whole, count):
    """Truncations, changed bytes, and numbers swapped for ones at the edges."""
    dice = random.Random(whole)
    numbers = [match.span() for match in re.finditer(rb"(?<=[ :,\[])-?\d[\d.]*", whole)]
    for i in range(count):
        at = dice.randrange(len(whole))
        if i % 4 == 0:
            yield whole[:at]
        elif i % 4 == 1 or not numbers:
            yield whole[:at] + bytes([dice.choice((0, 1, 0x7F, 0x80, 0xFF, whole[at] ^ 1))]) + whole[at + 1:]
        else:
            start, end = dice.choice(numbers)
            yield whole[:start] + dice.choice(EDGES) + whole[end:]


class Mutations(CliTest):
    def survive(self, *args):
        done = self.riglint(*args)
        self.assertNotIn("internal error", done.stderr)
        self.assertTrue(done.returncode < 2 or done.stderr.startswith("riglint: "))
        return done

    def test_each_damaged_rig_is_linted_or_refused_with_a_cause(self):
        for kind, extension in EXTENSIONS.items():
            with self.subTest(kind=kind):
                wholes = seeds()[kind]
                rigs = [rig for whole in wholes for rig in damaged(whole, 240 // len(wholes))]
                names = [self.write(f"{kind}/{i}.{extension}", rig) for i, rig in enumerate(rigs)]
                done = self.survive(*names, "--select", "all", "--fps", 6, "--format", "json")
                files = json.loads(done.stdout)["files"]
                self.assertEqual(len(files), len(rigs))
                self.assertTrue(all(file["error"]["message"] for file in files if file["error"]))
                self.assertEqual({file["error"] is None for file in files}, {True, False})

    def test_each_damaged_file_beside_a_rig_is_read_or_refused(self):
        release = ROOT / "tests" / "compat" / "0.1"
        for kind, args in (("config", ("inspect", release / "outfit.json", "--config")),
                           ("baseline", (release / "outfit.json", "--baseline")), ("report", ("merge",))):
            for i, content in enumerate(damaged(seeds()[kind][0], 24)):
                with self.subTest(kind=kind, i=i):
                    self.survive(*args, self.write("input", content))
