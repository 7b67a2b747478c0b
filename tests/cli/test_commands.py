"""The command line: finding files, exit status, and the smaller commands."""
from harness import LFS_POINTER, CliTest, validate
from rigs import floating_ball, raised_arm


class Files(CliTest):
    def test_a_folder_holds_other_files_too(self):
        self.write("art/b/hero.data", raised_arm())
        self.write("art/a.json", floating_ball())
        for name, content in (("package.json", {"name": "x"}), ("broken.json", "{oops"), ("skin.png", b"\x89PNG"),
                              ("hero.blend", b"BLENDER-v304"), ("skin2.png", LFS_POINTER), (".git/x.glb", "")):
            self.write(f"art/{name}", content)
        self.assertEqual(self.linted("art", "./art/a.json", status=1), ["art/a.json", "art/b/hero.data"])

    def test_each_bad_file_gets_one_message_and_stops_no_other(self):
        self.write("good.json", raised_arm())
        for name, content, code, expected in (
                ("missing.glb", None, "unreadable", "no such file"),
                ("empty.glb", "", "malformed", "empty"),
                ("page.glb", "<html>", "malformed", "does not start as a .glb"),
                ("cut.json", '{"riglint": 1, "nodes": [', "malformed", "line 1, column 25.*truncated"),
                ("pointer.glb", LFS_POINTER, "lfs-pointer", "git lfs pull"),
                ("hero.blend", "BLENDER-v304", "not-a-rig", "export it as glTF or FBX"),
                ("package.json", "{}", "not-a-rig", "not a rig")):
            if content is not None:
                self.write(name, content)
            done = self.riglint(name, "good.json", status=2)
            self.assertRegex(done.stderr, f"^riglint: {name}: .*{expected}.*\n$")
            self.assertIn("error[shear]", done.stdout)
            errors = {file["path"]: file["error"] for file in self.report(name, "good.json")["files"]}
            self.assertEqual((errors[name]["code"], errors["good.json"]), (code, None))

    def test_no_rig_is_no_pass_unless_asked(self):
        self.write("package.json", {})
        self.assertIn("no rig was found", self.riglint(".", status=2).stderr)
        self.assertEqual(self.linted("package.json", "--skip-non-rigs", status=0), [])

    def test_a_command_beats_a_path(self):
        self.write("explain/a.json", raised_arm())
        self.assertIn("anchor-displacement", self.riglint("explain", status=0).stdout)
        self.riglint("./explain", status=1)

    def test_a_fingerprint_follows_the_path_in_the_repository(self):
        for repository in ("one", "two"):
            self.write(f"{repository}/.git/HEAD", "")
            self.write(f"{repository}/art/a.json", raised_arm())
        self.write("two/art/b.json", raised_arm())
        one, two, other = (finding["fingerprint"] for finding in self.findings("."))
        self.assertEqual(one, two)
        self.assertNotEqual(one, other)


class Check(CliTest):
    def setUp(self):
        super().setUp()
        self.write("arm.json", raised_arm())

    def test_fail_on(self):
        self.write("ball.json", floating_ball())
        self.riglint("ball.json", status=0)
        self.riglint("ball.json", "--fail-on", "warning", status=1)
        self.riglint("arm.json", "--fail-on", "never", status=0)
        self.riglint("arm.json", "missing.json", "--fail-on", "never", status=2)

    def test_clips_by_name_index_or_glob(self):
        document = raised_arm()
        document["clips"] = [{**document["clips"][0], "name": name} for name in ("run*", "run2", "walk")]
        self.write("arm.json", document)
        for pattern, names in (("run*", ["run*"]), ("r*", ["run*", "run2"]), ("#2", ["walk"])):
            clips = self.report("--clip", pattern, "arm.json")["files"][0]["clips"]
            self.assertEqual([clip["name"] for clip in clips], names)
        self.assertIn('did you mean "walk"', self.riglint("arm.json", "--clip", "wlak", status=2).stderr)

    def test_curves(self):
        self.write("ball.json", floating_ball())
        curves = self.report("ball.json", "--curves")["files"][0]["clips"][0]["curves"]
        for curve, peak in ((curves["area"]["xy"], 0.6), (curves["size_ratio"], 0.6), (curves["anchor_offset"], 0.2),
                            (curves["skew"], 0)):
            self.assertEqual(len(curve), 11)
            self.assertAlmostEqual(curve[5], peak, delta=0.002)
        self.assertRegex(self.riglint("ball.json", "--curves").stdout,
                         "area xy: █[▂-▇]{4}▁[▂-▇]{4}█ min 0.6, max 1")

    def test_a_report_never_replaces_an_input(self):
        before = (self.dir / "arm.json").read_bytes()
        self.riglint("arm.json", "-o", "arm.json", status=2)
        self.assertEqual((self.dir / "arm.json").read_bytes(), before)
        for _ in range(2):
            self.assertIn("error[shear]", self.riglint(".", "--report", "json=out.json", status=1).stdout)

    def test_bad_usage(self):
        for args, expected in (([], "name the files"), (["arm.json", "--formt", "json"], 'did you mean "--format"'),
                               (["arm.json", "--format", "xml"], "no report format"),
                               (["arm.json", "--select", "sheer"], 'did you mean "shear"'),
                               (["arm.json", "--fps", "0"], "above 0"), ([""], "empty")):
            self.assertIn(expected, self.riglint(*args, status=2).stderr)


class OtherCommands(CliTest):
    def test_sample(self):
        self.write("ball.json", floating_ball())
        for moment in (["--frame", 5], ["--time", 5 / 24]):
            pose = self.sample("ball.json", "--clip", "move", *moment)
            validate(pose, "pose")
            self.assertEqual(pose["nodes"], [{"index": 0, "name": "ball", "path": "/ball",
                                              "world": [1, 0, 0, 0, 0.6, 0, 0, 0, 1, 0, 0.5, 0]}])
            self.assertAlmostEqual(pose["area"]["xy"], 0.6, delta=0.001)
        self.assertAlmostEqual(self.sample("ball.json")["area"]["xy"], 1, delta=0.001)
        self.assertIn("it has move", self.riglint("sample", "ball.json", "--clip", "jump!!", status=2).stderr)

    def test_inspect(self):
        self.write("arm.json", raised_arm(contacts=[{"node": "arm", "kind": "pinned"}]))
        text = self.riglint("inspect", "arm.json", status=0).stdout
        for expected in ("  - body  [mesh]\n    - arm", "#0 move: frames 0-10 at 24 fps; scales body",
                         "pinned at (0, 0) in arm"):
            self.assertIn(expected, text)
