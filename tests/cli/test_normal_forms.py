"""A name matches whether its accents are composed or not."""
from repository import RepositoryTest, arm
from rigs import pulse, raised_arm, rig

ONE_CHARACTER, TWO = "\u00e9pi", "e\u0301pi"
BOTH_WAYS = ((ONE_CHARACTER, TWO), (TWO, ONE_CHARACTER))


def named(name):
    return arm(clips=[name], body=name)


class NormalForms(RepositoryTest):
    def test_a_waiver(self):
        for stored, typed in BOTH_WAYS:
            path = self.write(f"{stored}/{stored}.json", named(stored))
            self.write("riglint.toml", f'[[allow]]\ncheck = "shear"\nfiles = ["{typed}/{typed}.json"]\n'
                                       f'clips = ["{typed}*"]\nnodes = ["/{typed}"]\n')
            self.assertEqual(len(self.report(path, status=0)["files"][0]["waived"]), 1)

    def test_a_pattern_takes_an_accented_letter_as_one_and_shows_it_as_written(self):
        self.write("a.json", named(TWO))
        for pattern in ("?pi", ONE_CHARACTER):
            self.assertEqual([f["clip"] for f in self.findings("a.json", "--clip", pattern)], [TWO])
        self.riglint("a.json", "--clip", "e*", status=2)

    def test_a_baseline(self):
        path = self.write(f"{TWO}.json", named(TWO))
        self.riglint(path, "--write-baseline", "known.json", status=0)
        path.unlink()
        path = self.write(f"{ONE_CHARACTER}.json", named(ONE_CHARACTER))
        self.assertEqual(self.riglint(path, "--baseline", "known.json", status=0).stdout.count("stale"), 0)

    def test_borrowed_clips(self):
        for stored, typed in BOTH_WAYS:
            self.write("a.json", raised_arm(body=stored) | {"clips": []})
            for donor in (raised_arm(body=typed), {"riglint": 1, "clips": rig([], pulse(typed, (2, 1)))["clips"]}):
                path = self.write(f"{stored}.json", donor)
                self.write("riglint.toml", f'[[rig]]\nfiles = ["a.json"]\nclips_from = ["{typed}.json"]\n')
                self.assertEqual([f["cause"] for f in self.findings("a.json")], [stored])
                path.unlink()

    def test_diff_sees_no_rename(self):
        self.riglint("diff", self.write("a.json", named(TWO)), self.write("b.json", named(ONE_CHARACTER)), status=0)
