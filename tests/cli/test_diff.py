"""`riglint diff` on two files: exit statuses, findings, reports and bad input."""
import base64
import math
import struct

from harness import ROOT, SAMPLES, SHARED, CliTest, needs_shared, read_json
from rigs import floating_ball, node, pulse, raised_arm, rig, skew_at_45

HERO = SAMPLES / "glb" / "hero.glb"


class DiffTest(CliTest):
    def diff(self, old, new, *flags, status=None):
        """The one file of the JSON report. A rig may be a path, or its content."""
        paths = [self.write(name, each) if isinstance(each, dict) else each
                 for name, each in (("old.json", old), ("new.json", new))]
        [file] = self.json_of("diff", *paths, *flags, schema="diff", status=status)["files"]
        return file


class Comparing(DiffTest):
    def test_a_change_is_measured_over_the_old_height(self):
        # The turned arm is the tallest and widest part: sqrt(2) either way. Its corner is at x = sqrt(2) / 2.
        [clip] = self.diff(raised_arm(2), raised_arm(3), status=1)["clips"]
        self.assertEqual((clip["status"], clip["worst_frame"], clip["node"]), ("changed", 5, "arm"))
        self.assertAlmostEqual(clip["displacement"], math.sqrt(2) / 2 / math.sqrt(2), places=5)
        self.diff(raised_arm(2), raised_arm(3), "--tolerance", "0.51", status=0)

    def test_compressed_copies_are_the_same(self):
        copies = sorted((ROOT / "tests" / "data" / "gltf").glob("hero_*.glb"))
        self.assertTrue(copies)
        for copy in copies:
            with self.subTest(copy.name):
                file = self.diff(HERO, copy, status=0)
                self.assertEqual((file["status"], file["measured_on"]), ("same", "vertices"))

    def test_a_repair_of_a_compressed_copy_is_measured_as_of_the_original(self):
        fixed = HERO.with_name("hero_fixed.glb")
        plain, packed = (self.diff(old, fixed, status=1)["clips"][0]["displacement"]
                         for old in (HERO, ROOT / "tests" / "data" / "gltf" / "hero_meshopt.glb"))
        self.assertAlmostEqual(plain, packed, delta=0.002)

    def test_rigs_with_no_mesh_are_compared_by_joints(self):
        def bones(reach):
            return rig([node("hip"), node("head", "hip", position=[0, 2])], pulse("hip", (1, reach)))
        file = self.diff(bones(1), bones(1.5), status=1)
        # The head rises by 1, and the point a tenth of the height above it by 1.1.
        self.assertEqual(file["measured_on"], "joints")
        self.assertAlmostEqual(file["clips"][0]["displacement"], 1.1 / 2)

    def test_a_new_mesh_is_told_of(self):
        remodelled = floating_ball()
        remodelled["nodes"][0]["shape"] = {"polygon": [[-0.4, -0.5], [0.4, -0.5], [0, 0.5]]}
        self.assertEqual(self.diff(floating_ball(), remodelled, status=1)["status"], "changed")
        text = self.riglint("diff", "old.json", "new.json").stdout
        self.assertIn("move, by joints alone", text)
        self.assertIn("no vertex in common", text)

    def test_a_clip_is_chosen_by_either_name(self):
        file = self.diff(raised_arm(2, "Land"), raised_arm(2, "Rig|Land"), "--clip", "Land", status=0)
        self.assertEqual([clip["old_name"] for clip in file["clips"]], ["Land"])
        self.assertEqual(file["findings"], {"new": [], "worse": [], "mended": []})

    def test_each_skin(self):
        outfits = ROOT / "tests" / "data" / "spine" / "outfits.json"
        if "unsupported" in self.riglint(outfits, "--format", "json").stdout:
            self.skipTest("built without Spine")
        self.assertEqual(self.diff(outfits, outfits, status=0)["status"], "same")
        report = self.json_of("diff", outfits, outfits, "--skin", "all")
        skins = [file["skin"] for file in report["files"]]
        self.assertGreater(len(skins), 1)
        self.assertEqual(len(skins), len(set(skins)))

    def test_the_same_bytes_at_any_number_of_threads(self):
        for kind in ("json", "html"):
            command = "diff", HERO, HERO.with_name("hero_fixed.glb"), "--format", kind
            one, many = (self.riglint(*command, "-j", jobs).stdout for jobs in (1, 4))
            self.assertEqual(one, many)

    @needs_shared
    def test_blender_exports_one_scene_alike_in_two_formats(self):
        for glb in sorted((SHARED / "faults" / "blender").glob("*_fixed.glb")):
            with self.subTest(glb.name):
                self.assertEqual(self.diff(glb, glb.with_suffix(".fbx"), status=0)["status"], "same")


