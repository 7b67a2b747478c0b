"""Unity's prefabs, scenes and clips: what is read, what bad input costs, and what a repair writes."""
import math
import shutil
import zlib

from harness import LFS_POINTER, SAMPLES, CliTest

import fbx_writer
import make_unity
from make_unity import BLOCK, ONE, SQUASH, add_sprite, hero
from unity_writer import SETTINGS, Asset, clip, controller, curve, guid, key, ref, texture, with_meta

PREFAB = "Assets/Hero.prefab"
CONTROLLER = "Assets/Hero.controller"
LAND = "Assets/Land.anim"
CONFLICT = "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n"
# Unity's own ids for the root of any model.
MODEL_ROOT, MODEL_ROOT_TRANSFORM = 919132149155446097, -8679921383154817045


class UnityTest(CliTest):
    """A hero whose one sprite, Body, squashes about its centre in Land."""

    def setUp(self):
        super().setUp()
        self.prefab, self.root = hero("Assets")
        self.body = add_sprite(self.prefab, "Body", self.root)
        self.save(SETTINGS, texture(BLOCK, 16, 16), controller(CONTROLLER, [LAND]),
                  clip(LAND, {("Scale", "Body"): SQUASH}))

    def save(self, *groups):
        for files in (self.prefab.files(PREFAB), *groups):
            for name, content in files.items():
                self.write(name, content)

    def text(self, path):
        return (self.dir / path).read_bytes().decode()

    def pose(self, frame=None, path=PREFAB, clip_name="Land"):
        return self.sample(path, *([] if frame is None else ["--clip", clip_name, "--time", frame / 60]))

    def world(self, node, *args, **options):
        return {each["path"]: each["world"] for each in self.pose(*args, **options)["nodes"]}[node]

    def area(self, *args, **options):
        return self.pose(*args, **options)["area"]["xy"]

    def notices(self, path=PREFAB):
        [file] = self.report(path)["files"]
        self.assertIsNone(file["error"])
        return "\n".join(file["notices"])

    def error(self, path=PREFAB):
        return self.report(path, status=2)["files"][0]["error"]

    def assert_near(self, got, wanted):
        self.assertEqual([round(number, 4) + 0 for number in got], [round(number, 4) + 0 for number in wanted])


def switch(path, class_id, attribute, *values):
    """One value every four frames."""
    keys = [key(4 * index, value, math.inf) for index, value in enumerate(values)]
    return curve(keys, path, attribute=attribute, classID=class_id)


