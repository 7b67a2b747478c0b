"""The git flags in checkouts of every kind: new, sparse, apart from their repository, and with other line ends."""
import json
import os

from repository import GIT_ENVIRONMENT, RepositoryTest, arm

from make_glb import hero_glb

CHANGE_COMMANDS = (["--changed", "main"], ["diff", "--against", "main"])


class FirstCommit(RepositoryTest):
    def test_every_rig_is_new(self):
        for stage in (False, True):
            for stretch, status in ((1, 0), (2, 1)):
                self.write("a.json", arm(stretch))
                if stage:
                    self.git("add", "-A")
                for ref in ("HEAD", "main"):
                    self.assertEqual(self.linted("--changed", ref, "--baseline-ref", ref, status=status), ["a.json"])
            self.assertIn("a.json, added", self.riglint("diff", "--against", "HEAD", status=1).stdout)

    def test_another_name_is_still_a_slip(self):
        for ref in ("origin/main", "HEAD~"):
            self.assertIn("no such commit", self.riglint("--baseline-ref", ref, status=2).stderr)


class Index(RepositoryTest):
    def test_a_touched_file_is_no_change_and_nothing_is_written(self):
        self.write("edited.json", arm())
        touched = [self.write("touched.json", arm()), self.write("touched.ma", "//Maya ASCII")]
        self.commit()
        self.write("edited.json", arm(3))
        for path in touched:
            os.utime(path, (1e9, 1e9))
        before = self.snapshot()
        self.assertEqual(self.linted("--changed", "HEAD"), ["edited.json"])
        self.assertEqual(self.json_of("diff", "--against", "HEAD")["notices"], [])
        self.assertEqual(self.snapshot(), before)