def post_and_flag(flag_x=5, mode=4, interpolation="LINEAR", keys=((0, 0), (1, 0.5), (2, 0))):
    """A glTF triangle 1 high, which slides along x by (frame, x) keys at 30 a second, and another beside it."""
    numbers = [0, 0, 0, 1, 0, 0, 0, 1, 0, *(frame / 30 for frame, _ in keys), *(n for _, x in keys for n in (x, 0, 0))]
    data = struct.pack(f"<{len(numbers)}f", *numbers)
    arrays = (0, 3, "VEC3"), (36, len(keys), "SCALAR"), (36 + 4 * len(keys), len(keys), "VEC3")
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126}
                      for offset, count, kind in arrays],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": each}]} for each in (4, mode)],
        "nodes": [{"name": "post", "mesh": 0}, {"name": "flag", "mesh": 1, "translation": [flag_x, 0, 0]}],
        "animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2, "interpolation": interpolation}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}


class WhatAPlayerSees(DiffTest):
    def results(self, old, new, *flags, status):
        paths = self.write("old.json", old), self.write("new.json", new)
        self.riglint("diff", *paths, *flags, "-v", "--report", "html=page.html", status=status)
        return self.json_of("diff", *paths, *flags, schema="diff", status=status)["files"]

    def test_keys_that_became_stepped(self):
        [clip] = self.diff(post_and_flag(), post_and_flag(interpolation="STEP"), "--fps", 30, status=1)["clips"]
        # 3 ms before a step, the smooth keys have gone all but 0.003 * 30 of the way.
        self.assertAlmostEqual(clip["displacement"], 0.5 * 0.91, places=4)
        self.assertTrue(clip["between_frames"])

    def test_a_step_that_an_exporter_spread_over_a_millisecond(self):
        spread = post_and_flag(keys=((0, 0), (0.97, 0), (1, 0.5), (1.97, 0.5), (2, 0)))
        self.diff(post_and_flag(interpolation="STEP"), spread, "--fps", 30, status=0)

    def test_lines_and_points(self):
        for mode in (0, 3):
            self.results(post_and_flag(5, mode), post_and_flag(5, mode), status=0)
            [file] = self.results(post_and_flag(5, mode), post_and_flag(5.25, mode), status=1)
            self.assertAlmostEqual(file["rest_pose"]["displacement"], 0.25)
        [file] = self.results(post_and_flag(), post_and_flag(mode=2), status=1)
        self.assertEqual(file["mesh"]["parts_with_other_faces"], ["flag"])

    def test_scenes(self):
        def staged(flag_x=5, peak=0.5, names=("day", "night")):
            scenes = [{"name": name, "nodes": nodes} for name, nodes in zip(names, ([0], [0, 1]))]
            return post_and_flag(flag_x, keys=((0, 0), (1, peak), (2, 0))) | {"scenes": scenes}

        def shown(new, status):
            return [(file["scene"], file["status"]) for file in self.results(staged(), new, status=status)]
        self.assertEqual(shown(staged(), 0), [("day", "same")])
        self.assertEqual(shown(staged(names=("", "")), 0), [("#0", "same")])
        self.assertEqual(shown(staged(flag_x=6), 1), [("day", "same"), ("night", "changed")])
        self.assertEqual(shown(staged(peak=1), 1), [("day", "changed")])
        [file] = self.results(staged(), staged(names=["day"]), status=1)
        self.assertEqual(file["variants"], {"added": [], "removed": [{"kind": "scene", "name": "night"}]})

    def test_borrowed_clips_need_not_fit_another_scene(self):
        staged = post_and_flag() | {"scenes": [{"nodes": [0]}, {"nodes": [1]}]}
        clips = self.write("clips.gltf", post_and_flag() | {"scenes": [{"nodes": [0]}]})
        self.results(staged, staged, "--clips-from", clips, status=0)

    def spine(self, widths, **animation):
        """A body and a head over it, whose width goes by the skin."""
        skins = [{"name": name, "attachments": {"head": {"head": {"width": width, "height": 2}}}}
                 for name, width in widths.items()]
        skeleton = {
            "skeleton": {"spine": "4.1.0"}, "bones": [{"name": "root"}], "animations": {"idle": animation},
            "slots": [{"name": name, "bone": "root", "attachment": name} for name in ("body", "head")],
            "skins": [{"name": "default", "attachments": {"body": {"body": {"width": 2, "height": 4}}}}, *skins]}
        if "unsupported" in self.riglint(self.write("skeleton.json", skeleton), "--format", "json").stdout:
            self.skipTest("built without Spine")
        return skeleton

    def test_skins(self):
        old, new = self.spine({"elf": 2, "orc": 2}), self.spine({"elf": 2, "orc": 4})
        usual, other = self.results(old, new, status=1)
        self.assertEqual((usual["skin"], usual["status"], other["skin"]), ("elf", "same", "orc"))
        # Each side of the head moves out by 1, on a figure 4 high.
        self.assertAlmostEqual(other["rest_pose"]["displacement"], 0.25)
        self.results(old, new, "--skin", "elf", status=0)
        [file] = self.results(self.spine({"orc": 2}), old, status=1)
        self.assertEqual((file["skin"], file["variants"]["added"]), ("orc", [{"kind": "skin", "name": "elf"}]))

    def test_keyed_draw_order(self):
        def swapped_at(time):
            keys = [{"time": time, "offsets": [{"slot": "body", "offset": 1}]}, {"time": 1}]
            return self.spine({"elf": 2}, drawOrder=keys)
        [file] = self.results(swapped_at(0.5), swapped_at(0.2), status=1)
        self.assertEqual(file["clips"][0]["frames"], [[6, 14]])
        self.assertEqual(file["clips"][0]["order_switch"], {"front": "body", "behind": "head", "frame": 6})