class Curves(UnityTest):
    def test_slopes_are_per_second_and_an_infinite_one_holds_its_own_axis(self):
        keys = [key(0, (0, 0, 0), (4, math.inf, 0)), key(30, (1, 1, 0))]
        self.save(clip(LAND, {("Position", "Body"): keys}, 30))
        # Midway, a Hermite span is at the mean of its ends, plus an eighth of its length times the slopes' difference.
        self.assert_near(self.world("/Hero/Body", 15)[9:], [0.5 + 0.5 * 4 / 8, 0, 0])
        self.assert_near(self.world("/Hero/Body", 30)[9:], [1, 1, 0])

    def test_a_weight_counts_only_where_the_mode_names_it(self):
        # With weights of 1 and 1/3, the Bezier's middle is at 3/4 of the time, and at half of the way.
        for mode, frame in ((2, 45), (1, 30)):
            keys = [key(0, (0, 0, 0), weightedMode=mode, outWeight=ONE), key(60, (2, 0, 0))]
            self.save(clip(LAND, {("Position", "Body"): keys}, 60))
            self.assertAlmostEqual(self.world("/Hero/Body", frame)[9], 1, 4)

    def test_one_object_may_turn_by_angles_in_one_clip_and_by_quaternions_in_another(self):
        turn = "Assets/Turn.anim"
        self.save(clip(LAND, {("Euler", "Body"): [key(0, (0, 0, 0)), key(16, (0, 0, 540))]}),
                  clip(turn, {("Rotation", "Body"): [key(0, (0, 0, 0, 1)), key(16, (0, 0, 1, 0))]}),
                  controller(CONTROLLER, [LAND, turn]))
        self.assert_near(self.world("/Hero/Body", 8)[:3], [0, -1, 0])
        self.assert_near(self.world("/Hero/Body", 8, clip_name="Turn")[:3], [0, 1, 0])

    def test_switches_and_fades_hide_a_sprite(self):
        for class_id, attribute in ((1, "m_IsActive"), (212, "m_Enabled"), (212, "m_Color.a")):
            self.save(clip(LAND, {}, m_FloatCurves=[switch("Body", class_id, attribute, 1, 0, 1)]))
            self.assert_near([self.area(frame) for frame in (3, 4, 8)], [1, 0, 1])

    def test_a_keyed_flip_mirrors_about_the_pivot(self):
        add_sprite(self.prefab, "Twin", self.root)
        self.save(texture(BLOCK, 16, 16, alignment=6),
                  clip(LAND, {}, m_FloatCurves=[switch("Body", 212, "m_FlipX", 0, 1)]))
        self.assert_near([self.area(0), self.area(4)], [1, 2])

    def test_the_size_counts_only_for_a_sliced_sprite(self):
        for mode, areas in ((0, [1, 1]), (1, [6, 15])):
            node = self.prefab.node(f"Bar{mode}", self.root)
            self.prefab.attach(node, "SpriteRenderer", m_Sprite=ref(21300000, BLOCK), m_DrawMode=mode, m_Size=(2, 3))
            self.save(clip(LAND, {}, m_FloatCurves=[switch(f"Bar{mode}", 212, "m_Size.x", 2, 5)]))
            self.assert_near([self.area(), self.area(4)], areas)

    def test_sprites_of_a_sheet_are_swapped(self):
        sheet = "Assets/sheet.png"
        sprites = [{"name": name, "rect": {"x": 0, "y": 0, "width": width, "height": 16}, "internalID": number}
                   for name, width, number in (("a", 32, 5), ("b", 48, 0))]
        swaps = [{"time": 0, "value": ref(5, sheet)}, {"time": 0.06666667, "value": ref(21300002, sheet)},
                 {"time": 0.1, "value": ref()}]
        self.save(texture(sheet, 48, 16, spriteMode=2, spriteSheet={"sprites": sprites},
                          fileIDToRecycleName={"21300002": "b"}),
                  clip(LAND, {}, m_PPtrCurves=[{"curve": swaps, "attribute": "m_Sprite", "path": "Body",
                                                "classID": 212}]))
        self.assert_near([self.area(frame) for frame in (None, 3, 4, 6)], [1, 2, 3, 0])


class Controllers(UnityTest):
    def clips(self):
        return [each["name"] for each in self.report(PREFAB)["files"][0]["clips"]]

    def test_blend_trees_and_overrides_are_followed(self):
        trees = Asset()
        trees.add("BlendTree", m_Childs=[{"m_Motion": ref(7400000, LAND)}, {"m_Motion": ref(2)}])
        trees.add("BlendTree", m_Childs=[{"m_Motion": ref(7400000, "Assets/Run.anim")}, {"m_Motion": ref(1)}])
        override = Asset()
        override.add("AnimatorOverrideController", m_Controller=ref(9100000, CONTROLLER), m_Clips=[
            {"m_OriginalClip": ref(7400000, LAND), "m_OverrideClip": ref()},
            {"m_OriginalClip": ref(7400000, "Assets/Run.anim"), "m_OverrideClip": ref(7400000, "Assets/Hop.anim")}])
        self.save(trees.files("Assets/trees.asset"), controller(CONTROLLER, [ref(1, "Assets/trees.asset")]),
                  override.files("Assets/Hop.overrideController"),
                  clip("Assets/Run.anim", {}), clip("Assets/Hop.anim", {}))
        self.assertEqual(self.clips(), ["Land", "Run"])
        self.write(PREFAB, self.text(PREFAB).replace(ref(9100000, CONTROLLER), ref(1, "Assets/Hop.overrideController")))
        self.assertEqual(self.clips(), ["Land", "Hop"])
        self.assertRegex(self.riglint(".").stdout, r"1 \.anim file not checked \(Assets/Run\.anim\)")

    def test_a_legacy_animation_plays_its_list(self):
        self.prefab.attach(self.body, "Animation", m_Animation=ref(), m_Animations=[ref(7400000, "Assets/Old.anim")])
        self.save(clip("Assets/Old.anim", {("Scale", ""): SQUASH}, m_Legacy=1))
        self.assertAlmostEqual(self.world("/Hero/Body", 4, clip_name="Old")[0], 1.3, 4)

    def test_loop_time_declares_no_loop_where_the_state_leaves_by_itself(self):
        grows = clip(LAND, {("Scale", "Body"): [key(0, ONE), key(8, (1.1, 1, 1)), key(16, (1.2, 1, 1))]}, loops=1)
        for exits in (False, True):
            self.save(grows, controller(CONTROLLER, [LAND], exits=exits))
            self.assertEqual(any(each["severity"] == "error" for each in self.findings(PREFAB)), not exits)

    def test_a_stored_scale_that_the_default_state_never_shows_is_not_the_rest_scale(self):
        idle = "Assets/Idle.anim"
        self.prefab, root = hero("Assets", gravity=0)
        add_sprite(self.prefab, "Body", root, scale=(0.5, 0.5, 1))
        keyed = {("Scale", "Body"): [key(0, ONE), key(16, ONE)]}
        for idle_curves, kinds in ((keyed, []), ({}, ["held"])):
            self.save(clip(LAND, keyed), clip(idle, idle_curves), controller(CONTROLLER, [idle, LAND]))
            self.assertEqual([each["kind"] for each in self.findings(PREFAB, notes=True)], kinds)

    def test_nothing_stands_in_a_project_with_no_gravity(self):
        self.assertEqual(len(self.findings(PREFAB)), 1)
        self.write("ProjectSettings/Physics2DSettings.asset",
                   "%YAML 1.1\n--- !u!19 &1\nPhysics2DSettings:\n  m_Gravity: {x: 0, y: 0}\n")
        self.assertEqual(self.findings(PREFAB), [])


