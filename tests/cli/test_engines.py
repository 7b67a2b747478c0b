"""Finding the engine, what reports say of it, and clips that the game plays together."""
import math

from harness import SAMPLES, CliTest, page_data, read_json, validate
from gltf_scenes import Scene, about_z
from imported_models import OFF, import_file
from repository import RepositoryTest
from rigs import box, node, pulse, raised_arm, rig, skew_at_45, track

from fbx_writer import arm
from make_glb import hero_glb

UNITY = "ProjectSettings/ProjectVersion.txt"
HUMANOID = "ModelImporter:\r\n  animationType: 3\r\n  userData:\r\n"


class FindingTheEngine(CliTest):
    def engine(self, path, *args):
        found = self.report(path, *args)["files"][0].get("engine")
        return found and (found["name"], found["source"])

    def test_each_project_file_names_its_engine(self):
        for name, marker in (("unreal", "Game.UProject"), ("unity", UNITY), ("godot", "project.godot")):
            self.write(f"{name}/art/deep/arm.json", raised_arm())
            self.assertIsNone(self.engine(name))
            self.write(f"{name}/{marker}", "")
            self.assertEqual(self.engine(name), (name, f"{name}/{marker}"))
        self.assertIn("Engine of 1 file: Godot, from godot/project.godot.\n", self.riglint(".").stdout)
        self.assertIn("\nEngine: Unreal, from ../../Game.UProject.\n",
                      self.riglint("arm.json", cwd=self.dir / "unreal/art/deep").stdout)
        self.assertIn("engine godot, from godot/project.godot",
                      self.riglint("inspect", "godot/art/deep/arm.json").stdout)

    def test_the_nearest_project_wins_and_look_alikes_are_none(self):
        self.write("Game.uproject", "")
        self.write("port/project.godot", "")
        self.write("port/art/._Game.uproject", "")
        self.write("port/art/Old.uproject/readme.txt", "")
        self.write("port/art/arm.json", raised_arm())
        self.assertEqual(self.engine("port"), ("godot", "port/project.godot"))

    def test_the_flag_beats_the_configuration_which_beats_the_project(self):
        self.write("project.godot", "")
        self.write("arm.json", raised_arm())
        self.write("riglint.toml", 'engine = "unity"')
        self.assertEqual(self.engine("arm.json"), ("unity", "riglint.toml"))
        self.assertEqual(self.engine("arm.json", "--engine", "unreal"), ("unreal", "--engine"))
        self.assertEqual(self.engine("arm.json", "--no-config", "--engine", "unreal"), ("unreal", "--engine"))
        self.assertIsNone(self.engine("arm.json", "--no-config"))
        self.assertEqual(self.report("arm.json", "--engine", "none"), self.report("arm.json", "--no-config"))
        self.write("riglint.toml", '[[rig]]\nfiles = "arm.json"\nengine = "none"')
        self.assertIsNone(self.engine("arm.json"))

    def test_a_meta_file_makes_a_humanoid(self):
        self.write(UNITY, "")
        self.write("Assets/hero.glb", hero_glb())
        for content in (HUMANOID, HUMANOID.encode("utf-8-sig"), HUMANOID.encode("utf-16")):
            self.write("Assets/hero.glb.meta", content)
            self.assertEqual(self.engine("Assets"), ("unity-humanoid", "Assets/hero.glb.meta"))
        self.assertIn("scale-dropped", [finding["kind"] for finding in self.findings("Assets")])
        self.write("Assets/hero.glb.meta", "ModelImporter:\n  animationType: 2\n  userData: 'animationType: 3'\n")
        self.assertEqual(self.engine("Assets"), ("unity", UNITY))

    def test_a_meta_file_that_cannot_be_read_is_an_error(self):
        self.write(UNITY, "")
        self.write("hero.glb", hero_glb())
        self.write("hero.glb.meta", "guid: 1\n<<<<<<< HEAD\n" + HUMANOID + "=======\n>>>>>>> main\n")
        self.assertRegex(self.riglint("hero.glb", status=2).stderr, "hero.glb.meta: .*line 2.*conflict")

    def test_an_unknown_engine(self):
        self.write("arm.json", raised_arm())
        for command in ("check", "sample", "inspect"):
            self.assertIn('did you mean "unreal"?',
                          self.riglint(command, "arm.json", "--engine", "unrael", status=2).stderr)
        self.write("riglint.toml", '\nengine = "gadot"')
        self.assertRegex(self.riglint("arm.json", status=2).stderr, r'riglint.toml:2:10: .*did you mean "godot"\?')

    def test_the_engine_survives_shards(self):
        for name, marker in (("a", "A.uproject"), ("b", "project.godot")):
            self.write(f"art/{name}/{marker}", "")
            self.write(f"art/{name}/arm.json", raised_arm())
        for index in (1, 2):
            self.riglint("art", "--shard", f"{index}/2", "--format", "json", "-o", f"{index}.json")
        merged = self.json_of("merge", "1.json", "2.json")
        self.assertEqual(merged, self.report("art"))
        self.assertEqual(merged["summary"]["engines"],
                         [{"name": "unreal", "files": 1, "sources": ["art/a/A.uproject"]},
                          {"name": "godot", "files": 1, "sources": ["art/b/project.godot"]}])
        self.assertEqual(self.riglint("merge", "1.json", "2.json").stdout, self.riglint("art").stdout)
        self.riglint("art", "--shard", "2/2", "--engine", "unity", "--format", "json", "-o", "2.json")
        self.assertIn("different runs", self.riglint("merge", "1.json", "2.json", status=2).stderr)


