"""Findings do not depend on a rig's units, its heading, or the order of its nodes."""
import copy
import random

from harness import CliTest
from rigs import node, rig, track

SEEDS = range(60)


def random_rig(seed):
    """A standing tree of boxes with turns and scale keys, which often has each kind of fault."""
    dice = random.Random(seed)

    def vector(low, high):
        return [dice.uniform(low, high) for _ in range(3)]

    nodes = [node("root"), node("n0", "root", position=[0, 1, 0], shape={"box": [1, 2, 0.8]})]
    for i in range(1, dice.randint(3, 9)):
        nodes.append(node(f"n{i}", f"n{dice.randrange(i)}", position=vector(0.1, 0.5), rotation=vector(-60, 60),
                          shape={"box": vector(0.2, 0.7)}))
    tracks = []
    copied = vector(0.6, 1.5)
    for bone in nodes[1:]:
        if dice.random() < 0.5:
            peak = dice.choice([copied, vector(0.6, 1.5), [1.3] * 3])
            tracks.append(track(bone["name"], "scale", (0, 1), (6, peak), (12, dice.choice([1, 1, 1.25]))))
        if bone["name"] != "n0" and dice.random() < 0.5:
            tracks.append(track(bone["name"], "rotation", (0, bone["rotation"]), (12, vector(-60, 60))))
    contacts = [{"node": "n0", "offset": [0.2, -1, 0], "kind": dice.choice(["floor", "pinned"])}]
    return rig(nodes, *tracks, dimensions=3, contacts=contacts if dice.random() < 0.5 else [])


def in_other_units(document, factor):
    document = copy.deepcopy(document)
    for holder in document["nodes"] + [bone.get("shape", {}) for bone in document["nodes"]] + document["contacts"]:
        for key in holder.keys() & {"position", "box", "offset"}:
            holder[key] = [factor * length for length in holder[key]]
    return document


def with_root(document, **fields):
    document = copy.deepcopy(document)
    document["nodes"][0].update(fields)
    return document


class Properties(CliTest):
    def lint_all(self, change):
        """The findings of each seed's rig after `change`, by what identifies them."""
        for seed in SEEDS:
            self.write(f"rigs/{seed:03}.json", change(random_rig(seed), seed))
        return [{finding["fingerprint"]: finding for finding in file["findings"]}
                for file in self.report("rigs")["files"]]

    def assert_unchanged_by(self, change, length_factor=1):
        before = self.lint_all(lambda document, seed: document)
        kinds = {finding["kind"] for findings in before for finding in findings.values()}
        self.assertLessEqual({"inherited", "drift", "double-scale", "inferred", "floor", "pinned"}, kinds)
        for seed, old, new in zip(SEEDS, before, self.lint_all(change), strict=True):
            self.assertEqual(old.keys(), new.keys(), seed)
            for key, finding in old.items():
                # Where a slow drift crosses its limit is only as exact as the areas are.
                same = ["severity", "node", "affected", "worst_frame"] + ["frames"] * (finding["kind"] != "drift")
                self.assertEqual([finding[field] for field in same], [new[key][field] for field in same], seed)
                expected = finding["value"] * (length_factor if finding["unit"] == "length" else 1)
                tolerance = 0.01 if finding["kind"] == "drift" else 1e-4
                self.assertAlmostEqual(new[key]["value"] / expected, 1, delta=tolerance, msg=seed)

    def test_other_units(self):
        for factor in (100, 0.001):
            self.assert_unchanged_by(lambda document, seed: in_other_units(document, factor), factor)

    def test_units_converted_by_the_root(self):
        for factor in (100, 0.001):
            self.assert_unchanged_by(lambda document, seed: with_root(document, scale=factor), factor)

    def test_quarter_turns_about_the_up_axis(self):
        for angle in (90, 180, 270):
            self.assert_unchanged_by(lambda document, seed: with_root(document, rotation=[0, angle, 0]))

    def test_nodes_in_another_order(self):
        def shuffled(document, seed):
            random.Random(seed).shuffle(document["nodes"])
            return document
        self.assert_unchanged_by(shuffled)

    def test_equal_bytes_at_any_number_of_threads(self):
        self.lint_all(lambda document, seed: document)
        reports = {self.riglint("rigs", "--format", "json", "--curves", "--jobs", jobs).stdout for jobs in (1, 2, 7)}
        self.assertEqual(len(reports), 1)