class Verdicts(UnityTest):
    def lifts(self):
        return [round(each["value"], 3) for each in self.findings(PREFAB) if each["check"] == "anchor-displacement"]

    def scale(self, *keys, frames=16, **fields):
        self.save(clip(LAND, {("Scale", "Body"): [key(*each) for each in keys]}, frames, **fields))

    def drifts(self):
        return [(each["kind"], each["severity"]) for each in self.findings(PREFAB, notes=True)
                if each["check"] == "area-drift"]

    def test_a_body_that_blinks_or_is_hidden_later_still_has_feet(self):
        for shown in ((1, 1, 1, 0, 1), (1, 1, 1, 1, 0)):
            self.save(clip(LAND, {("Scale", "Body"): SQUASH}, m_FloatCurves=[switch("Body", 212, "m_Enabled", *shown)]))
            self.assertEqual(self.lifts(), [0.15])

    def test_a_puff_or_an_unfolding_has_no_feet_but_a_pancake_has(self):
        self.scale((0, ONE), (16, (2, 2, 1)), m_FloatCurves=[switch("Body", 212, "m_Color.a", 1, 1, 1, 1, 0)])
        self.assertEqual(self.lifts(), [])
        self.scale((0, (1, 0.02, 1)), (8, (0.9, 1.2, 1)), (16, ONE))
        self.assertEqual(self.lifts(), [])
        self.scale((0, ONE), (4, (1.6, 0.08, 1)), (16, ONE))
        self.assertEqual(self.lifts(), [0.46])

    def test_the_floor_is_where_keys_place_the_body(self):
        for level in (-7, 7):
            self.save(clip(LAND, {("Scale", "Body"): SQUASH, ("Position", ""): [key(0, (0, level, 0))]}))
            self.assertEqual(self.lifts(), [0.15])
        # These keys hold a crouch on the stored floor.
        self.save(clip(LAND, {("Scale", ""): [key(0, (1.3, 0.7, 1))], ("Position", ""): [key(0, (0, -0.15, 0))]}))
        self.assertEqual(self.lifts(), [])

    def test_a_walker_whose_height_is_frozen_stands(self):
        self.write(PREFAB, self.text(PREFAB).replace("  m_BodyType: 0\n", "  m_BodyType: 0\n  m_Constraints: 6\n"))
        self.assertEqual(self.lifts(), [0.15])

    def test_air_must_be_a_word_of_the_name(self):
        for name, lifts in (("FairyWalk", [0.15]), ("InAir", []), ("midair", [])):
            self.save(clip(LAND, {("Scale", "Body"): SQUASH}, m_Name=name))
            self.assertEqual(self.lifts(), lifts)

    def test_a_foot_that_lifts_the_figure_by_a_twentieth_is_seen(self):
        self.prefab, root = hero("Assets")
        add_sprite(self.prefab, "Top", root, position=(0, 0.1, 0), scale=(1, 0.8, 1))
        add_sprite(self.prefab, "Body", root, position=(0, -0.4, 0), scale=(0.2, 0.2, 1))
        self.scale((0, (0.2, 0.2, 1)), (4, (0.2, 0.104, 1)), (16, (0.2, 0.2, 1)))
        self.assertEqual(self.lifts(), [0.048])

    def test_one_move_to_another_size_is_meant_and_fix_keeps_it(self):
        self.prefab, root = hero("Assets", gravity=0)
        add_sprite(self.prefab, "Body", root)
        self.scale((0, ONE), (4, (1.3, 0.7, 1)), (16, (1.1, 1.1, 1)))
        self.assertEqual(self.drifts(), [("drift", "warning")])
        self.scale((0, ONE), (12, (2.2, 2.2, 1)), (16, (2, 2, 1)))
        self.assertEqual(self.drifts(), [("drift", "note")])
        before = self.text(LAND)
        self.riglint("fix", PREFAB, "--in-place", "--all")
        self.assertEqual(self.text(LAND), before)

    def test_a_brief_overshoot_is_lost_beside_a_fast_move(self):
        # Over two frames, these slopes swell the scale by 4.8 / 30 / 4 = 4%.
        swing = [(4, ONE, (4.8, 4.8, 0)), (6, ONE, (-4.8, -4.8, 0))]
        self.scale(*swing, frames=6)
        self.assertEqual(self.drifts(), [("overshoot", "warning")])
        self.scale(*swing, (8, (0.6, 0.6, 1)), (16, ONE))
        self.assertEqual(self.drifts(), [("overshoot", "note")])