class Versions(RepositoryTest):
    def test_a_revision_is_linted_for_the_work_trees_project(self):
        self.write("arm.json", raised_arm())
        self.commit()
        self.write("Game.uproject", "")
        self.assertEqual(self.report("arm.json", "--baseline-ref", "HEAD", status=0)["summary"]["baselined"], 2)

    def test_a_changed_meta_file_changes_its_model(self):
        self.write(UNITY, "")
        self.write("hero.glb", hero_glb())
        self.write("other.glb", hero_glb())
        self.commit()
        self.write("hero.glb.meta", HUMANOID)
        self.assertEqual(self.linted("--changed", "HEAD"), ["hero.glb"])

    def test_diff_takes_the_engine_of_either_version(self):
        self.write("game/Game.uproject", "")
        self.write("game/arm.json", {**raised_arm(), "clips": []})
        self.write("export.json", raised_arm())
        self.assertIn("engine-difference", self.riglint("diff", "game/arm.json", "export.json", status=1).stdout)


class Poses(CliTest):
    def test_only_the_flag_makes_sample_give_the_engines_pose(self):
        self.write("Game.uproject", "")
        self.write("arm.json", raised_arm())
        h = math.sqrt(0.5)
        for flags, x_axis in (((), (2 * h, h)), (("--engine", "unreal"), (2 * h, 2 * h))):
            world = self.sample("arm.json", "--clip", "move", "--frame", 5, *flags)["nodes"][1]["world"]
            self.assertLess(math.dist(world[:2], x_axis), 1e-6)

    def test_a_known_engine_settles_the_note_on_segment_scale_compensate(self):
        self.write("arm.fbx", arm(inherit=2).binary())
        for engine, kinds in (("none", ["engine"]), ("unity", ["inheritance"]), ("unreal", [])):
            found = self.findings("arm.fbx", "--select", "default", "--ignore", "area-drift,anchor-displacement",
                                  "--engine", engine, notes=True)
            self.assertEqual([finding["kind"] for finding in found], kinds)


class Samples(CliTest):
    def test_each_has_its_one_finding_and_its_repair_none(self):
        # The arm's far corner is at (0.8, 0.1), and its two scales, 1.25 and 0.8, change places.
        # The top corners of the body go 0.1 out and 0.4 down. Both rigs are 2 high.
        expected = {"hanging_arm": ("scale-composition", "land", "body", 0.45 * math.hypot(0.8, 0.1) / 2),
                    "duck": ("left-over", "idle", "body", math.hypot(0.1, 0.4) / 2),
                    "aim": ("inherited", "land+aim", "body", skew_at_45(1.25 / 0.8)),
                    "root_in_metres": ("root-scale", None, "armature", 100)}
        for path in (SAMPLES / "engines").glob("*.json"):
            with self.subTest(path.name):
                validate(read_json(path), "rig")
                found = self.findings(path, notes=True)
                if path.stem.endswith("_fixed"):
                    self.assertEqual(found, [])
                    continue
                kind, clip, cause, value = expected.pop(path.stem)
                self.assertEqual([(each["kind"], each["clip"], each["cause"]) for each in found],
                                 [(kind, clip, cause)])
                self.assertAlmostEqual(found[0]["value"], value, places=3)
        self.assertEqual(expected, {})


