"""Spine exports, from the command line."""
import json
import subprocess
import unittest

from harness import RIGLINT, ROOT, SHARED, CliTest, needs_shared, read_json

DATA = ROOT / "tests" / "data" / "spine"


def setUpModule():
    done = subprocess.run([RIGLINT, "inspect", DATA / "outfits.json"], capture_output=True, encoding="utf-8")
    if "built without the Spine reader" in done.stdout + done.stderr:
        raise unittest.SkipTest("this riglint was built with RIGLINT_SPINE=OFF")


def load(name):
    return read_json(DATA / name)


def verdicts(findings):
    return [(f["check"], f["severity"], f["cause_type"], f["cause"], f["node"]) for f in findings]


class Accidents(CliTest):
    @staticmethod
    def flag(weight=1, turns=((0, 0), (1, 10))):
        mesh = {"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
                "vertices": [1, 1, 0, 0, 1, 1, 1, 100, 0, 1, 1, 1, 0, 100, weight]}
        return {"skeleton": {"spine": "4.2.00"}, "bones": [{"name": "root"}, {"name": "pole", "parent": "root"}],
                "slots": [{"name": "flag", "bone": "root", "attachment": "flag"}],
                "skins": [{"name": "default", "attachments": {"flag": {"flag": mesh}}}],
                "animations": {"wave": {"bones": {"pole": {
                    "rotate": [{"time": time_s, "value": value} for time_s, value in turns]}}}}}

    def test_weights_play_as_written_in_every_engine(self):
        (found,) = self.findings(self.write("flag.json", self.flag(weight=0.5)), "--engine", "unity")
        self.assertEqual((found["kind"], found["severity"], found["value"]), ("weight-sum", "warning", 0.5))

    def test_pops_are_found_and_repaired(self):
        # The runtime blends between neighbouring frames too.
        for kind, turns in (("wrap", ((0, 150), (1 / 30, 170), (2 / 30, -170), (3 / 30, -150))),
                            ("rest-frame", ((0, 0), (1 / 30, 60), (1, 70)))):
            path = self.write("flag.json", self.flag(turns=turns))
            self.assertEqual([found["kind"] for found in self.findings(path)], [kind])
            self.riglint("fix", path, "--in-place", status=0)
            self.assertEqual(self.findings(path), [])


class Causes(CliTest):
    def test_stretchy_ik_is_named_as_the_cause(self):
        (finding,) = self.findings(DATA / "stretchy_arm.json")
        self.assertEqual(verdicts([finding]), [("shear", "error", "constraint", "reach", "hand")])
        # The arm doubles in length, and under (2, 1) a child at 45 degrees leans by asin(3/5).
        self.assertAlmostEqual(finding["value"], 36.87, places=1)
        self.assertIn("untick Scale under Inherit for hand", finding["fix"])

    def test_the_fix_silences_it(self):
        rig = load("stretchy_arm.json")
        rig["bones"][2]["inherit"] = "noScale"
        self.assertEqual(self.findings(self.write("fixed.json", rig)), [])

    def test_chain_scale_is_named_as_the_cause(self):
        findings = self.findings(DATA / "rope_3_8.json")
        self.assertEqual(verdicts(findings), [("shear", "error", "constraint", "pull", "hook")])

    def test_a_point_attachment_is_a_contact(self):
        (finding,) = self.findings(DATA / "ball_4_3.json")
        self.assertEqual(verdicts([finding])[0][:4], ("anchor-displacement", "error", "constraint", "squash"))
        self.assertAlmostEqual(abs(finding["value"]), 50 * (1 - 0.7), places=2)

    def test_a_copied_squash_has_the_pivot_of_the_bone_that_receives_it(self):
        squash = [{}, {"time": 0.2, "y": 0.7}, {"time": 0.4}]
        rig = {"skeleton": {"spine": "4.2.40"},
               "bones": [{"name": "root"}, {"name": "body", "parent": "root", "y": 50},
                         {"name": "control", "parent": "root", "x": 160, "y": 90}],
               "slots": [{"name": "body", "bone": "body", "attachment": "body"}],
               "skins": [{"name": "default", "attachments": {"body": {"body": {"width": 100, "height": 100}}}}],
               "transform": [{"name": "copy", "bones": ["body"], "target": "control", "mixRotate": 0, "mixX": 0,
                              "mixShearY": 0}],
               "animations": {"land": {"bones": {"control": {"scale": squash}}}}}
        (finding,) = self.findings(self.write("rig.json", rig))
        self.assertEqual(verdicts([finding])[0][:4], ("anchor-displacement", "warning", "constraint", "copy"))
        self.assertAlmostEqual(finding["value"], 15, places=2)
        self.assertIn("move body down by 50", finding["fix"])

    def test_physics_is_reported_once(self):
        (file,) = self.report(DATA / "stretchy_arm.json")["files"]
        self.assertEqual(file["unsimulated"], ["physics constraints"])
        self.assertEqual(self.riglint(DATA / "stretchy_arm.json").stdout.count("physics"), 1)

    def test_a_flip_through_zero_puts_no_nan_in_the_report(self):
        rig = load("stretchy_arm.json")
        rig["animations"]["grab"]["bones"]["root"] = {"scale": [{}, {"time": 1, "x": -1}]}
        text = self.riglint(self.write("flip.json", rig), "--curves", "--format", "json", status=0).stdout
        json.loads(text, parse_constant=self.fail)
        self.assertNotRegex(text, r"\b(nan|inf)\b")