class Instances(UnityTest):
    def test_the_outermost_modification_wins_at_any_depth(self):
        variant, scene = Asset(), Asset()
        variant.node("Unused", kind="RectTransform")
        inner = variant.instance(PREFAB, changes=[(self.root, "m_Name", "007"), (999, "m_Name", "stale"),
                                                  (self.body + 1, "m_LocalPosition.x", 1),
                                                  (self.body + 1, "m_LocalPosition.y", 2)])
        scene.instance("Assets/Variant.prefab", changes=[(inner ^ (self.body + 1), "m_LocalPosition.y", 5)])
        self.save(variant.files("Assets/Variant.prefab"), scene.files("Assets/Level.unity"))
        self.assert_near(self.world("/007/Body", path="Assets/Level.unity")[9:], [1, 5, 0])

    def test_a_variant_adds_and_removes(self):
        for removed, paths in (({"m_RemovedComponents": [ref(self.body + 2, PREFAB)]}, ["/Hero/Body", "/Hero/Hat"]),
                               ({"m_RemovedGameObjects": [ref(self.body, PREFAB)]}, ["/Hero/Hat"])):
            variant = Asset()
            root = variant.stripped_node(variant.instance(PREFAB, **removed), PREFAB, self.root)
            add_sprite(variant, "Hat", root, scale=(0.5, 0.5, 1))
            self.save(variant.files("Assets/Variant.prefab"))
            pose = self.pose(path="Assets/Variant.prefab")
            self.assertCountEqual([node["path"] for node in pose["nodes"]], ["/Hero", *paths])
            self.assertAlmostEqual(pose["area"]["xy"], 0.25, 4)

    def test_a_scene_keeps_only_its_figures_and_what_they_hang_from(self):
        scene = Asset()
        world = add_sprite(scene, "World", 0, scale=(9, 9, 1))
        add_sprite(scene, "Ground", world)
        scene.instance("Assets/rock.fbx", world)
        scene.instance(PREFAB, world, [(self.root + 1, "m_LocalScale.x", 2)])
        self.save(scene.files("Assets/Level.unity"), with_meta("Assets/rock.fbx", LFS_POINTER))
        pose = self.pose(path="Assets/Level.unity")
        self.assertCountEqual([node["path"] for node in pose["nodes"]], ["/World", "/World/Hero", "/World/Hero/Body"])
        self.assertAlmostEqual(pose["area"]["xy"], 2 * 81, 2)
        self.assertNotIn("rock.fbx", self.notices("Assets/Level.unity"))

    def test_a_copy_never_takes_the_id_of_another_object(self):
        scene = Asset()
        world = scene.node("World")
        for _ in range(8):  # by the formula, some of these would have a Transform with World's id
            scene.instance(PREFAB, world)
        self.save(scene.files("Assets/Level.unity"))
        self.assertEqual(len(self.pose(path="Assets/Level.unity")["nodes"]), 1 + 8 * 2)

    def test_a_finding_points_at_the_curve(self):
        [finding] = self.findings(PREFAB)
        lines = self.text(LAND).splitlines()
        self.assertEqual((finding["edit_at"]["file"], finding["edit_at"]["line"]),
                         (LAND, lines.index("  m_ScaleCurves:") + 2))


