"""--baseline-ref, and the reading of git revisions that it rests on."""
import json
import os
import shlex
import shutil

from repository import GIT_ENVIRONMENT, RepositoryTest, arm, squashed_further

from make_glb import hero_glb, hero_gltf


def reexported(document):
    """The same rig in bytes that git finds no likeness in."""
    return json.dumps(document, indent="\t", sort_keys=True)


class RevisionTest(RepositoryTest):
    def verdicts(self, *args, ref="HEAD", **options):
        """For each file: its error, else "new" if a finding stands, "known" if all were set aside, or "clean"."""
        done = self.riglint(*args, "--baseline-ref", ref, "--format", "json", **options)
        self.assertTrue(done.stdout, done.stderr)
        found = {}
        for file in json.loads(done.stdout)["files"]:
            stands = any(finding["severity"] != "note" for finding in file["findings"])
            found[file["path"]] = file["error"]["message"] if file["error"] else \
                "new" if stands else "known" if file.get("baselined") else "clean"
        return found


class KnownFindings(RevisionTest):
    def test_only_what_is_added_or_made_worse_fails(self):
        # Stretches of 1.9, 2, 2.001, 2.05 and 3 skew by 34.5, 36.87, 36.89, 38.0 and 53.1 degrees.
        now = {"same": arm(), "better": arm(1.9), "touched": arm(2.001), "mended": arm(1), "worse": arm(3),
               "more": arm(clips=["move", "hop"]), "crept": arm(2.05)}
        for name in now:
            self.write(f"{name}.json", arm())
        self.commit()
        self.riglint("--baseline-ref", "HEAD", status=0)
        for name, document in {**now, "copy": arm()}.items():
            self.write(f"{name}.json", document)
        self.assertEqual(self.verdicts(status=1), {
            "same.json": "known", "better.json": "known", "touched.json": "known", "mended.json": "clean",
            "worse.json": "new", "more.json": "new", "copy.json": "new", "crept.json": "new"})
        self.assertEqual({f["clip"] for f in self.findings("more.json", "--baseline-ref", "HEAD")}, {"hop"})
        self.assertIn("worse than main's error of 36.9°", self.riglint("worse.json", "--baseline-ref", "main").stdout)

    def test_the_revision_is_the_merge_base(self):
        self.write("a.json", arm())
        self.commit()
        self.git("branch", "work")
        self.write("a.json", arm(1))
        self.write("b.json", arm())
        self.commit()
        self.git("checkout", "work")
        self.write("b.json", arm())
        self.assertEqual(self.verdicts(ref="main"), {"a.json": "known", "b.json": "new"})
        self.assertEqual(self.verdicts("--changed", "main", ref="main"), {"b.json": "new"})

    def test_a_rig_that_was_broken_has_nothing_known(self):
        self.write("a.glb", hero_glb()[:100])
        self.commit()
        self.write("a.glb", hero_glb())
        notices = self.report("--baseline-ref", "HEAD", status=1)["files"][0]["notices"]
        self.assertIn("could not be linted at HEAD", notices[-1])

    def test_buffers_are_those_of_the_revision(self):
        document, faulty = hero_gltf()
        document["buffers"][0]["uri"] = "../data/h%C3%A9ro%201.bin"
        self.write("rigs/a.gltf", document)
        self.write("data/héro 1.bin", faulty)
        self.commit()
        self.write("data/héro 1.bin", squashed_further(document, faulty))
        self.assertEqual(self.verdicts(), {"rigs/a.gltf": "new"})
        self.commit()
        self.write("data/héro 1.bin", faulty)
        self.assertEqual(self.verdicts(cwd=self.dir / "rigs"), {"a.gltf": "known"})

    def test_clip_files_are_those_of_the_revision(self):
        self.write("riglint.toml", '[[rig]]\nfiles = ["a.json"]\nclips_from = ["moves/*.json"]\n')
        self.write("a.json", arm(clips=[]))
        self.write("moves/one.json", arm())
        self.write("moves/two.json", arm())  # a second "move", which takes its file's name
        self.commit()
        self.git("mv", "moves", "clips")
        self.git("mv", "clips/two.json", "clips/zwei.json")
        self.write("riglint.toml", '[[rig]]\nfiles = ["a.json"]\nclips_from = ["clips/*.json"]\n')
        self.write("clips/added.json", arm(clips=["hop"]))
        self.assertEqual({f["clip"] for f in self.findings("a.json", "--baseline-ref", "HEAD")}, {"hop"})
        named = ["a.json", "--clips-from", "clips/one.json"]
        self.assertEqual(self.verdicts(*named), {"a.json": "known"})
        self.write("clips/one.json", arm(3))
        self.assertEqual(self.verdicts(*named, "--changed", "HEAD"), {"a.json": "new"})

    def test_a_clip_file_outside_the_repository_is_read_as_it_is(self):
        clips = self.write(self.scratch() / "clips.json", arm())
        self.write("a.json", arm(clips=[]))
        self.commit()
        self.write("a.json", reexported(arm(clips=[])))
        self.assertEqual(self.verdicts("--clips-from", clips), {"a.json": "known"})

    def test_todays_configuration_judges_both_versions(self):
        self.write("a.json", arm(1.05))  # 2.8 degrees
        self.commit()
        self.git("mv", "a.json", "b.json")
        self.write("b.json", reexported(arm(1.05)))
        self.write("riglint.toml", '[[rig]]\nfiles = ["b.json"]\nchecks.shear = {warn = 1, error = 2}\n')
        self.assertEqual(self.verdicts(), {"b.json": "known"})

    def test_a_baseline_file_knows_more(self):
        self.write("old.json", arm())
        self.commit()
        self.write("accepted.json", arm())
        self.riglint("accepted.json", "--write-baseline", "known.json", status=0)
        self.assertEqual(self.verdicts("--baseline", "known.json"), {"old.json": "known", "accepted.json": "known"})
        self.riglint("--baseline-ref", "HEAD", "--write-baseline", "known.json", status=2)

    def test_shards_and_every_format(self):
        for name in "abc":
            self.write(f"old-{name}.json", arm(clips=[name]))
        self.commit()
        self.commit()
        (self.dir / "old-a.json").rename(self.dir / "old-z.json")
        self.write("new.json", arm())
        out = self.scratch()
        for index, ref in ((1, "HEAD"), (2, "main"), (2, "HEAD~1")):
            self.riglint("--baseline-ref", ref, "--shard", f"{index}/2", "--format", "json", "-o", out / ref)
        self.assertEqual(self.riglint("merge", out / "HEAD", out / "main", "--format", "json", status=1).stdout,
                         self.riglint("--baseline-ref", "HEAD", "--format", "json").stdout)
        self.assertIn("different runs", self.riglint("merge", out / "HEAD", out / "HEAD~1", status=2).stderr)
        for name in ("text", "sarif", "junit", "github", "gitlab", "html"):
            self.assertIn("skew", self.riglint("--baseline-ref", "HEAD", "--format", name, status=1).stdout)
            if name != "html":
                done = self.riglint("old-z.json", "--baseline-ref", "HEAD", "--format", name, status=0)
                self.assertNotIn("36.9", done.stdout)