class Avatar(CliTest):
    """A figure 2 high: hips, and on them a spine and a tail."""

    def found(self, node, path, keys, dof=0):
        scene = Scene().node("hips").node("Rückgrat 1", "hips").node("tail", "hips")
        for joint, corners in (("hips", [(-1, 0, -1), (1, 1, 1)]), ("Rückgrat 1", [(-1, 1, -1), (1, 2, 1)]),
                               ("tail", [(1, 0, -1), (2, 1, 1)])):
            scene.node(f"skin of {joint}", "hips", box=corners, joint=joint)
        self.write(UNITY, "")
        self.write("Assets/hero.gltf", scene.clip("reach").keys(node, path, keys).text())
        self.write("Assets/hero.gltf.meta", f"""ModelImporter:
  humanDescription:
    human:
    - boneName: hips
      humanName: Hips
    - boneName: "R\\xFCckgrat
        1"
      humanName: Spine
    hasTranslationDoF: {dof}
  animationType: 3
""")
        return [(each["kind"], each["severity"], each["cause"], round(each["value"], 3))
                for each in self.findings("Assets", "--select", "engine-difference")]

    def test_only_the_listed_bones_lose_their_scale(self):
        # The spine's top is 2 above its joint, and rises by a tenth of that.
        stretch = {0: (1, 1, 1), 6: (1, 1.1, 1), 12: (1, 1, 1)}
        self.assertEqual(self.found("Rückgrat 1", "scale", stretch), [("scale-dropped", "error", "Rückgrat 1", 0.1)])
        self.assertEqual(self.found("tail", "scale", stretch), [])

    def test_position_keys_are_lost_but_for_the_hips_and_translation_dof(self):
        lift = {0: (0, 0, 0), 6: (0, 0.5, 0), 12: (0, 0, 0)}
        self.assertEqual(self.found("Rückgrat 1", "translation", lift),
                         [("position-dropped", "warning", "Rückgrat 1", 0.25)])
        self.assertEqual(self.found("Rückgrat 1", "translation", lift, dof=1), [])
        self.assertEqual(self.found("hips", "translation", lift), [])
        self.assertEqual(self.found("tail", "translation", lift), [])
        self.assertEqual(self.found("Rückgrat 1", "translation", {0: (0, 0.5, 0), 12: (0, 0.5, 0)}), [])


class RootScale(CliTest):
    def found(self, above, own, engine="unreal"):
        scene = Scene().node("armature", scale=[above] * 3).node("hips", "armature", scale=[own] * 3)
        scene.node("skin", box=[(0, 0, 0), (1, 2, 1)], joint="hips")
        for name in ("walk", "run"):
            scene.clip(name).keys("hips", "translation", {0: (0, 0, 0), 6: (1, 0, 0)})
        return [(each["kind"], each["severity"], each["cause"], round(each["value"], 4))
                for each in self.findings(self.write("hero.gltf", scene.text()), "--engine", engine)]

    def test_a_change_of_units_on_or_above_the_root_is_one_warning(self):
        self.assertEqual(self.found(100, 1), [("root-scale", "warning", "armature", 100)])
        self.assertEqual(self.found(1, 0.1), [("root-scale", "warning", "hips", 0.1)])

    def test_a_resize_a_pair_that_cancels_and_another_engine_are_none(self):
        self.assertEqual(self.found(9, 1) + self.found(100, 0.01) + self.found(100, 1, "unity"), [])

    def test_a_rigid_figure_has_bones_too_but_a_prop_has_none(self):
        for turned, kinds in (("bone", ["root-scale"]), ("plate", [])):
            scene = Scene().node("root", scale=[100] * 3).node("bone", "root")
            scene.node("plate", "bone", box=[(0, 0, 0), (1, 2, 1)])
            scene.clip("swing").keys(turned, "rotation", {0: about_z(0), 6: about_z(30)})
            found = self.findings(self.write("robot.gltf", scene.text()), "--engine", "unreal")
            self.assertEqual([each["kind"] for each in found], kinds)

    def test_the_limit_can_be_set(self):
        self.write("riglint.toml", "[checks.engine-difference]\nroot_scale = 200\n")
        self.assertEqual(self.found(100, 1), [])


