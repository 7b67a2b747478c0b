"""--shard and `riglint merge`."""
from harness import read_json, validate
from repository import RepositoryTest, arm
from rigs import floating_ball

from make_glb import hero_glb


class Shards(RepositoryTest):
    def shards(self, count, *args):
        """Their reports land among the rigs, as they do under GNU parallel."""
        names = [f"{i}.json" for i in range(1, count + 1)]
        for i, name in enumerate(names, 1):
            self.riglint(*args, "--shard", f"{i}/{count}", "--format", "json", "-o", name)
            validate(read_json(self.dir / name), "report")
        return names

    def assert_merges_as_one_run(self, count, *args, status):
        names = self.shards(count, *args)
        for form in ("json", "sarif", "junit", "github", "gitlab"):
            one = self.riglint(*args, "--format", form, status=status)
            merged = self.riglint("merge", *reversed(names), "--format", form, status=status)
            self.assertEqual((merged.stdout, merged.stderr), (one.stdout, one.stderr))

    def test_the_merged_report_equals_one_runs(self):
        self.write("riglint.toml", "".join(
            f'[[allow]]\ncheck = "shear"\nreason = "Meant."\n{rest}\n'
            for rest in ('clips = ["waived"]', 'clips = ["never"]', 'files = ["nowhere.glb"]')))
        for name in ("known", "mended", "gone", "worse"):
            self.write(f"{name}.json", arm())
        self.riglint(".", "--write-baseline", "baseline.json", status=0)
        (self.dir / "gone.json").unlink()
        for name, content in [("mended.json", arm(1)), ("worse.json", arm(3)), ("é.glb", hero_glb()),
                              ("w.json", arm(clips=["waived"])), ("ball.json", floating_ball())]:
            self.write(name, content)
        self.assert_merges_as_one_run(3, ".", "--baseline", "baseline.json", "--curves", status=1)
        self.write("broken.glb", b"glTF")
        self.assert_merges_as_one_run(9, ".", status=2)

    def test_only_the_merge_can_tell_that_a_clip_or_every_rig_is_missing(self):
        self.riglint(".", "--shard", "1/2", status=0)
        self.assert_merges_as_one_run(2, ".", status=2)
        self.write("a.json", arm(1, clips=["a"]))
        self.write("b.json", arm(1, clips=["b"]))
        self.riglint(".", "--clip", "b", "--shard", "1/2", status=0)
        self.assert_merges_as_one_run(2, ".", "--clip", "b", status=0)
        self.assert_merges_as_one_run(2, ".", "--clip", "c", status=2)

    def test_the_split_is_even_whatever_else_is_in_the_folder(self):
        for i in range(7):
            self.write(f"rig{i}.json", arm(1))
            self.write(f"rig{i}.png", b"\x89PNG")
        self.assertEqual([self.linted(".", "--shard", f"{i}/2") for i in (1, 2)],
                         [[f"rig{i}.json" for i in range(first, 7, 2)] for first in (0, 1)])
        self.riglint(".", "--shard", "8/8", status=0)
        for bad in ("0/2", "3/2", "1", "1/x", "1/2/3", "1/99999999999999999999"):
            self.assertIn("I/N", self.riglint(".", "--shard", bad, status=2).stderr)

    def test_merge_refuses_what_is_not_one_whole_run(self):
        self.write("a.json", arm())
        self.shards(3, ".")
        self.riglint(".", "--shard", "3/3", "--no-config", "--format", "json", "-o", "unconfigured.json")
        self.write("b.json", arm())
        self.riglint(".", "--shard", "3/3", "--format", "json", "-o", "later.json")
        for name in "ab":
            self.riglint(f"{name}.json", "--format", "json", "-o", f"{name}.out")
        self.write("newer.json", {**self.report("a.json"), "schema_version": 2})
        for args, words in [("1.json 3.json", "2/3 is missing"), ("1.json 1.json 2.json", "comes twice"),
                            ("1.json 2.json later.json", "different runs"), ("1.json a.out", "is not"),
                            ("1.json 2.json unconfigured.json", "different runs"),
                            ("a.out a.out", "is in both"), ("a.json", "not a report"),
                            ("newer.json", "update riglint"), ("a.out -o a.out", "will not write")]:
            self.assertIn(words, self.riglint("merge", *args.split(), status=2).stderr)
        self.assertEqual(self.riglint("merge", "b.out", "a.out", "--format", "json", status=1).stdout,
                         self.riglint(".", "--format", "json").stdout)
        self.riglint("merge", "a.out", "--fail-on", "never", status=0)