class Models(UnityTest):
    """A skinned strip of 2 by 1 centimetres, on Arm and Hand. In Reach, Arm doubles in length."""

    def place_model(self, motion, **importer):
        model = "Assets/arm.fbx"
        self.prefab = Asset()
        root = self.prefab.node("Hero")
        self.prefab.instance(model, root, [(MODEL_ROOT, "m_Name", "Model"),
                                           (MODEL_ROOT_TRANSFORM, "m_LocalPosition.y", 3),
                                           (9500000, "m_Controller", ref(9100000, CONTROLLER))])
        names = {"9500000": "//RootNode", "7400000": "Reach", "7400002": "Back"}
        self.save(controller(CONTROLLER, [motion if motion == LAND else ref(motion, model)]),
                  with_meta(model, fbx_writer.arm().binary(), ModelImporter={
                      "fileIDToRecycleName": names, "meshes": {"globalScale": 100, "useFileScale": 1}, **importer}))

    def test_a_model_is_mirrored_and_skinned(self):
        self.save(clip(LAND, {("Position", "Arm/Hand"): [key(0, (-4, 0, 0))]}))
        self.place_model(LAND)
        self.assert_near(self.world("/Hero/Model/Arm/Hand")[9:], [-1, 3, 0])
        self.assert_near([self.area(), self.area(0)], [2, 5])

    def test_a_blend_shape_is_keyed_in_percent(self):
        self.save(clip(LAND, {}, m_FloatCurves=[switch("Strip", 137, "blendShape.Bulge", 0, 50)]))
        self.place_model(LAND)
        self.assert_near([self.area(0), self.area(4)], [2, 3])

    def test_a_state_plays_a_take_or_a_range_of_one(self):
        self.place_model(7400000)
        self.assert_near(self.world("/Hero/Model/Arm/Hand", 60, clip_name="Reach")[9:], [-2, 3, 0])
        self.place_model(7400002, animations={"clipAnimations": [
            {"name": "Back", "takeName": "Reach", "firstFrame": 30, "lastFrame": 60}]})
        self.assert_near(self.world("/Hero/Model/Arm/Hand", 0, clip_name="Back")[9:], [-2, 3, 0])

    def test_a_take_that_cannot_be_told_is_named(self):
        self.place_model(12345)
        self.assertRegex(self.notices(), "arm.fbx.*12345")