def figure(scales, limb=None, body=None, art=None):
    """A 60 by 100 body on the floor, with a limb raised 45 degrees. `scales` lists each bone's keys."""
    art = art or {"body": {"y": 50, "width": 60, "height": 100}, "limb": {"x": 20, "width": 40, "height": 14}}
    keys = {bone: {"scale": [{"time": i / 10, "x": x, "y": y} for i, (x, y) in enumerate(values)]}
            for bone, values in scales.items()}
    return {"skeleton": {"spine": "4.2.43"},
            "bones": [{"name": "root"}, {"name": "body", "parent": "root", **(body or {})},
                      {"name": "limb", "parent": "body", "x": 30, "y": 70, "rotation": 45, **(limb or {})}],
            "slots": [{"name": name, "bone": name, "attachment": name} for name in art],
            "skins": [{"name": "default", "attachments": {name: {name: art[name]} for name in art}}],
            "animations": {"move": {"bones": keys}}}


def there_and_back(x, y):
    return [(1, 1), (x, y), (1, 1)]


class Defaults(CliTest):
    SQUASH = there_and_back(1 / 0.7, 0.7)
    # One triangle: two corners on the body, and one on the limb.
    ONE_MESH = {"body": {"type": "mesh", "uvs": [0] * 6, "triangles": [0, 1, 2],
                         "vertices": [1, 1, -30, 0, 1, 1, 1, 30, 0, 1, 1, 2, 40, 0, 1]}}

    def severities(self, check, rig):
        findings = self.findings(self.write("rig.json", rig), notes=True)
        return [finding["severity"] for finding in findings if finding["check"] == check]

    def test_shear_by_depth_of_squash(self):
        # Under (1/s, s) a child at 45 degrees leans by asin((1 - s^4) / (1 + s^4)): 5.9, 18.3, 37.8 degrees.
        for s, expected in (0.95, []), (0.85, ["warning"]), (0.7, ["error"]):
            held = [(1, 1), (1 / s, s), (1 / s, s), (1, 1)]
            self.assertEqual(self.severities("shear", figure({"body": held})), expected)

    def test_shear_that_is_keyed_flipping_or_unseen_is_a_note(self):
        faded = figure({"body": self.SQUASH})
        faded["slots"][1]["color"] = "ffffff00"
        speck = figure({"body": self.SQUASH}, limb={"scaleX": 0.2, "scaleY": 0.2})
        for rig in figure({}, limb={"shearY": 40}), figure({"body": [(1, 1), (-1, 1)]}), faded, speck:
            self.assertEqual(self.severities("shear", rig), ["note"])

    def test_specks_that_slant_together_are_seen(self):
        # Each is 8 by 2.8, or 0.37% of the body's area.
        rig = figure({"body": self.SQUASH}, limb={"scaleX": 0.2, "scaleY": 0.2})
        for name in "bcd":
            rig["bones"].append({"name": name, "parent": "limb"})
            rig["slots"].append({"name": name, "bone": name, "attachment": "link"})
            rig["skins"][0]["attachments"][name] = {"link": {"width": 40, "height": 14}}
        self.assertEqual(self.severities("shear", rig), ["error"])

    def test_skew_within_a_weighted_mesh_is_eased_to_a_warning(self):
        thin = there_and_back(1, 0.4)
        self.assertEqual(self.severities("shear", figure({"body": thin}, art=self.ONE_MESH)), ["warning"])
        self.assertEqual(self.severities("shear", figure({"body": thin})), ["error"])
        squashed = figure({"body": self.SQUASH}, art=self.ONE_MESH)
        self.assertEqual(self.severities("shear", squashed), ["warning"])
        self.write("riglint.toml", "checks.shear.weighted_error = 1")
        self.assertEqual(self.severities("shear", squashed), ["error"])
        self.assertEqual(self.severities("shear", figure({"body": thin}, art=self.ONE_MESH)), ["warning"])

    def test_scale_applied_twice_is_a_warning_where_the_amounts_are_alike_and_can_be_seen(self):
        for body, limb, expected in (1.3, 1.3, ["warning"]), (1.04, 1.04, []), (1.1, 1.5, []):
            rig = figure({"body": there_and_back(body, body), "limb": there_and_back(limb, limb)})
            self.assertEqual(self.severities("area-drift", rig), expected)

    def test_an_inferred_contact_is_for_what_the_rig_stands_on(self):
        centred = {"body": {"width": 60, "height": 100}}
        floats = figure({"body": self.SQUASH}, body={"y": 50}, art=centred)
        self.assertEqual(self.severities("anchor-displacement", floats), ["warning"])
        kick = figure({"limb": there_and_back(2, 1)}, limb={"y": 40, "rotation": -90})
        self.assertEqual(self.severities("anchor-displacement", kick), ["note"])
        art = {"body": {"y": 50, "width": 60, "height": 100}, "limb": {"width": 200, "height": 200}}
        blast = figure({"limb": [(0, 0), (2, 2), (0, 0)]}, limb={"y": 100, "rotation": 0}, art=art)
        self.assertEqual(self.severities("anchor-displacement", blast), [])


