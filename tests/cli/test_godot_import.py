"""What Godot's importer does to a model, and the cure that `fix` writes into its .import."""
import json
import math
import shutil

from harness import LFS_POINTER, SAMPLES, CliTest, page_data, unwrapped
from gltf_scenes import ONE, Scene, about_z
from repository import RepositoryTest

import imported_models as models
from fbx_writer import arm
from imported_models import OFF, import_file
from make_stomp import stomp_glb

CURE = '_subresources={\n"nodes": {\n"PATH:AnimationPlayer": {\n"optimizer/enabled": false\n}\n}\n}'


class InGodot(CliTest):
    def setUp(self):
        super().setUp()
        self.write("project.godot", "config_version=5\n")

    def model(self, scene, name="a.gltf", **settings):
        self.write(name, scene.text())
        return self.write(f"{name}.import", import_file(**settings))

    def differences(self, *args):
        return self.findings(*(args or ["a.gltf"]), "--select", "engine-difference", notes=True)

    def assert_finds(self, kind, severity, cause, share, *args):
        found = self.differences(*args)
        self.assertEqual([(each["kind"], each["severity"], each["cause"]) for each in found], [(kind, severity, cause)])
        self.assertAlmostEqual(found[0]["displacement"], share, delta=0.002)
        return found[0]

    def world(self, node, clip, seconds, name="a.gltf"):
        nodes = self.sample(name, "--clip", clip, "--time", seconds, "--engine", "godot")["nodes"]
        return next(each["world"] for each in nodes if each["name"] == node)

    def fix(self, *args, name="a.gltf"):
        return self.json_of("fix", name, "--select", "engine-difference", *args, schema="fix")["files"][0]


class Losses(InGodot):
    def test_the_optimiser_deletes_an_even_squash_of_one_frame(self):
        self.model(models.one_frame_squash())
        self.assertEqual(self.world("body", "land", 4 / 30)[4], 1)
        found = self.assert_finds("import", "error", "body", 0.5)
        self.assertEqual((found["clip"], found["worst_frame"], found["edit_at"]["file"]), ("land", 4, "a.gltf.import"))
        self.assertEqual(found["remedies"][0]["settings"], ["animation/fps=30", "optimizer/enabled=false"])
        self.model(models.one_frame_squash(), player=OFF)
        self.assertEqual(self.differences(), [])

    def test_a_squash_that_comes_and_goes_at_two_speeds_stays(self):
        self.model(models.body().clip("land").keys("body", "scale", {0: ONE, 3: models.FLAT, 12: ONE}))
        self.assertEqual(self.differences(), [])

    def test_resampling_blunts_a_key_that_falls_between_samples(self):
        # Frame 2 of 24 is midway between two samples, each 0.4 of a frame from it: both reach 0.6 of the squash.
        self.model(models.one_frame_squash(24, 2), player=OFF)
        self.assertAlmostEqual(self.world("body", "land", 2 / 24)[4], 1 - 0.6 * 0.5, places=4)
        self.assert_finds("import", "warning", "body", 0.4 * 0.5)

    def test_a_step_that_only_comes_late_is_a_note(self):
        keys = {frame * 30 / 24: scale for frame, scale in ((0, ONE), (1, ONE), (2, models.FLAT), (12, models.FLAT))}
        self.model(models.body().clip("land").keys("body", "scale", keys, "STEP"))
        self.assertEqual([self.world("body", "land", seconds)[4] for seconds in (0.099, 0.1)], [1, 0.5])
        self.assert_finds("import", "note", "body", 0.5)

    def test_an_fbx_node_is_optimised_about_its_pivot(self):
        self.write("a.fbx", models.swinging_door().binary())
        self.assertAlmostEqual(self.world("door", "swing", 0.5, "a.fbx")[9], 100 - 100 * math.cos(math.radians(40)), 2)
        self.assertEqual(self.differences("a.fbx"), [])

    def test_a_file_gets_one_finding_on_its_worst_clip(self):
        self.model(models.one_frame_squash(scene=models.one_frame_squash(24, 2, clip="hop")))
        found = self.assert_finds("import", "error", "body", 0.5)
        self.assertEqual((found["clip"], found["remedies"][0]["settings"][0]), ("land", "animation/fps=120"))
        self.assertIn("hop is off too", found["message"])

    def test_the_projects_defaults_hold_until_there_is_an_import_file(self):
        self.write("project.godot", '[importer_defaults]\n\nscene={\n&"animation/fps": 24\n}\n')
        keys = models.baked(24, [ONE, ONE, models.FLAT, (1, 0.8, 1), ONE])
        self.write("art/a.gltf", models.body().clip("land").keys("body", "scale", keys).text())
        self.assertEqual(self.differences("art"), [])
        self.write("art/a.gltf.import", import_file())
        self.assertEqual([each["kind"] for each in self.differences("art")], ["import"])

    def test_a_model_that_godot_does_not_import_loses_nothing(self):
        for settings in ('[remap]\n\nimporter="keep"\n', import_file(animation__import=False)):
            self.model(models.one_frame_squash()).write_text(settings)
            self.assertEqual(self.differences(), [])

    def test_damaged_settings_are_named_with_their_line_and_never_rewritten(self):
        for damage, words in ((import_file(animation__fps=0), "line 8: animation/fps must be"),
                              ("[params]\n<<<<<<< HEAD\na=1\n=======\na=2\n>>>>>>> b\n", "line 2"),
                              ("[params]\n_subresources={\n", "line"), (LFS_POINTER, "LFS"), ("", "no .params.")):
            with self.subTest(words):
                settings = self.model(models.one_frame_squash())
                settings.write_text(damage)
                self.assertRegex(unwrapped(self.riglint("a.gltf", status=1).stdout),
                                 f"a.gltf.import cannot be read: .*{words}")
                self.assertEqual((self.fix("--in-place")["written"], settings.read_text()), ([], damage))

    def test_the_html_report_draws_godots_pose(self):
        self.model(models.one_frame_squash())
        self.assertIn('"In Godot"', json.dumps(page_data(self.riglint("a.gltf", "--format", "html").stdout)))

    def test_the_samples(self):
        # The top corners are 0.2 from the middle either way, and 2 high. The samples on either side of the deleted
        # one are 0.8 of a frame from it, and so keep 0.2 of the squash.
        lost = 0.8 * math.hypot(0.05, 0.05, 0.72) / 2
        self.assert_finds("import", "error", "Root", lost, SAMPLES / "engines/stomp.glb")
        self.assertEqual(self.findings(SAMPLES / "engines/stomp_fixed.glb", notes=True), [])
        for name in ("stomp.glb", "stomp_fixed.glb"):
            self.assertEqual((SAMPLES / "engines" / name).read_bytes(), stomp_glb())