class BadInput(UnityTest):
    def test_a_binary_asset_says_to_force_text(self):
        binary = b"\0\0\x01\x9c\0\0\x10\0\0\0\0\x11" * 9
        self.write(LAND, binary)
        self.assertRegex(self.notices(), "Land.anim.*Force Text")
        self.write(PREFAB, binary)
        self.assertIn("Force Text", self.error()["message"])

    def test_what_is_missing_is_named_and_the_rest_is_linted(self):
        for name, path in (("Hat", "Assets/gone.png"), ("Cape", "Assets/cape.png")):
            self.prefab.attach(self.prefab.node(name, self.root), "SpriteRenderer", m_Sprite=ref(21300000, path))
        self.prefab.instance("Assets/Gone.prefab", self.root)
        self.prefab.instance(PREFAB, self.root)
        self.save(texture("Assets/cape.png", 1, 1), {"Assets/cape.png": LFS_POINTER},
                  clip(LAND, {("Scale", "Body"): SQUASH, ("Scale", "Tail/Tip"): SQUASH}))
        notices = self.notices()
        for words in (guid("Assets/gone.png"), guid("Assets/Gone.prefab"), "cape.png.*LFS", "Tail/Tip",
                      "Hero.prefab → Assets/Hero.prefab"):
            self.assertRegex(notices, words)
        self.assertEqual([each["check"] for each in self.findings(PREFAB)], ["anchor-displacement"])

    def test_conflict_markers_are_an_error_in_any_file(self):
        for path in (PREFAB, CONTROLLER, LAND, f"{BLOCK}.meta"):
            whole = self.text(path)
            self.write(path, whole + CONFLICT)
            self.assertRegex(self.error()["message"],
                             f"{'' if path == PREFAB else path.removesuffix('.meta')}.*line {whole.count(chr(10)) + 1}")
            self.write(path, whole)

    def test_lines_that_end_in_cr_alone_are_named(self):
        self.write(LAND, self.text(LAND).replace("\n", "\r"))
        self.write(f"{LAND}.meta", self.text(f"{LAND}.meta").replace("\n", "\r"))
        self.assertRegex(self.notices(), "Land.anim.*line 1: .*CR alone")
        self.write(PREFAB, self.text(PREFAB).replace("\n", "\r"))
        for path in (PREFAB, "."):
            self.assertRegex(self.error(path)["message"], "line 1: .*CR alone")

    def test_a_prefab_that_ends_before_its_first_object_is_an_error(self):
        self.write(PREFAB, self.text(PREFAB).partition("---")[0])
        self.assertIn("cut short", self.error()["message"])

    def test_an_instance_that_colliding_ids_make_its_own_child_is_opened_once(self):
        # An instance knows an object by their two ids, joined by XOR. Both 8 ^ 2 and 9 ^ 3 are 10.
        part = Asset()
        part.add("GameObject", m_Name="Part")
        part.add("Transform", m_GameObject=ref(1), m_Father=ref())
        part.add("Transform", m_GameObject=ref(1), m_Father=ref(2))
        part.add("Animation", m_GameObject=ref(1), m_Animation=ref(7400000, LAND))
        self.prefab = Asset()
        for number, parent in ((8, 0), (9, 10)):
            self.prefab.add("PrefabInstance", number, m_SourcePrefab=ref(100100000, "Assets/Part.prefab"),
                            m_Modification={"m_TransformParent": ref(parent)})
        self.save(part.files("Assets/Part.prefab"))
        self.assertEqual(len(self.pose()["nodes"]), 4)

    def test_a_number_that_is_none_names_its_line(self):
        self.write(PREFAB, self.text(PREFAB).replace("m_LocalScale: {x: 1", "m_LocalScale: {x: NaN", 1))
        line = self.text(PREFAB).partition("NaN")[0].count("\n") + 1
        self.assertRegex(self.error()["message"], f"line {line}: m_LocalScale.x")

    def test_caches_are_not_searched_for_guids(self):
        for folder, is_found in (("Library", False), ("Temp", False), ("Assets/Library", True), ("Packages/a", True)):
            shutil.move(self.dir / "Assets/Sprites", self.write(f"{folder}/x", "").parent)
            self.assertEqual(guid(BLOCK) not in self.notices(), is_found)
            shutil.move(self.dir / folder / "Sprites", self.dir / "Assets")

    def test_prefabs_that_multiply_are_refused(self):
        inner = PREFAB
        for level in range(12):
            outer = Asset()
            root = outer.node("Crowd")
            for _ in range(10):
                outer.instance(inner, root)
            inner = f"Assets/Crowd{level}.prefab"
            self.save(outer.files(inner))
        self.assertEqual(self.error(inner)["code"], "too-large")

    def test_parents_in_a_cycle_are_named(self):
        first = self.prefab.node("First")
        self.prefab.node("Second", first)
        self.save()
        before, _, after = self.text(PREFAB).rpartition(f"m_Father: {ref()}")
        self.write(PREFAB, f"{before}m_Father: {ref(first + 3)}{after}")
        self.assertIn("its parents lead to no root", self.notices())


