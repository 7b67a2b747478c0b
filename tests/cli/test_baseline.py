"""--write-baseline and --baseline."""
import shutil
from concurrent.futures import ThreadPoolExecutor

from harness import CliTest, read_json, validate
from repository import RepositoryTest, arm, hero_with_clips
from rigs import floating_ball, raised_arm, skew_at_45

from make_glb import hero_glb


class Baseline(RepositoryTest):
    def record(self, *args, status=0):
        self.riglint(*args, "--write-baseline", "known.json", status=status)
        return self.entries()

    def entries(self):
        document = read_json(self.dir / "known.json")
        validate(document, "baseline")
        return document["findings"]

    def check(self, *args, status):
        return self.riglint(*args, "--baseline", "known.json", status=status).stdout

    def test_known_findings_pass_and_new_ones_fail(self):
        self.write("b.json", arm())
        self.write("a.json", arm(clips=["z", "a"]))
        entries = self.record(".")
        self.assertEqual([(e["file"], e["clip"]) for e in entries],
                         [("a.json", "a"), ("a.json", "z"), ("b.json", "move")])
        self.assertAlmostEqual(entries[0]["value"], skew_at_45(2), 2)
        self.assertEqual(entries[2]["fingerprint"], self.findings("b.json")[0]["fingerprint"])
        self.assertIn("no new findings, 3 in the baseline", self.check(".", status=0))
        self.write("b.json", arm(clips=["move", "more"]))
        self.assertIn("1 error, 3 in the baseline", self.check(".", status=1))

    def test_a_rate_that_steps_over_a_fault_leaves_its_entry(self):
        self.write("a.json", arm())
        entries = self.record(".")
        self.assertEqual(self.findings("a.json", "--fps", "1"), [])
        self.assertNotIn("no longer found", self.check(".", "--fps", "1", status=0))
        self.assertEqual(self.record(".", "--fps", "1"), entries)

    def test_a_second_clip_of_the_same_name_is_new(self):
        self.write("a.glb", hero_with_clips("x"))
        self.record(".")
        self.write("a.glb", hero_with_clips("x", "x"))
        self.check(".", status=1)
        self.record(".")
        self.check(".", status=0)

    def test_only_a_clearly_worse_finding_fails(self):
        # Stretches of 2, 2.1 and 2.3 skew by 36.9, 39.1 (6% more) and 43.0 degrees (17% more).
        self.write("a.json", arm(2))
        self.record(".")
        self.write("a.json", arm(2.1))
        self.check(".", status=0)
        self.write("a.json", arm(2.3))
        self.assertIn("worse than the baseline's error of 36.9°", self.check(".", status=1))

    def test_the_same_angle_on_a_larger_part_fails(self):
        def with_arm(length):
            document = arm()
            document["nodes"][0]["shape"]["box"] = [1, 8]  # which sets the height
            document["nodes"][1]["shape"]["box"] = [length, length]
            self.write("a.json", document)
        with_arm(2)
        [entry] = self.record(".")
        with_arm(2.1)
        self.check(".", status=0)
        with_arm(4)
        self.assertIn("which moved", self.check(".", status=1))
        del entry["displacement"]  # as 0.2 stored it
        self.write("known.json", {"riglint_baseline": 1, "findings": [entry]})
        self.check("a.json", status=0)
        self.assertIn("displacement", self.record("a.json")[0])

    def test_a_higher_severity_fails(self):
        self.write("a.json", arm())
        self.write("riglint.toml", "[checks.shear]\nerror = 40\n")
        self.assertEqual(self.record(".")[0]["severity"], "warning")
        self.check(".", "--no-config", status=1)

    def test_stale_entries_are_those_that_the_run_could_have_seen(self):
        for name in "abc":
            self.write(f"{name}.json", arm(clips=["one", "two"]))
        self.record(".")
        self.write("a.json", arm(1, clips=["one", "two"]))
        for args, stale in [(["."], 2), (["b.json"], 0), ([".", "--ignore", "shear"], 0),
                            ([".", "--clip", "one"], 1)]:
            self.assertEqual(self.check(*args, status=0).count("stale"), stale, args)
        (self.dir / "c.json").unlink()
        self.assertIn("c.json is gone", self.check("b.json", status=0))
        self.assertEqual({e["file"] for e in self.record(".")}, {"b.json"})

    def test_a_partial_run_keeps_the_other_entries(self):
        self.write("a.json", arm(clips=["one", "two"]))
        self.write("b.glb", hero_glb())
        whole = self.record(".")
        self.commit()
        for args in (["a.json"], [".", "--shard", "2/2"], ["--changed", "HEAD"], [".", "--clip", "one"],
                     [".", "--select", "area-drift"]):
            self.assertEqual(self.record(*args), whole, args)
        self.write("b.glb", hero_glb()[:100])
        self.assertEqual(self.record(".", status=2), whole)

    def test_shards_side_by_side_write_one_baseline(self):
        for i in range(8):
            self.write(f"art/{i}.json", arm())
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda i: self.record("art", "--shard", f"{i}/8"), range(1, 9)))
        self.assertEqual(len(self.entries()), 8)

    def test_noise_makes_no_diff(self):
        self.write("a.json", arm(2))
        before = self.record(".")
        self.write("a.json", arm(2.001))
        self.assertEqual(self.record("."), before)

    def test_it_works_from_any_folder_with_or_without_git(self):
        self.write("art/deep/a.json", arm())
        self.record(".")
        copy = self.scratch() / "copy"
        shutil.copytree(self.dir, copy, ignore=shutil.ignore_patterns(".git"))
        for top in (self.dir, copy):
            self.riglint("deep", "--baseline", "../known.json", cwd=top / "art", status=0)
            done = self.riglint(top, "--baseline", top / "known.json", cwd=self.scratch(), status=0)
            self.assertNotIn("stale", done.stdout)
        self.riglint(".", "--baseline", shutil.copy(self.dir / "known.json", self.scratch()), status=0)

    def test_it_overwrites_nothing_else(self):
        self.write("a.json", arm())
        self.record(".")
        for name in ("a.json", self.write("notes.txt", "mine").name, self.write("p.json", {"a": 1}).name):
            before = (self.dir / name).read_bytes()
            self.assertIn("not a baseline", self.riglint(".", "--write-baseline", name, status=2).stderr)
            self.assertEqual((self.dir / name).read_bytes(), before)
        self.riglint(".", "-o", "known.json", status=2)
        self.riglint(".", "--write-baseline", "new.json", "-o", "new.json", status=2)
        self.assertEqual(len(self.entries()), 1)

    def test_a_bad_baseline_is_an_error_and_is_left_alone(self):
        self.write("a.json", arm())
        self.assertIn("--write-baseline makes", self.riglint(".", "--baseline", "no.json", status=2).stderr)
        for text, words in [('{"riglint_baseline": 2, "other": 1}', "update riglint"),
                            ('{"riglint_baseline": 1, "findings": [{}]}', '"file"'),
                            ('{"riglint_baseline": 1,\n<<<<<<< HEAD\n', "merge conflict"),
                            ('{"riglint_baseline": 1, "findings": [', "known.json: ")]:
            self.write("known.json", text)
            for flag in ("--baseline", "--write-baseline"):
                self.assertIn(words, self.riglint(".", flag, "known.json", status=2).stderr)
            self.assertEqual((self.dir / "known.json").read_text(), text)