class Quirks(InGodot):
    def test_a_track_that_ends_early_blends_back_only_in_a_loop(self):
        for clip in ("reach-loop", "Reach_Cycle_02", "motorcycle", "LoopReach"):
            self.model(models.short_track(clip))
            self.assertAlmostEqual(self.world("arm", clip, 9 / 30)[9], 0.15, places=4)
            self.assert_finds("loop-blend", "warning", "arm", 0.3)
        self.model(models.short_track("reach_looping"))
        self.assertEqual(self.differences(), [])

    def test_the_settings_overrule_a_name_and_know_the_clip_without_its_suffix(self):
        for clip, mode, kinds in (("reach-loop", 0, []), ("reach", 1, ["loop-blend"])):
            settings = self.model(models.short_track(clip))
            nested = json.dumps({"animations": {"reach": {"settings/loop_mode": mode}}})
            settings.write_text(settings.read_text().replace("{}", nested))
            self.assertEqual([each["kind"] for each in self.differences()], kinds)

    def test_trimming_starts_the_first_node_at_its_own_first_key(self):
        self.model(models.late_track(), animation__trimming=True)
        self.assert_finds("trimming", "error", "arm", 0.3)

    def test_a_rotation_loses_its_tangents(self):
        self.model(models.turning("CUBICSPLINE"))
        x_axis = self.world("body", "turn", 3 / 30)[:2]
        self.assertAlmostEqual(math.degrees(math.atan2(x_axis[1], x_axis[0])), 40 / 4, places=3)
        self.assertEqual([(each["kind"], each["severity"]) for each in self.differences()],
                         [("tangents-dropped", "note")])

    def test_a_mirror_spreads_to_every_axis_unless_its_scale_is_keyed_too(self):
        scene = models.turning(scale=(-1, 1, 1))
        self.model(scene)
        self.assertEqual(self.world("body", "turn", 0)[:9:4], [-1, -1, -1])
        self.assert_finds("rest-pose", "error", "body", 2 * math.hypot(1, 0.2))
        self.model(scene.keys("body", "scale", {0: (-1, 1, 1)}))
        self.assertEqual(self.differences(), [])

    def test_a_zero_at_rest_loses_the_rest_rotation(self):
        self.model(models.popping_in())
        self.assertAlmostEqual(self.world("body", "spawn", 12 / 30)[0], 1, places=5)
        self.assertEqual([(each["kind"], each["cause"]) for each in self.differences()], [("rest-pose", "body")])

    def test_an_fbx_curve_stops_at_its_last_key(self):
        self.write("a.fbx", models.endless_slide().binary())
        self.assert_finds("cycles-dropped", "error", "crate", 0.3, "a.fbx")

    def test_dropped_tracks_are_a_warning(self):
        settings = self.model(models.one_frame_squash(), player={"import_tracks/scale": 2})
        line = self.assert_finds("tracks-dropped", "warning", "body", 0.5)["edit_at"]["line"]
        self.assertIn("PATH:AnimationPlayer", settings.read_text().splitlines()[line - 1])

    def test_a_third_set_of_weights_is_dropped(self):
        scene = Scene().node("still").node("moved").node("skin", box=models.BOX, joint="still")
        scene.document["skins"][0]["joints"].append(scene.index("moved"))
        attributes = scene.document["meshes"][0]["primitives"][0]["attributes"]
        for each in range(3):
            attributes[f"JOINTS_{each}"] = scene.buffer.add("B", "VEC4", [[each // 2] * 4] * 8)
            attributes[f"WEIGHTS_{each}"] = scene.buffer.add("f", "VEC4", [[1 / 12] * 4] * 8)
        self.model(scene.clip("move").keys("moved", "translation", {0: (0, 0, 0), 6: (0.6, 0, 0)}))
        self.assert_finds("weights-dropped", "error", "skin", 0.6 / 3)

    def test_keyed_scale_is_compensated_only_with_helper_nodes(self):
        self.write("a.fbx", arm(inherit=2).binary())
        for helpers, length in ((False, 2), (True, 1)):
            self.write("a.fbx.import", import_file(OFF, fbx__allow_geometry_helper_nodes=helpers))
            # Under (2, 1, 1), x and y axes at 45 degrees have x components that add up to that times the root of 2.
            hand = self.world("Hand", "Reach", 1, "a.fbx")
            self.assertAlmostEqual(hand[0] - hand[3], length * math.sqrt(2), places=4)
            self.assertEqual([each["kind"] for each in self.differences("a.fbx")], [] if helpers else ["inheritance"])


class LeftOver(InGodot):
    def test_within_a_file_only_where_scale_is_imported_if_present(self):
        self.model(models.duck_and_idle())
        self.assertEqual(self.differences(), [])
        settings = self.model(models.duck_and_idle(), player={"import_tracks/scale": 0})
        self.assert_finds("left-over", "warning", "body", 0.5)
        self.assertEqual(self.fix("--in-place")["written"], ["a.gltf.import"])
        self.assertEqual(settings.read_text(), import_file({"import_tracks/scale": 1}))

    def between_files(self, path, keys):
        self.model(models.with_arm().clip("duck").keys("body", "scale", {0: ONE, 6: models.FLAT}))
        idle = models.with_arm().clip("idle").keys("arm", "translation", {0: (0, 0, 0), 6: (0.1, 0, 0)})
        self.model(idle.keys("body", path, keys), "idle.gltf")
        self.write("riglint.toml", '[[rig]]\nfiles = "a.gltf"\nclips_from = ["idle.gltf"]\n')
        return [each["kind"] for each in self.differences()]

    def test_between_files_any_track_on_the_node_puts_it_back(self):
        self.assertEqual(self.between_files("rotation", {0: about_z(0), 6: about_z(3)}), [])

    def test_a_track_at_rest_does_not_until_the_import_keeps_it(self):
        self.assertEqual(self.between_files("scale", {0: ONE, 6: ONE}), ["left-over"])
        self.assertEqual(self.fix("--in-place")["written"], ["idle.gltf.import"])
        self.assertIn("animation/remove_immutable_tracks=false", (self.dir / "idle.gltf.import").read_text())
        self.assertEqual(self.differences(), [])


class Cure(InGodot):
    def test_it_changes_two_settings_once_and_nothing_else(self):
        for name in ("stomp.glb", "stomp.glb.import"):
            shutil.copy(SAMPLES / "engines" / name, self.dir)
        settings = self.dir / "stomp.glb.import"
        for line_break in ("\n", "\r\n"):
            before = (SAMPLES / "engines/stomp.glb.import").read_text()
            after = before.replace("fps=30", "fps=24").replace("_subresources={}", CURE)
            settings.write_bytes(before.replace("\n", line_break).encode())
            for written in ([settings.name], []):
                self.assertEqual(self.fix("--in-place", name="stomp.glb")["written"], written)
                self.assertEqual(settings.read_bytes(), after.replace("\n", line_break).encode())
        self.assertEqual((self.dir / "stomp.glb").read_bytes(), stomp_glb())

    def test_it_joins_other_settings_in_godots_order_and_keeps_a_rate_that_serves(self):
        settings = self.model(models.one_frame_squash(), animation__fps=60)
        around = '{\n"meshes": {},\n"nodes": {\n"PATH:AnimationPlayer": {\n"import_tracks/position": 0%s\n}\n}\n}'
        settings.write_text(import_file(animation__fps=60).replace("{}", around % ""))
        self.fix("--in-place")
        self.assertEqual(settings.read_text(),
                         import_file(animation__fps=60).replace("{}", around % ',\n"optimizer/enabled": false'))

    def test_it_finds_the_player_where_a_node_has_its_name(self):
        settings = self.model(models.one_frame_squash(scene=models.body().node("AnimationPlayer")))
        self.fix("--in-place")
        self.assertIn(CURE.replace("Player", "Player2"), settings.read_text())

    def test_it_writes_no_import_file_of_its_own(self):
        self.model(models.one_frame_squash()).unlink()
        (outcome,) = self.fix("--in-place")["findings"]
        self.assertIn("open the project in Godot", outcome["reason"])
        self.assertEqual(sorted(path.name for path in self.dir.iterdir()), ["a.gltf", "project.godot"])

    def test_a_copy_or_a_dry_run_leaves_the_settings_alone(self):
        settings = self.model(models.one_frame_squash())
        self.assertEqual([each["status"] for each in self.fix("--dry-run")["findings"]], ["repaired"])
        self.assertIn("only --in-place", self.fix("-o", "b.gltf")["findings"][0]["reason"])
        self.assertEqual(settings.read_text(), import_file())

    def test_a_note_waits_for_all(self):
        self.model(models.body().clip("breathe").keys("body", "scale", {0: ONE, 10: (1, 0.8, 1), 20: ONE}))
        self.assertEqual(self.fix("--in-place")["written"], [])
        self.assertIn("1 file: 1 note repaired.", self.riglint("fix", "a.gltf", "--all", "--dry-run").stdout)
        self.assertEqual(self.fix("--in-place", "--all")["written"], ["a.gltf.import"])


class Versions(RepositoryTest, InGodot):
    def test_a_change_to_the_settings_is_a_change_to_the_model(self):
        self.model(models.one_frame_squash(), "other.gltf")
        settings = self.model(models.one_frame_squash(), player=OFF)
        self.commit()
        settings.write_text(import_file())
        self.assertEqual(self.linted("--changed", "HEAD"), ["a.gltf"])
        self.assertEqual(self.linted("--skip-non-rigs", "a.gltf.import"), ["a.gltf"])
        self.assertEqual([each["kind"] for each in self.differences(".", "--baseline-ref", "HEAD")], ["import"])
        self.assertRegex(self.riglint("diff", "--against", "HEAD").stdout, r"new +error.engine-difference")

    def test_a_known_loss_stays_known_when_another_clip_shows_it_most(self):
        self.model(models.one_frame_squash())
        self.commit()
        self.riglint("a.gltf", "--select", "engine-difference", "--write-baseline", "known.json")
        self.model(models.one_frame_squash(scene=models.one_frame_squash(clip="hop")))
        self.assertEqual(self.differences()[0]["clip"], "hop")
        for flags in (("--baseline", "known.json"), ("--baseline-ref", "HEAD")):
            self.assertEqual(self.differences("a.gltf", *flags), [])