class GitDir(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.write("art/old.json", arm())
        self.write("art/edited.json", arm(1))
        self.commit()
        self.write("art/edited.json", arm())

    def assert_sees_the_edit(self, cwd, **variables):
        options = {"cwd": cwd, "env": {**GIT_ENVIRONMENT, **{name: str(path) for name, path in variables.items()}}}
        files = self.report("--changed", "HEAD", **options)["files"]
        self.assertEqual([file["repository_path"] for file in files], ["art/edited.json"])
        self.assertEqual(self.report("--baseline-ref", "HEAD", status=1, **options)["summary"]["baselined"], 1)
        self.assertEqual(len(self.json_of("diff", "--against", "HEAD", status=1, **options)["files"]), 1)

    def test_a_repository_apart_from_its_work_tree(self):
        store = (self.dir / ".git").rename(self.scratch() / "store")
        self.assert_sees_the_edit(self.dir, GIT_DIR=store)
        self.assert_sees_the_edit(self.dir, GIT_DIR=os.path.relpath(store, self.dir))
        self.assert_sees_the_edit(self.dir / "art", GIT_DIR=store, GIT_WORK_TREE="..")
        self.git("init")  # which GIT_DIR outranks
        self.assert_sees_the_edit(self.dir, GIT_DIR=store)

    def test_a_hook_that_has_entered_a_folder(self):
        for git_dir in (self.dir / ".git", ".git"):
            self.assert_sees_the_edit(self.dir / "art", GIT_DIR=git_dir)

    def test_a_slip(self):
        env = {**GIT_ENVIRONMENT, "GIT_DIR": str(self.dir / "nowhere")}
        self.assertIn("GIT_DIR", self.riglint("--changed", "HEAD", env=env, status=2).stderr)
        self.riglint(".", env=env, status=1)


class LineEnds(RepositoryTest):
    def test_an_unstaged_rename_keeps_its_findings(self):
        self.git("config", "core.autocrlf", "true")
        path = self.write("a.json", json.dumps(arm(), indent=1).replace("\n", "\r\n"))
        self.commit()
        moved = path.rename(self.dir / "b.json")
        self.assertEqual(self.linted("--changed", "HEAD", "--baseline-ref", "HEAD", status=0), ["b.json"])
        self.write("copy.json", moved.read_bytes())
        self.assertEqual(len(self.findings("--baseline-ref", "HEAD")), 1)


class Sparse(RepositoryTest):
    def change(self, files, *options):
        """Commits them on a branch, and then leaves art/ out."""
        self.write("code/a.json", arm(1))
        self.write("art/hero.glb", hero_glb(fixed=True))
        self.write("art/same.json", arm())
        self.commit()
        self.git("checkout", "-b", "work")
        for name, content in files.items():
            self.write(name, content)
        self.commit()
        self.git("sparse-checkout", "set", *options, "code")

    def refused(self, *args):
        return sorted(line.split(": ")[1] for line in self.riglint(*args).stderr.splitlines()
                      if "outside the sparse checkout" in line)

    def test_changed_art_is_an_error(self):
        art = {"art/hero.glb": hero_glb(), "art/new.json": arm(), "art/other.bin": b"\0"}
        self.change({**art, "art/data.json": {"level": 1}, "art/a.png": "", "art/a.txt": ""}, "--sparse-index")
        for command in CHANGE_COMMANDS:
            self.riglint(*command, status=2)
            self.assertEqual(self.refused(*command), list(art))
            self.assertEqual(self.refused(*command, "art/hero.glb"), ["art/hero.glb"])
            self.riglint(*command, "code", status=0)
        self.git("sparse-checkout", "add", "art")
        self.riglint("--changed", "main", status=1)

    def test_a_buffer_at_hand_reaches_a_rig_that_is_left_out(self):
        for name in ("user", "other"):
            buffers = [{"uri": f"../code/{name}.bin", "byteLength": 1}]
            self.write(f"art/{name}.gltf", {"asset": {"version": "2.0"}, "buffers": buffers})
            self.write(f"code/{name}.bin", b"\0")
        self.change({"code/user.bin": b"\1"})
        for command in CHANGE_COMMANDS:
            self.assertEqual(self.refused(*command), ["art/user.gltf"])

    def test_a_partial_clone_still_tells_rigs_from_data(self):
        self.change({"art/new.json": arm(3), "art/data.json": {"level": 1}})
        self.git("config", "uploadpack.allowFilter", "true")
        source, self.dir = self.dir, self.scratch()
        self.git("clone", "--filter=blob:none", "--sparse", source.as_uri(), ".")
        self.assertEqual(self.refused("--changed", "origin/main"), ["art/new.json"])

    def test_a_changed_scene_is_listed_for_riglint_blend_with_the_reason(self):
        self.write("art/same.blend", "")
        self.change({"art/hero.blend": "", "art/old/a.blend": "", "riglint.toml": 'exclude = ["art/old"]'})
        for paths in ([], ["art/hero.blend"]):
            (scene,) = json.loads(self.riglint("--list-scenes", "--changed", "main", *paths, status=0).stdout)["scenes"]
            self.assertEqual((scene["path"], scene["chosen"]), ("art/hero.blend", True))
            self.assertIn("outside the sparse checkout", scene["error"])

    def test_excluded_art_is_not(self):
        self.change({"art/hero.glb": hero_glb(), "riglint.toml": 'exclude = ["art"]'})
        for command in CHANGE_COMMANDS:
            self.riglint(*command, status=0)

    def test_settings_reach_rigs_that_are_left_out(self):
        self.change({"art/hero.glb.meta": "animationType: 3"})
        self.write("riglint.toml", "")
        self.assertEqual(self.refused("--changed", "main"), ["art/hero.glb", "art/same.json"])
        self.assertEqual(self.refused("diff", "--against", "main"), ["art/hero.glb"])

    def test_a_source_file_gets_its_usual_note(self):
        self.change({"art/hero.blend": "BLENDER"})
        for command in CHANGE_COMMANDS:
            self.assertIn("art/hero.blend", self.riglint(*command, status=0).stdout)


class Unread(RepositoryTest):
    def test_each_changed_file_is_named(self):
        names = [f"scene{i}.ma" for i in range(5)]
        for name in ["same.ma", *names[:3]]:
            self.write(name, "//Maya ASCII")
        self.commit()
        for name in names:
            self.write(name, "//Maya ASCII 2024")
        for command in CHANGE_COMMANDS:
            for form in ("text", "json", "github", "html"):
                said = self.riglint(*command, "--format", form, status=0).stdout
                self.assertEqual([name for name in ["same.ma", *names] if name in said], names, (command, form))