class Findings(DiffTest):
    def changes(self, old, new, *flags):
        findings = self.diff(old, new, *flags)["findings"]
        return {group: [finding["check"] for finding in each] for group, each in findings.items() if each}

    def test_new_worse_and_mended(self):
        self.assertEqual(self.changes(raised_arm(1), raised_arm(2)), {"new": ["shear"]})
        self.assertEqual(self.changes(raised_arm(2), raised_arm(1)), {"mended": ["shear"]})
        self.assertEqual(self.changes(raised_arm(2), raised_arm(2.02)), {})
        self.assertEqual(self.changes(raised_arm(1), raised_arm(2), "--ignore", "shear"), {})
        [worse] = self.diff(raised_arm(2), raised_arm(3))["findings"]["worse"]
        self.assertAlmostEqual(worse["old_value"], skew_at_45(2), places=3)
        self.assertAlmostEqual(worse["value"], skew_at_45(3), places=3)

    def test_a_finding_follows_a_renamed_clip_and_node(self):
        self.assertEqual(self.changes(raised_arm(2), raised_arm(2, "thud", "torso")), {})

    def test_removing_a_clip_mends_nothing(self):
        self.assertEqual(self.changes(raised_arm(), {**raised_arm(), "clips": []}), {})

    def test_waiving_mends_nothing(self):
        self.write("riglint.toml", '[[allow]]\nfiles = ["new.json"]\ncheck = "shear"\nreason = "meant"\n')
        self.assertEqual(self.changes(raised_arm(2), raised_arm(2)), {})

    def test_a_copy_outside_the_project_takes_its_configuration(self):
        self.write("art/riglint.toml", 'ignore = ["shear"]\n')
        hero = self.write("art/hero.json", raised_arm(2))
        self.assertEqual(self.changes(raised_arm(2), hero), {})
        self.assertEqual(self.changes(hero, raised_arm(2)), {})