class Renames(RevisionTest):
    def test_each_kind_of_evidence(self):
        for name in ("committed", "staged", "unstaged", "folder/kept", "alike", "replaced"):
            self.write(f"{name}.json", arm(clips=[name]))
        base = self.commit()
        self.git("mv", "committed.json", "first.json")
        self.commit()
        self.write("first.json", reexported(arm(clips=["committed"])))
        self.write("staged.json", reexported(arm(clips=["staged"])))
        self.commit()
        self.git("mv", "first.json", "1.json")
        self.git("mv", "staged.json", "2.json")
        (self.dir / "unstaged.json").rename(self.dir / "3.json")
        shutil.copy(self.dir / "3.json", self.dir / "3_copy.json")
        shutil.rmtree(self.dir / "folder")
        self.write("4/kept.json", reexported(arm(clips=["folder/kept"])))
        self.git("mv", "alike.json", "5.json")
        self.write("5.json", arm(1.95, clips=["alike"]))
        self.git("add", "5.json")
        self.git("rm", "replaced.json")
        self.write("other.json", reexported(arm(clips=["replaced"])))
        self.assertEqual(self.verdicts(ref=base), {
            "1.json": "known", "2.json": "known", "3.json": "known", "4/kept.json": "known", "5.json": "known",
            "3_copy.json": "new", "other.json": "new"})

    def test_a_renamed_clip_or_node_adds_no_fault(self):
        now = {"exported": arm(clips=["Armature|move"]), "bone": arm(body="torso"), "worse": arm(3, body="torso"),
               "more": arm(clips=["move", "hop"], body="torso")}
        for name in now:
            self.write(f"{name}.json", arm())
        self.commit()
        for name, document in now.items():
            self.write(f"{name}.json", document)
        self.assertEqual(self.verdicts(), {"exported.json": "known", "bone.json": "known", "worse.json": "new",
                                           "more.json": "new"})

    def test_folders_tell_namesakes_apart(self):
        for name in ("cat", "dog"):
            self.write(f"art/{name}/scene.json", arm(clips=[name]))
        self.commit()
        shutil.rmtree(self.dir / "art")
        for name in ("cat", "dog"):
            self.write(f"pets/{name}/scene.json", reexported(arm(clips=[name])))
        self.assertEqual(set(self.verdicts().values()), {"known"})

    def test_what_a_sparse_checkout_leaves_out_was_not_moved(self):
        self.write("far/a.json", arm())
        self.commit()
        self.git("sparse-checkout", "set", "near")
        self.write("near/a.json", arm())
        self.assertEqual(self.verdicts(), {"near/a.json": "new"})


