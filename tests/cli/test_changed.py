"""--changed and --files-from."""
from repository import GIT_ENVIRONMENT, RepositoryTest, arm

from make_glb import hero_glb, hero_gltf, pack_glb


class Changed(RepositoryTest):
    def changed(self, *paths):
        return self.linted(*paths, "--changed", "HEAD")

    def test_every_kind_of_change_since_the_merge_base(self):
        for name in ("same", "on_main", "committed", "staged", "unstaged", "moved", "deleted"):
            self.write(f"{name}.json", arm(clips=[name]))
        self.write(".gitignore", "ignored.json\n")
        self.commit()
        self.git("branch", "work")
        self.write("on_main.json", arm())
        self.commit()
        self.git("checkout", "work")
        self.write("committed.json", arm())
        self.git("mv", "moved.json", "renamed.json")
        self.git("rm", "deleted.json")
        self.commit()
        self.write("staged.json", arm())
        self.git("add", "staged.json")
        for name in ("unstaged.json", "art/竜 \"é\".json", "ignored.json"):
            self.write(name, arm())
        self.write("package.json", {"name": "no rig"})
        self.assertEqual(self.linted("--changed", "main"), [
            "art/竜 \"é\".json", "committed.json", "renamed.json", "staged.json", "unstaged.json"])
        self.assertEqual(self.linted("--changed", "main", cwd=self.dir / "art", status=1), ["竜 \"é\".json"])

    def test_nothing_changed_passes_and_writes_reports(self):
        self.write("a.json", arm())
        self.commit()
        self.riglint("--changed", "HEAD", "--report", "junit=out.xml", status=0)
        self.assertIn('failures="0"', (self.dir / "out.xml").read_text())
        self.riglint("typo.glb", "--changed", "HEAD", status=2)

    def test_buffers_and_clip_files(self):
        document, data = hero_gltf()
        document["buffers"][0]["uri"] = "../data/h%C3%A9ro%201.bin"
        self.write("rigs/a.gltf", document)
        self.write("rigs/b.glb", pack_glb(document, b""))
        self.write("rigs/c.glb", hero_glb())
        buffer = self.write("data/héro 1.bin", data)
        self.write("rigs/d.json", {**arm(clips=[]), "clip_files": ["../data/clips.json"]})
        self.write("data/clips.json", {"riglint": 1, "clips": arm()["clips"]})
        self.commit()
        self.write("data/clips.json", {"riglint": 1, "clips": arm(3)["clips"]})
        self.assertEqual(self.changed("rigs"), ["rigs/d.json"])
        self.commit()
        buffer.unlink()
        self.assertEqual(self.changed(), ["rigs/a.gltf", "rigs/b.glb"])
        self.riglint("--changed", "HEAD", status=2)

    def test_clips_from(self):
        self.write("riglint.toml", '[[rig]]\nfiles = ["a.json"]\nclips_from = ["moves/*.json"]\n')
        self.write("a.json", arm(clips=[]))
        self.write("b.json", arm())
        for name in ("one", "two"):
            self.write(f"moves/{name}.json", {"riglint": 1, "clips": arm(clips=[name])["clips"]})
        self.commit()
        self.write("moves/one.json", {"riglint": 1, "clips": arm(3)["clips"]})
        self.assertEqual(self.changed(), ["a.json"])
        self.assertEqual(self.changed("b.json", "--clips-from", "moves/one.json"), ["b.json"])
        self.commit()
        (self.dir / "moves/two.json").unlink()
        self.assertEqual(self.changed(), ["a.json"])

    def test_configuration(self):
        for folder in (".", "inner"):
            self.write(f"{folder}/riglint.toml", "")
            self.write(f"{folder}/a.json", arm())
        self.commit()
        self.write("riglint.toml", "# edited\n")
        self.assertEqual(self.changed(), ["a.json"])
        self.assertEqual(self.changed("--no-config"), [])
        self.commit()
        (self.dir / "inner/riglint.toml").unlink()
        self.assertEqual(self.changed(), ["inner/a.json"])

    def test_a_waiver_for_unchanged_files_is_not_called_unused(self):
        self.write("riglint.toml", '[[allow]]\ncheck = "shear"\nreason = "Meant."\n')
        self.write("a.json", arm())
        self.commit()
        self.write("b.json", arm(1))
        self.assertEqual(self.report("--changed", "HEAD", status=0)["notices"], [])

    def test_a_change_to_code_lints_no_rig_and_hides_none(self):
        self.write("art/a.json", arm())
        self.commit()
        self.write("game/player.cs", "")
        self.assertEqual(self.changed(), [])
        self.write("art/deep/b.json", arm())
        self.assertEqual(self.changed(), ["art/deep/b.json"])

    def test_a_submodule(self):
        self.commit()
        self.add_submodule("art", {"a.glb": hero_glb()})
        files = self.report("--changed", "HEAD")["files"]
        self.assertEqual([file["repository_path"] for file in files], ["art/a.glb"])

    def test_errors_say_what_to_do(self):
        self.commit()
        self.commit()
        clone = self.scratch() / "clone"
        self.git("clone", "--depth=1", self.dir.as_uri(), clone)
        no_git = {**GIT_ENVIRONMENT, "PATH": str(self.scratch())}
        for ref, options, words in [("nowhere", {}, "origin/main"), ("a b; echo", {}, "no such commit"),
                                    ("--output=x", {}, "expected a branch"),
                                    ("HEAD", {"env": no_git}, "PATH"),
                                    ("HEAD~1", {"cwd": clone}, "git fetch --unshallow"),
                                    ("HEAD", {"cwd": self.scratch()}, "not in a git repository")]:
            self.assertIn(words, self.riglint(f"--changed={ref}", status=2, **options).stderr)


class FilesFrom(RepositoryTest):
    def test_separators(self):
        names = ["a b.json", "é.json"]
        for name in names + ["other.json"]:
            self.write(name, arm())
        for text in ("\n".join(names), "\r\n".join(names) + "\r\n\r\n", "\0".join(names) + "\0"):
            self.write("list", text)
            self.assertEqual(self.linted("--files-from", "list"), names)
            self.assertIn("2 files", self.riglint("--files-from", "-", input=text, status=1).stdout)
        self.write("list", "\r\n".join(names).encode("utf-16"))
        self.assertEqual(self.linted("--files-from", "list"), names)

    def test_an_empty_list_passes_and_a_missing_one_does_not(self):
        self.write("a.json", arm())
        self.assertIn("0 files", self.riglint("--files-from", "-", input="", status=0).stdout)
        for name in ("nowhere", "."):
            self.assertIn("cannot be read", self.riglint("--files-from", name, status=2).stderr)