class AsADiffTool(DiffTest):
    def test_temporary_files_stand_for_a_path(self):
        self.write("art/riglint.toml", 'ignore = ["shear"]\n')
        file = self.diff(raised_arm(1), raised_arm(2), "--as", "art/hero.json", status=1)
        self.assertEqual((file["new"], file["findings"]["new"]), ("art/hero.json", []))

    def test_an_added_and_a_deleted_file(self):
        added = self.diff("/dev/null", raised_arm(), status=1)
        self.assertEqual((added["status"], added["old"], added["clips"][0]["status"]), ("added", None, "added"))
        self.assertEqual([finding["check"] for finding in added["findings"]["new"]], ["shear"])
        removed = self.diff(raised_arm(), "/dev/null", "--report", "html=page.html", status=1)
        self.assertEqual((removed["status"], removed["new"]), ("removed", None))


class Reports(DiffTest):
    def test_text(self):
        self.diff(raised_arm(1), raised_arm(2))
        lines = self.riglint("diff", "old.json", "new.json").stdout.splitlines()
        self.assertEqual(lines[0], "old.json → new.json")
        self.assertEqual(lines[1], "  changed  move: moves 50% at arm on frame 5; frames 1-9 differ")
        self.assertIn("  new      error[shear]: the scale of body skews arm by 36.9° (move, frame 5,", lines[3])
        self.assertEqual(lines[-1], "Rigs: 1 changed. Clips: 1 changed. Findings: 1 new.")

    def test_text_fits_a_screen_unless_verbose(self):
        def many(width):
            return {**raised_arm(1), "clips": [raised_arm(width + i / 100, f"clip{i}")["clips"][0] for i in range(80)]}
        self.diff(many(1), many(2))
        self.assertLessEqual(len(self.riglint("diff", "old.json", "new.json").stdout.splitlines()), 24)
        self.assertEqual(self.riglint("diff", "old.json", "new.json", "-v").stdout.count("  changed "), 80)

    def test_github(self):
        self.diff(raised_arm(1), raised_arm(2))
        error, notice, _ = self.riglint("diff", "old.json", "new.json", "--format", "github").stdout.splitlines()
        self.assertRegex(error, r"^::error file=new\.json,line=\d+,title=riglint shear \(new\)::")
        self.assertRegex(notice, r"^::notice file=new\.json,.*%0Achanged: move: moves 50%25 at arm")

    def test_names_stay_text(self):
        name = "</script>\n::error::x\x1b[31m"
        self.diff(raised_arm(1, name), raised_arm(2, name, name))
        for kind in ("text", "github", "html", "json"):
            out = self.riglint("diff", "old.json", "new.json", "--format", kind).stdout
            self.assertNotIn("\x1b", out)
            self.assertNotIn("\n::error::x", out)
            if kind == "html":
                self.assertEqual(out.count("</script>"), 2)


class BadInput(DiffTest):
    def complaint(self, *args):
        return self.riglint("diff", *args, status=2).stderr

    def test_usage(self):
        self.assertIn("name two rigs", self.complaint(HERO))
        self.assertIn("--tolerance", self.complaint(HERO, HERO, "--tolerance", "-1"))
        self.assertIn("text, markdown, json, html and github", self.complaint(HERO, HERO, "--format", "sarif"))
        self.assertIn('did you mean "Land"?', self.complaint(HERO, HERO, "--clip", "Lamd"))
        self.assertIn('did you mean "shear"?', self.complaint(HERO, HERO, "--select", "sheer"))

    def test_a_broken_version_is_named(self):
        self.write("cut.glb", HERO.read_bytes()[:200])
        for paths in (("cut.glb", HERO), (HERO, "cut.glb")):
            self.assertRegex(self.complaint(*paths), "^riglint: cut.glb: ")
        self.assertEqual(self.diff("absent.glb", HERO, status=2)["error"]["code"], "unreadable")

    def test_nothing_in_common(self):
        file = self.diff(floating_ball(), HERO, status=2)
        self.assertEqual((file["status"], file["measured_on"], file["clips"]), ("unrelated", None, []))
        self.assertIn("nothing in common", self.complaint("old.json", HERO))

    def test_a_report_never_replaces_a_rig(self):
        self.diff(raised_arm(1), raised_arm(2))
        self.assertIn("will not write", self.complaint("old.json", "new.json", "-o", "old.json"))
        self.assertEqual(read_json(self.dir / "old.json"), raised_arm(1))