class LeftOver(CliTest):
    def in_idle(self, scene):
        if_present = {"import_tracks/rotation": 0, "import_tracks/scale": 0}
        self.write("hero.gltf.import", import_file({**if_present, **OFF}))
        return [(each["cause"], each["severity"]) for each in self.findings(
            self.write("hero.gltf", scene.text()), "--engine", "godot", "--select", "engine-difference", notes=True)
            if each["clip"] == "idle"]

    def ducking(self, height):
        scene = Scene().node("root").node("body", "root", box=[(-0.4, 0, -0.4), (0.4, 2, 0.4)])
        scene.node("button", "body", at=(0, 1, 0), box=[(0, 0, 0), (0.001, 0.001, 0.001)])
        return scene.clip("duck").keys("body", "scale", {0: (1, 1, 1), 6: (1, height, 1)})

    def test_no_number_of_other_endings_hides_a_leak(self):
        scene = self.ducking(0.8).clip("idle").keys("body", "translation", {0: (0, 0, 0), 6: (0, 0, 0)})
        for i in range(20):
            scene.clip(f"unseen{i}").keys("button", "scale", {0: (1, 1, 1), 6: (3, 3, 3)})
            scene.clip(f"leaves{i}").keys("body", "scale", {0: (1, 1, 1), 6: (1, 1.5, 1)})
            scene.keys("body", "rotation", {0: about_z(0), 6: about_z(40)})
        self.assertEqual(self.in_idle(scene), [("body", "warning")])

    def test_a_slight_leak_into_a_stray_action_is_a_note(self):
        for height, node_keyed, severity in ((0.985, "button", "note"), (0.985, "root", "warning"),
                                             (0.8, "button", "warning")):
            scene = self.ducking(height).clip("idle").keys(node_keyed, "rotation", {0: about_z(0), 6: about_z(1)})
            self.assertEqual(self.in_idle(scene), [("body", severity)])