class Repairs(UnityTest):
    def fix(self, path=PREFAB):
        self.riglint("fix", path, "--in-place", "--all")

    def assert_only_added(self, before, after):
        lines = iter(after.splitlines(keepends=True))
        self.assertEqual([line for line in before.splitlines(keepends=True) if "[]" not in line and line not in lines],
                         [])

    def test_position_keys_take_the_times_slopes_and_weights_of_the_scale(self):
        def keys(values, slope):
            return [key(0, values[0]), key(4, values[1], slope, weightedMode=2, outWeight=(0.5, 0.5, 0.5)),
                    key(16, values[0])]

        scale = {("Scale", "Body"): keys((ONE, (1.3, 0.7, 1)), (-1, 0.5, 0))}
        self.save(clip(LAND, scale))
        self.fix()
        wanted = clip(LAND, {**scale, ("Position", "Body"): keys(((0, 0, 0), (0, -0.15, 0)), (0, 0.25, 0))})[LAND]
        self.assertEqual(self.text(LAND), wanted)

    def test_line_ends_odd_names_and_steps_are_kept(self):
        self.prefab, root = hero("Assets")
        add_sprite(self.prefab, "'Arm: 肘'", root)
        steps = (math.inf,) * 3
        self.save(clip(LAND, {("Scale", "'Arm: 肘'"): [{**each, "inSlope": steps, "outSlope": steps}
                                                      for each in SQUASH]}))
        before = self.text(LAND).replace("\n", "\r\n")
        self.write(LAND, before)
        self.fix()
        after = self.text(LAND)
        self.assert_only_added(before, after)
        self.assertEqual(after.count("\n"), after.count("\r\n"))
        self.assertIn(f"path: {zlib.crc32('Arm: 肘'.encode())}\r\n      attribute: 1", after)
        self.assert_near([self.world("/Hero/Arm: 肘", frame)[10] for frame in (3, 4, 15)], [0, -0.15, -0.15])

    def test_an_empty_copy_for_the_editor_stays_empty(self):
        self.save(clip(LAND, {("Scale", "Body"): SQUASH}, m_EditorCurves=[]))
        self.fix()
        self.assertIn("m_EditorCurves: []", self.text(LAND))
        self.assertEqual(self.findings(PREFAB), [])

    def test_damage_that_only_a_repair_meets_is_named_with_its_file(self):
        damaged = self.text(LAND).replace("m_Events: []", "m_Events: [")
        self.write(LAND, damaged)
        result = self.riglint("fix", PREFAB, "--in-place", "--all", status=0)
        self.assertRegex(result.stdout, r"Land.anim:\s+line\s+\d+:\s+not\s+valid\s+YAML")
        self.assertEqual(self.text(LAND), damaged)

    def test_keys_that_half_answer_the_scale_are_changed_in_place(self):
        def land(dip):
            moves = [key(0, (0, 0, 0)), key(4, (0, dip, 0)), key(16, (0, 0, 0))]
            return clip(LAND, {("Scale", "Body"): SQUASH, ("Position", "Body"): moves})

        self.save(land(-0.07))
        self.fix()
        self.assertEqual(self.text(LAND), land(-0.15)[LAND])


class Samples(CliTest):
    # Each fault's check and kind, and whether `fix` makes its repair.
    FAULTS = {"floats": ("anchor-displacement", "inferred", True),
              "on_collider": ("anchor-displacement", "inferred", False), "skewed_arm": ("shear", "inherited", False),
              "scaled_twice": ("area-drift", "double-scale", True), "creeps": ("area-drift", "drift", True),
              "overshoots": ("area-drift", "overshoot", True), "wrong_size": ("area-drift", "held", True),
              "left_over": ("engine-difference", "left-over", True)}

    def test_the_samples_are_what_their_script_writes(self):
        for path, content in make_unity.project().items():
            self.assertEqual((SAMPLES / "unity" / path).read_bytes(),
                             content if isinstance(content, bytes) else content.encode(), path)

    def test_each_fault_gives_its_one_finding_and_each_repair_none(self):
        found = {file["path"].split("/")[-2]: [(each["check"], each["kind"]) for each in file["findings"]
                                               if each["severity"] != "note"]
                 for file in self.report(SAMPLES / "unity")["files"]}
        self.assertEqual(found, {**{name: [fault[:2]] for name, fault in self.FAULTS.items()},
                                 **{f"{name}_fixed": [] for name in self.FAULTS}})

    def test_fix_writes_the_clips_of_each_repair_and_nothing_else(self):
        def contents(folder):
            return {file.name: file.read_text() for file in folder.iterdir()}

        shutil.copytree(SAMPLES / "unity", self.dir, dirs_exist_ok=True)
        self.riglint("fix", ".", "--in-place", "--all")
        for name, (_, _, is_repaired) in self.FAULTS.items():
            with self.subTest(name):
                wanted = contents(SAMPLES / "unity/Assets" / name)
                if is_repaired:
                    repaired = contents(SAMPLES / "unity/Assets" / f"{name}_fixed")
                    wanted |= {file: text for file, text in repaired.items() if file.endswith(".anim")}
                self.assertEqual(contents(self.dir / "Assets" / name), wanted)