class Revisions(RevisionTest):
    def test_odd_names(self):
        names = ["-dash.json", "竜 \"é\".json", "new\nline.json", "tab\t*[x].json", ":(top)a.json",
                 os.fsdecode(b"caf\xe9.json"), os.fsdecode(b"caf\xe8.json")]
        for index, name in enumerate(names):
            self.write(f"art/{name}", arm(clips=[f"clip{index}"]))
        self.commit()
        self.git("mv", "art", "moved")
        for index, name in enumerate(names):
            self.write(f"moved/{name}", arm(1.95, clips=[f"clip{index}"]))
        self.assertEqual(self.report("--baseline-ref", "HEAD", status=0)["summary"]["files"], len(names))

    def test_links_are_those_of_the_revision(self):
        self.write(".store/mild.json", arm())
        self.write(".store/wild.json", arm(3))
        (self.dir / "art").symlink_to(".store")
        (self.dir / "a.json").symlink_to("art/mild.json")
        (self.dir / "b.json").symlink_to("b.json")
        self.commit()
        through = self.scratch() / "link"
        through.symlink_to(self.dir)
        self.assertEqual(set(self.verdicts("a.json", through / "art", status=0).values()), {"known"})
        (self.dir / "a.json").unlink()
        (self.dir / "a.json").symlink_to("art/wild.json")
        (self.dir / "b.json").unlink()
        self.write("b.json", arm())
        self.assertEqual(self.verdicts("a.json", "b.json"), {"a.json": "new", "b.json": "new"})

    def test_lfs_objects_from_a_linked_work_tree(self):
        stored = self.commit_in_lfs("a.json", arm())
        linked = self.scratch() / "linked"
        self.git("worktree", "add", linked)
        self.write(linked / "a.json", arm(1.95))
        self.assertEqual(self.verdicts(cwd=linked), {"a.json": "known"})
        self.git("config", "lfs.storage", "elsewhere")
        (self.dir / ".git/lfs").rename(self.dir / ".git/elsewhere")
        self.assertEqual(self.verdicts(cwd=linked), {"a.json": "known"})
        self.git("config", "--unset", "lfs.storage")
        advice = f"fetch it with `git lfs fetch origin {self.git('rev-parse', 'HEAD')}`"
        self.assertEqual(self.verdicts(cwd=linked, status=2),
                         {"a.json": f"a.json at HEAD: its Git LFS object is not at hand; {advice}"})
        self.write(stored, "{")
        self.assertIn("not whole", self.verdicts(cwd=linked, status=2)["a.json"])
        self.write(linked / "a.json", arm(1))
        self.assertEqual(self.verdicts(cwd=linked, status=0), {"a.json": "clean"})

    def test_a_missing_buffer_is_no_broken_rig(self):
        document, data = hero_gltf()
        document["buffers"][0]["uri"] = "a.bin"
        self.write("a.gltf", document)
        self.commit_in_lfs("a.bin", data).unlink()
        self.write("a.bin", data)
        self.assertIn("a.bin at HEAD: its Git LFS object", self.verdicts(status=2)["a.gltf"])

    def test_a_partial_clone_fetches_nothing(self):
        self.write("a.json", arm())
        self.write("b.json", arm(3))
        self.commit()
        self.write("a.json", arm(1.95))
        self.commit()
        self.git("config", "uploadpack.allowFilter", "true")
        clone = self.scratch() / "clone"
        self.git("clone", "--filter=blob:none", self.dir.as_uri(), clone)
        found = self.verdicts("-j1", ref="HEAD~1", cwd=clone, status=2)
        self.assertEqual(found["b.json"], "known")
        self.git(*shlex.split(found["a.json"].split("`")[1])[1:], cwd=clone)  # the command that it advises
        self.assertEqual(self.verdicts(ref="HEAD~1", cwd=clone), {"a.json": "known", "b.json": "known"})

    def test_submodules(self):
        self.add_submodule("art", {"a.json": arm()})
        self.commit()
        self.git("mv", "a.json", "b.json", cwd=self.dir / "art")
        self.write("art/b.json", arm(1.95))
        in_a_hook = {**GIT_ENVIRONMENT, "GIT_DIR": str(self.dir / ".git"), "GIT_INDEX_FILE": ".git/index"}
        self.assertEqual(self.verdicts(env=in_a_hook), {"art/b.json": "known"})
        self.git("reset", "--hard", cwd=self.dir / "art")
        self.git("mv", "art", "moved")
        self.write("moved/a.json", arm(1.95))
        self.assertEqual(self.verdicts(), {"moved/a.json": "known"})
        self.git("update-index", "--cacheinfo", f"160000,{'1' * 40},moved")
        self.git("commit", "-m", "Point at a commit that is not here")
        self.assertIn("git submodule update --init", self.verdicts(status=2)["moved/a.json"])

    def test_many_rigs_take_few_processes_and_nothing_is_written(self):
        def processes_for(count):
            for index in range(count):
                self.write(f"{index}.json", arm())
            self.commit()
            for index in range(count):
                self.write(f"{index}.json", arm(1.95))
            before = self.snapshot()
            trace = self.scratch() / "trace"
            self.riglint("--baseline-ref", "HEAD", env={**GIT_ENVIRONMENT, "GIT_TRACE": str(trace)}, status=0)
            self.assertEqual(self.snapshot(), before)
            return trace.read_text().count("built-in: git")
        self.assertEqual(processes_for(1), processes_for(40))

    def test_errors_say_what_to_do(self):
        self.write("a.json", arm())
        self.commit()
        self.commit()
        self.git("update-ref", "refs/remotes/origin/release", "HEAD")
        clone = self.scratch() / "clone"
        self.git("clone", "--depth=1", self.dir.as_uri(), clone)
        for ref, options, words in [("mian~1", {}, 'did you mean "main"?'), ("head", {}, 'did you mean "HEAD"?'),
                                    ("release", {}, 'did you mean "origin/release"?'),
                                    ("HEAD:a.json", {}, "no such commit"), ("--output=x", {}, "expected a branch"),
                                    ("HEAD~1", {"cwd": clone}, "git fetch --unshallow"),
                                    ("HEAD", {"cwd": self.scratch()}, "not in a git repository")]:
            self.assertIn(words, self.riglint(f"--baseline-ref={ref}", status=2, **options).stderr)
        self.assertNotIn("did you mean", self.riglint("--baseline-ref", "HEAD~9", status=2).stderr)
        self.assertIn("--as", self.riglint("a.json", "--as", "a.blend", "--baseline-ref", "HEAD", status=2).stderr)