class FirstRelease(CliTest):
    """Release 0.1 wrote no `measure`, and took an inferred contact's lift in another way."""

    def record(self, rig):
        self.write("a.json", rig)
        self.riglint("a.json", "--write-baseline", "known.json", status=0)
        document = read_json(self.dir / "known.json")
        (entry,) = document["findings"]
        del entry["measure"]
        return document, entry

    def check(self, document, status):
        self.write("known.json", document)
        return self.riglint("a.json", "--baseline", "known.json", "--fail-on", "warning", status=status).stdout

    def test_an_entry_whose_measure_changed_is_held_to_its_severity(self):
        document, entry = self.record(floating_ball())
        severity = entry["severity"]
        entry["value"] /= 2
        self.assertIn("holds 1 finding by severity alone", self.check(document, status=0))
        entry["severity"] = "note"
        self.assertRegex(self.check(document, status=1), rf"{severity}\[anchor(?s:.*)worse than the baseline's note\b")

    def test_writing_again_holds_it_to_its_size(self):
        document, entry = self.record(floating_ball())
        value = entry["value"]
        entry["value"] /= 2
        self.write("known.json", document)
        self.assertIn("1 changed", self.riglint("a.json", "--write-baseline", "known.json", status=0).stderr)
        document = read_json(self.dir / "known.json")
        self.assertEqual(document["findings"][0]["value"], value)
        document["findings"][0]["value"] /= 2
        self.check(document, status=1)

    def test_an_entry_whose_measure_stayed_is_held_to_its_size(self):
        document, entry = self.record(arm())
        self.check(document, status=0)
        entry["value"] /= 2
        self.assertIn("worse than the baseline's error of 18.4°", self.check(document, status=1))


class NamedByTheConfiguration(CliTest):
    def setUp(self):
        super().setUp()
        self.write("art/arm.json", raised_arm())
        self.riglint("art", "--write-baseline", "art/known.json", status=0)
        self.write("art/riglint.toml", 'baseline = "known.json"\n')

    def test_it_applies_from_any_working_folder(self):
        for folder in (self.dir, self.dir / "art"):
            self.assertIn("1 in the baseline", self.riglint(".", cwd=folder, status=0).stdout)

    def test_it_covers_only_the_rigs_of_its_configuration(self):
        self.write("art/props/arm.json", raised_arm())
        self.riglint("art", "--write-baseline", "art/known.json", status=0)
        self.write("art/props/riglint.toml", "")
        failing = [file["path"] for file in self.report(".", status=1)["files"] if file["findings"]]
        self.assertEqual(failing, ["art/props/arm.json"])

    def test_the_flag_overrides_it(self):
        self.riglint(".", "--baseline", self.write("none.json", {"riglint_baseline": 1, "findings": []}), status=1)

    def test_a_missing_one_is_an_error_until_it_is_written(self):
        (self.dir / "art/known.json").unlink()
        self.assertIn("art/known.json: no such file; --write-baseline", self.riglint(".", status=2).stderr)
        self.riglint(".", "--write-baseline", "art/known.json", status=0)
        self.riglint(".", status=0)