class Mixes(CliTest):
    MIX = '[[mix]]\nclips = ["land", "run*"]\nover = "aim"\nfrom = "arm"\n'
    AIM = {"name": "aim", "tracks": [track("arm", "rotation", (0, 45))]}

    def setUp(self):
        super().setUp()
        self.rig = rig([node("body", position=[0, 5], shape=box()), node("arm", "body", shape=box()),
                        node("leg", "body")])
        self.rig["clips"] = [{"name": "land", "tracks": [pulse("body", (2, 1))]},
                             {"name": "run_fast", "tracks": [track("body", "rotation", (0, 0), (9, 5))]}, self.AIM]
        self.write("hero.json", self.rig)
        self.write("riglint.toml", self.MIX)

    def clips(self, *args):
        return [clip["name"] for clip in self.report("hero.json", *args)["files"][0]["clips"]]

    def test_sound_clips_skew_together(self):
        self.assertEqual(self.findings("hero.json", "--no-config"), [])
        (finding,) = self.findings("hero.json")
        self.assertEqual((finding["clip"], finding["cause"]), ("land+aim", "body"))
        self.assertAlmostEqual(finding["value"], skew_at_45(2), places=3)
        self.assertEqual(self.clips(), ["land", "run_fast", "aim", "land+aim", "run_fast+aim"])
        self.assertEqual(self.clips("--clip", "*+aim"), ["land+aim", "run_fast+aim"])
        self.sample("hero.json", "--clip", "land+aim")

    def test_an_earlier_mix_is_mixed_again_only_by_its_name(self):
        self.write("riglint.toml", self.MIX + '[[mix]]\nclips = ["land+aim", "a*"]\nover = "run_fast"')
        self.assertEqual(self.clips()[5:], ["aim+run_fast", "land+aim+run_fast"])

    def test_a_clip_from_another_file(self):
        self.rig["clips"].pop()
        self.write("hero.json", self.rig)
        self.write("aim.json", {"riglint": 1, "clips": [self.AIM]})
        self.write("riglint.toml", self.MIX + '[[rig]]\nfiles = "hero.json"\nclips_from = "aim.json"')
        self.assertEqual([finding["clip"] for finding in self.findings("hero.json")], ["land+aim"])
        self.riglint("hero.json", "--clips-from", "aim.json", status=0)

    def test_waivers_baselines_and_the_page(self):
        self.riglint("hero.json", "--write-baseline", "known.json", status=0)
        self.assertEqual(self.report("hero.json", "--baseline", "known.json", status=0)["summary"]["baselined"], 1)
        self.riglint("hero.json", "--report", "html=page.html", status=1)
        (file,) = page_data((self.dir / "page.html").read_text(encoding="utf-8"))["files"]
        self.assertEqual(len(file["recordings"][file["causes"][0][0]["recording"]]["pictures"]), 11)
        self.write("riglint.toml", self.MIX + '[[allow]]\ncheck = "shear"\nclips = "land+aim"')
        self.assertEqual(self.report("hero.json", status=0)["summary"]["waived"], 1)

    def test_contacts_and_deformers_of_the_lower_clip_apply(self):
        self.write("riglint.toml", self.MIX + '[[contact]]\nnode = "body"\noffset = [0.5, 0]\nkind = "pinned"\n'
                   'clips = "land"\n[[deformer]]\nname = "dip"\ntype = "squash"\napply = "node"\nnode = "body"\n'
                   'amount = 0.5\nclips = "run_fast"')
        found = {(finding["check"], finding["clip"], finding["cause"]) for finding in self.findings("hero.json")}
        self.assertLessEqual({("anchor-displacement", "land+aim", "body"), ("shear", "run_fast+aim", "dip")}, found)

    def test_a_wrong_name_is_a_located_error(self):
        for right, wrong, message in (
                ('"land"', '"lnad"', 'riglint.toml:2:10: no clip "lnad" to mix in hero.json; did you mean "land"?'),
                ('"aim"', '"Aim"', 'riglint.toml:3:8: no clip "Aim" to mix in hero.json; did you mean "aim"?'),
                ('"aim"', '"shoot"', 'no clip "shoot" to mix in hero.json; it has land, run_fast and aim'),
                ('"arm"', '"arn"', 'riglint.toml:4:8: no node "arn" to mix from in hero.json; did you mean "arm"?'),
                ('"arm"', '"leg"', 'riglint.toml:4:8: aim has no keys on "leg" or below it'),
                ('"land"', '"aim"', "riglint.toml:2:10: a clip cannot be mixed with itself"),
                ('["land", "run*"]', "[]", "riglint.toml:2:9: mix.clips: name at least one clip"),
                ('over = "aim"', "", '"over" is missing')):
            with self.subTest(wrong):
                self.write("riglint.toml", self.MIX.replace(right, wrong))
                self.assertIn(message, self.riglint("hero.json", status=2).stderr)

    def test_diff_compares_mixes_and_refuses_a_wrong_name(self):
        self.write("old.json", {**self.rig, "clips": self.rig["clips"][:2]})
        self.assertIn("land+aim", self.riglint("diff", "old.json", "hero.json", status=1).stdout)
        self.write("riglint.toml", self.MIX.replace('"land"', '"lnad"'))
        self.assertIn('did you mean "land"?', self.riglint("diff", "old.json", "hero.json", status=2).stderr)

    def test_a_shared_table_passes_over_other_rigs(self):
        self.write("crate.json", rig([node("crate", shape=box())], pulse("crate", (1, 1)), clip="wobble"))
        self.riglint("crate.json", status=0)
        self.write("enemy.json", {**self.rig, "clips": self.rig["clips"][:1]})
        self.assertEqual(self.report(".", status=1)["notices"], [])
        self.riglint("enemy.json", "--skip-non-rigs", status=0)
        self.riglint("crate.json", "enemy.json", status=2)
