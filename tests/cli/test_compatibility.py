"""Files of earlier releases keep their meaning. A release may add fields, but not drop or change any."""
import functools
import json
import math
import operator
import shutil

from harness import RIGLINT, ROOT, CliTest, read_json, validate

import frozen

RELEASES = sorted(path.parent for path in (ROOT / "tests" / "compat").glob("*/runs.json"))
# For people, and so free to be reworded.
PROSE = {"message", "fix", "reason", "notices", "unused", "error", "error_if_empty", "version", "headline", "text",
         "code"}
# Lists of such words, which may also grow or shrink.
PROSE_LISTS = {"details", "fixes"}
# Lists of findings, whose order is a ranking and no promise.
RANKED = {"findings", "waived", "baselined"}


def corrections(release, name):
    return read_json(release.parent / "corrections.json").get(f"{release.name}/{name}", [])


def corrected(release, name):
    """A frozen output, with the wrong results that tests/compat/corrections.json lists put right."""
    document = read_json(release / name)
    for correction in corrections(release, name):
        for place, value in correction.get("values", {}).items():
            *way, last = (int(step) if step.isdigit() else step for step in place.split("/")[1:])
            functools.reduce(operator.getitem, way, document)[last] = value
    return document


def breaks(old, new, place="", key=""):
    """Where `new` does not keep what `old` says. Measures may move by the silhouette's stated error."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from breaks(value, new[name], f"{place}/{name}", name) if name in new else [f"{place}/{name} is gone"]
    elif key in PROSE_LISTS and isinstance(new, list):
        return
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        if key in RANKED:
            old, new = (sorted(each, key=lambda finding: finding["fingerprint"]) for each in (old, new))
        for i, pair in enumerate(zip(old, new)):
            yield from breaks(*pair, f"{place}/{i}", key)
    elif {type(old), type(new)} in ({float}, {float, int}):
        if not math.isclose(old, new, rel_tol=1e-5 if key == "world" else 0.01, abs_tol=1e-5):
            yield f"{place} was {old}, and is {new}"
    elif type(old) is not type(new) or (old != new and key not in PROSE):
        yield f"{place} was {old!r}, and is {new!r}"


class Compatibility(CliTest):
    def test_the_comparison_allows_only_additions_and_rewording(self):
        old = {"fingerprint": "ab", "frames": [1, 200], "value": 1.5, "message": "x", "clip": None}
        self.assertEqual(list(breaks(old, {**old, "new": 1, "message": "y", "value": 1.501})), [])
        for change in ({"fingerprint": "ac"}, {"frames": [1, 201]}, {"frames": [1]}, {"value": 1.6}, {"message": 1},
                       {"clip": ""}):
            self.assertEqual(len(list(breaks(old, {**old, **change}))), 1, change)
        self.assertEqual(len(list(breaks(old, {}))), len(old))

    def test_old_inputs_give_what_they_gave(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            for name, command in frozen.commands(release).items():
                with self.subTest(release=release.name, output=name):
                    flags = [flag for each in corrections(release, name) for flag in each.get("flags", [])]
                    now = json.loads(frozen.output_of(RIGLINT, release, " ".join([command, *flags])))
                    self.assertEqual(list(breaks(corrected(release, name), now)), [])

    def test_old_files_fit_the_schemas(self):
        for release in RELEASES:
            for pattern, schema in (("rig*", "rig"), ("clips/*", "rig"), ("report*", "report"),
                                    ("baseline*", "baseline"), ("pose*", "pose"), ("fix", "fix"), ("diff", "diff"),
                                    ("probe", "probe")):
                for path in release.glob(f"{pattern}.json"):
                    with self.subTest(path=path):
                        validate(read_json(path), schema)

    def test_an_old_baseline_still_excuses_its_findings(self):
        for release in RELEASES:
            folder = shutil.copytree(release, self.dir / release.name)
            known = read_json(folder / "baseline.json")["findings"]
            done = self.riglint(*{entry["file"] for entry in known}, "--baseline", "baseline.json", "--format", "json",
                                cwd=folder, status=0)
            self.assertEqual(json.loads(done.stdout)["summary"]["baselined"], len(known))

    def test_an_old_report_is_read_back_whole(self):
        for release in RELEASES:
            merged = self.json_of("merge", release / "report.json")
            self.assertEqual(list(breaks(read_json(release / "report.json"), merged)), [])