class RoundedKeyTimes(CliTest):
    def test_check_sees_a_one_frame_squash_keyed_just_after_its_frame(self):
        (finding,) = self.findings(DATA / "outfits.json")
        self.assertEqual((finding["severity"], finding["frames"]), ("error", [[2, 2]]))

    def test_sample_takes_its_time_literally(self):
        def height_scale(time_s):
            pose = self.sample(DATA / "outfits.json", "--clip", "land", "--time", time_s)
            return pose["nodes"][1]["world"][4]
        self.assertEqual(height_scale(2 / 30), 1)
        self.assertAlmostEqual(height_scale(0.0667), 0.7)


class Skins(CliTest):
    def test_a_named_skin_is_linted_alone(self):
        self.assertEqual(self.findings(DATA / "outfits.json", "--skin", "fox")[0]["affected"], ["tail"])

    def test_sample_takes_the_default(self):
        self.assertEqual(self.sample(DATA / "outfits.json")["area"]["xy"], 0)

    def test_all_reports_a_shared_fault_once(self):
        self.assertEqual(len(self.findings(DATA / "outfits.json", "--skin", "all")), 1)

    def test_an_unknown_skin_lists_the_choices(self):
        done = self.riglint(DATA / "outfits.json", "--skin", "wolf", status=2)
        self.assertIn("boy and fox", done.stdout + done.stderr)

    def test_a_linked_mesh_follows_its_source_only_if_told_to(self):
        rig = load("outfits.json")
        del rig["skins"][0]["attachments"]["arm"]

        def area():
            path = self.write("rig.json", rig)
            return self.sample(path, "--skin", "boy", "--clip", "swell", "--time", 0.5)["area"]["xy"]
        self.assertAlmostEqual(area(), 60 * 110, delta=30)  # the top edge is half-way to rising by 20
        rig["skins"][0]["attachments"]["body"]["body"]["timelines"] = False
        self.assertAlmostEqual(area(), 60 * 100, delta=30)


class OtherFiles(CliTest):
    def test_what_cannot_be_read_says_what_to_export(self):
        files = {"hero.skel": b"\x1c\x00\x07", "hero.spine": b"\xed\x9d\x07",
                 "old.json": {"skeleton": {"spine": "3.7.94"}}}
        for name, content in files.items():
            with self.subTest(name):
                done = self.riglint(self.write(name, content), status=2)
                self.assertIn("Export > JSON", done.stdout + done.stderr)

    def test_a_folder_passes_over_other_skeletons(self):
        self.write("bone_map.json", {"skeleton": {"spine": "Bip01_Spine"}})
        self.write("ball.json", load("ball_4_3.json"))
        self.assertEqual(self.linted("."), ["ball.json"])

    @needs_shared
    def test_one_run_lints_all_three_formats(self):
        files = self.report(SHARED / "corpus", "--no-config")["files"]
        self.assertLessEqual({"gltf", "fbx", "spine"}, {file["format"] for file in files})
        self.assertEqual([file["path"] for file in files if file["format"] == "spine" and file["error"]], [])
