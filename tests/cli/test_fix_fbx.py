"""`riglint fix` on FBX. The poses that a result should have come from `Character.points`."""
import math
import re

from fixing import FixTest
from harness import LFS_POINTER

from fbx_writer import Fbx, Record, arm, binary_value, text_record
from maya_rig import ONE, PICTURE, ZERO, Character, add_keys, applied

UNITY = ("--engine", "unity")


def stretching():
    """Both of its scales stop at the next joint, by segment scale compensate."""
    rig = Character()
    rig.takes["Land"]["Forearm", "Lcl Scaling"] = {0: ONE, 8: (1.5, 0.85, 0.85), 20: ONE}
    return rig


def unsquashed(inherit=1):
    rig = Character(inherit)
    del rig.takes["Land"]["Spine", "Lcl Scaling"]
    return rig


def curves_in(text):
    """The key values of each curve in a text file, by its id."""
    found = re.findall(r"AnimationCurve: (\d+),.*?KeyValueFloat: \*\d+ \{\s*a: ([^}]*)", text, re.DOTALL)
    return {int(number): [float(value) for value in values.split(",")] for number, values in found}


class FbxFixTest(FixTest):
    def repair(self, content, *flags):
        """Returns the new bytes of rig.fbx, having seen that all was repaired, and that it stays so."""
        path = self.write("rig.fbx", content)
        file = self.fix("rig.fbx", "--in-place", *flags, status=0)
        self.assertEqual({finding["status"] for finding in file["findings"] if finding["severity"] != "note"},
                         {"repaired"})
        repaired = path.read_bytes()
        self.assertEqual(self.fix("rig.fbx", "--in-place", *flags, status=0)["written"], [])
        return repaired

    def reasons(self, content, *flags):
        """Of a file that must stay as it is."""
        path = self.write("rig.fbx", content)
        file = self.fix("rig.fbx", "--in-place", *flags)
        self.assertEqual(path.read_bytes(), content)
        return [finding["reason"] for finding in file["findings"] if finding["severity"] != "note"]

    def worlds(self, *args):
        """Each node's matrix, row by row."""
        return {node["name"]: [node["world"][row::3] for row in range(3)] for node in self.sample(*args)["nodes"]}

    def assert_joints_stay(self, rig, *args, takes=("Land", "Wave"), frames=(0, 3, 8, 15)):
        for take in takes:
            for frame in frames:
                now = self.worlds(*args, "--clip", take, "--frame", frame)
                for name, world in rig.worlds(take, frame).items():
                    joint = rig.nodes[name][1].get("RotationPivot", ZERO) if name else None
                    if joint:
                        self.assertLess(math.dist(applied(world, joint), applied(now[name], joint)), 1e-3,
                                        f"{name} on frame {frame} of {take}")


class MayaRig(FbxFixTest):
    def test_unity_comes_to_draw_what_segment_scale_compensate_drew(self):
        rig = stretching()
        self.repair(rig.fbx().binary(), *UNITY)
        self.assert_joints_stay(rig, "rig.fbx", *UNITY)
        for frame in (4, 8):
            now = self.worlds("rig.fbx", *UNITY, "--clip", "Land", "--frame", frame)
            drawn = [applied(now.get(f"{name}_scale", now[name]), point)
                     for name, (corners, _) in {**rig.boxes, "Sword": rig.sword}.items() for point in corners]
            self.assertLess(max(map(math.dist, drawn, rig.points("Land", frame))), 1e-3)

    def test_an_even_scale_and_a_mirror_are_compensated_too(self):
        rig = unsquashed(inherit=2).set("Forearm", Lcl_Scaling=(1, -1, 1))
        rig.takes["Land"]["Arm", "Lcl Scaling"] = {0: ONE, 8: (1.4, 1.4, 1.4), 20: ONE}
        self.repair(rig.fbx().binary(), *UNITY)
        self.assert_joints_stay(rig, "rig.fbx", *UNITY)

    def test_a_file_saved_in_mid_squash_rests_unsquashed(self):
        rig = stretching().set("Spine", Lcl_Scaling=(0.75, 1.15, 1.15))
        self.repair(rig.fbx().binary(), *UNITY)
        self.assert_joints_stay(rig, "rig.fbx", *UNITY)
        self.assertLess(math.dist(applied(self.worlds("rig.fbx")["Chest"], ZERO),
                                  applied(rig.bind_worlds()["Chest"], ZERO)), 1e-3)

    def test_shear_goes_and_joints_stay_in_every_version_and_encoding(self):
        rig = Character(inherit=1)
        for version in (7100, 7400, 7700):
            scene = rig.fbx(version)
            for encoding, content in enumerate((scene.text(), scene.binary(), scene.binary(big_endian=True))):
                with self.subTest(version=version, encoding=encoding):
                    self.repair(content)
                    self.assert_joints_stay(rig, "rig.fbx", takes=["Land"], frames=[8])

    def test_a_joint_that_compensates_goes_on_doing_so_where_only_shear_is_repaired(self):
        rig = Character().set("Chest", InheritType=1)
        content = rig.fbx().text()
        compensating = b'"InheritType", "enum", "", "", 2'
        self.assertEqual(self.repair(content).count(compensating), content.count(compensating))
        self.assert_joints_stay(rig, "rig.fbx")

    def test_a_scale_that_is_never_keyed_is_applied_with_no_new_joint(self):
        self.repair(unsquashed(inherit=2).set("Rig", Lcl_Scaling=(1.15, 1, 1)).fbx().binary())
        worlds = self.worlds("rig.fbx")
        self.assertEqual([name for name in worlds if name.endswith("_scale")], [])
        self.assertAlmostEqual(worlds["Rig"][0][0], 1.15 ** (1 / 3))

    def test_euler_keys_do_not_flip(self):
        # The forearm rolls from 150 to 230 degrees, and the head spins twice, through gimbal lock and out.
        rig = Character(inherit=1)
        rig.takes["Land"]["Head", "Lcl Rotation"] = {0: (0, 0, 0), 20: (0, 720, 0)}
        rig.takes["Land"]["Hand", "Lcl Rotation"] = {0: (20, 90, 10), 20: (20, 90, 10)}
        curves = curves_in(self.repair(rig.fbx().text()).decode()).values()
        (roll,) = [keys for keys in curves if keys[0] == 150]
        self.assertEqual((len(roll), roll[-1]), (21, 230))
        self.assertIn(720, [keys[-1] for keys in curves if len(keys) == 21])
        self.assertLessEqual(max(abs(a - b) for keys in curves if len(keys) == 21 for a, b in zip(keys, keys[1:])), 90)
        self.assert_joints_stay(rig, "rig.fbx")

    def test_a_frozen_mesh_with_a_child_moves_to_a_leaf_with_its_material(self):
        rig = Character(inherit=1)
        rig.nodes["Tassel"] = ("Sword", {"Lcl_Translation": rig.grip})
        self.repair(rig.fbx().text())
        self.assert_joints_stay(rig, "rig.fbx")
        text = (self.dir / "rig.fbx").read_text(encoding="utf-8")
        leaf, paint = (re.search(rf'(\d+), "\w+::{name}"', text)[1] for name in ("Sword_scale", "SwordPaint"))
        self.assertEqual(re.findall(rf'C: "OO", ?{paint}, ?(\d+)', text), [leaf])
        self.assertIn('"Model::Sword", "Null"', text)


class WhatIsKept(FbxFixTest):
    def test_a_sound_file_comes_out_as_it_went_in(self):
        for content in (unsquashed().fbx().binary(), unsquashed().fbx().text()):
            self.write("rig.fbx", content)
            self.fix("rig.fbx", "-o", "out.fbx", "--all", status=0)
            self.assertEqual(self.contents()["out.fbx"], content)

    def test_records_that_need_no_edit_keep_their_bytes(self):
        scene = Character(inherit=1).fbx()
        wave = scene.objects.index(scene.layers["Wave"][0])
        kept = [record for i, record in enumerate(scene.objects)
                if i >= wave or record.name in ("Model", "Geometry", "Material", "Video", "Deformer")]
        text, binary = self.repair(scene.text()), self.repair(scene.binary())

        def values_in(record):
            yield b"".join(binary_value(value, "<") for value in record.values)
            for child in record.children:
                yield from values_in(child)

        for record in kept:
            self.assertIn(text_record(record, "\t").encode(), text)
            self.assertTrue(all(values in binary for values in values_in(record)), record.values)
        self.assertIn(PICTURE, binary)
        self.assertEqual((len(binary) % 16, binary[-140:]), (len(scene.binary()) % 16, scene.binary()[-140:]))

    def test_text_keeps_its_line_endings_and_its_encoding(self):
        text = Character(inherit=1).fbx().text().decode().replace("\n", "\r\n")
        repaired = self.repair(text.encode("cp1252"))
        self.assertEqual(repaired.count(b"\n"), repaired.count(b"\r\n"))
        self.assertIn("Spine, by Zoë".encode("cp1252"), repaired)

    def test_a_curve_that_two_joints_share_stays_for_the_other(self):
        rig = Character(inherit=1)
        scene = rig.fbx()
        turn = next(link.values[1] for link in scene.links
                    if link.values[2:] == [scene.models["Chest"].values[0], "Lcl Rotation"])
        shared = scene.add("AnimationCurveNode", "Lcl Rotation", "", scene.layers["Wave"][1])
        scene.link(shared, scene.models["Head"], "Lcl Rotation")
        scene.links += [Record("C", ["OP", link.values[1], shared.values[0], link.values[3]])
                        for link in scene.links if link.values[0] == "OP" and link.values[2] == turn]
        wave = ("rig.fbx", "--clip", "Wave", "--frame", 8)
        self.write("rig.fbx", scene.binary())
        before = self.worlds(*wave)["Head"]
        self.repair(scene.binary())
        self.assertEqual(self.worlds(*wave)["Head"], before)

    def test_a_layer_that_the_repair_does_not_need_is_kept(self):
        scene = Character(inherit=1).fbx()
        layer = scene.add("AnimationLayer", "Kick", "", scene.layers["Land"][0])
        add_keys(scene, layer, scene.models["ThighL"], "Lcl Rotation", {0: ZERO, 8: (0, 30, 0), 20: ZERO})
        land = ("rig.fbx", "--clip", "Land", "--frame", 8)
        self.write("rig.fbx", scene.binary())
        before = self.worlds(*land)["ShinL"]
        self.repair(scene.binary())
        self.assertEqual(self.worlds(*land)["ShinL"], before)


class OtherRepairs(FbxFixTest):
    def box(self, transform=None):
        """A unit square on one joint at its middle."""
        scene = Fbx()
        bone = scene.node("Body", Lcl_Translation=(0, 0.5, 0))
        skin = scene.skin(scene.polygon("Box", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]))
        scene.cluster(skin, bone, dict.fromkeys(range(4), 1), at=(0, 0.5, 0))
        if transform:
            scene.objects[-1].children[-2] = scene.array("Transform", "d", transform)
        return scene, bone

    def test_a_pivot_is_put_right_under_a_layer_that_holds_the_squash(self):
        scene, bone = self.box()
        scene.take("Land")
        layer = scene.add("AnimationLayer", "Squash", "", scene.objects[-2])
        scene.key(layer, bone, "Lcl Scaling", X=[(0, 1), (0.5, 2), (1, 1)], Y=[(0, 1), (0.5, 0.5), (1, 1)])
        self.repair(scene.binary(), "--all")
        self.assertAlmostEqual(self.worlds("rig.fbx", "--clip", "Land", "--frame", 15)["Body"][1][3], 0.25, places=5)

    def test_transposed_binds_are_turned_back(self):
        scene, _ = self.box([1, 0, 0, 0, 0, 1, 0, -0.5, 0, 0, 1, 0, 0, 0, 0, 1])
        self.assertIn(b"a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-0.5,0,1", self.repair(scene.text()).replace(b"-0,", b"0,"))

    def test_a_drift_keeps_its_cubic_keys_and_their_weights(self):
        scene, bone = self.box()
        keys = [(0, 1), (0.5, 1.4), (1, 1.2)]
        scene.key(scene.take("IdleLoop"), bone, "Lcl Scaling", X=keys)
        # Stored slopes of 0, and handles half as long as each segment.
        scene.objects[-1].children[2:4] = [scene.array("KeyAttrFlags", "i", [0x3000408]),
                                           scene.array("KeyAttrDataFloat", "f", [0, 0, 5000 | 5000 << 16, 0])]
        rising = ("rig.fbx", "--clip", "IdleLoop", "--frame", 4)
        self.write("rig.fbx", scene.text())
        before = self.worlds(*rising)["Body"][0][0]
        (values,) = curves_in(self.repair(scene.text()).decode()).values()
        self.assertEqual(values, [1, 1.4, 1])
        self.assertAlmostEqual(self.worlds(*rising)["Body"][0][0], before, places=6)


class Declined(FbxFixTest):
    def test_version_6100(self):
        (reason,) = self.reasons(arm(6100).binary())
        self.assertIn("export it as FBX 2011 or later", reason)
        self.assertEqual([finding["fixable"] for finding in self.findings("rig.fbx")], [False])

    def test_a_squash_that_is_keyed_on_a_layer(self):
        scene = unsquashed().fbx()
        layer = scene.add("AnimationLayer", "Squash", "", scene.layers["Land"][0])
        add_keys(scene, layer, scene.models["Spine"], "Lcl Scaling", {0: ONE, 8: (0.75, 1.15, 1.15), 20: ONE})
        (reason,) = self.reasons(scene.binary())
        self.assertIn("the scale of Spine is keyed on a layer of Land", reason)

    def test_a_layer_that_overrides_keys_that_must_change(self):
        scene = Character(inherit=1).fbx()
        layer = scene.add("AnimationLayer", "Aim", "", scene.layers["Land"][0], BlendMode=1)
        add_keys(scene, layer, scene.models["Arm"], "Lcl Rotation", {0: ZERO, 20: (0, 20, 0)})
        (reason,) = self.reasons(scene.binary())
        self.assertIn("the layer Aim of Land overrides the keys of Arm", reason)


class Families(FbxFixTest):
    NAMES = ["Hero.fbx", "Hero@land.fbx", "Hero@wave.fbx"]

    def family(self, rig, with_skins=False):
        for name, takes in zip(self.NAMES, ([], ["Land"], ["Wave"])):
            self.write(name, rig.fbx(mesh=with_skins or not takes, takes=takes).binary())
        return self.contents()

    def assert_repaired_together(self, rig, *flags):
        self.assertEqual(self.findings(".", *flags), [])
        skeletons = [set(self.worlds(name)) - {"Body"} for name in self.NAMES]
        self.assertIn("Spine_scale", skeletons[0])
        self.assertEqual(skeletons[1:], [skeletons[0]] * 2)
        self.assert_joints_stay(rig, "Hero@land.fbx", *flags, takes=["Land"], frames=[8])
        self.assertEqual([file["written"] for file in self.fix_all(".", "--in-place", *flags)], [[]] * 3)

    def test_naming_the_folder_the_mesh_or_the_clip_file_repairs_all_three_alike(self):
        rig, results = Character(inherit=1), []
        for named, reported in ((".", self.NAMES), ("Hero.fbx", self.NAMES), ("Hero@land.fbx", ["Hero@land.fbx"])):
            self.family(rig)
            self.assertEqual([finding["fixable"] for finding in self.findings("Hero@land.fbx")], [True])
            files = self.fix_all(named, "--in-place", status=0)
            self.assertEqual([file["path"] for file in files], reported)
            self.assertEqual([file["path"] for file in files if file["repairs"]], ["Hero@land.fbx"])
            self.assertEqual(sorted(path for file in files for path in file["written"]), self.NAMES)
            results.append(self.contents())
        self.assertEqual(results[1:], [results[0]] * 2)
        self.assert_repaired_together(rig)

    def test_segment_scale_compensate_goes_from_all_three(self):
        for with_skins in (False, True):
            self.family(stretching(), with_skins)
            self.fix_all(".", "--in-place", *UNITY, status=0)
            self.assert_repaired_together(stretching(), *UNITY)

    def test_a_clip_file_whose_joint_is_oriented_otherwise_is_declined(self):
        self.family(Character(inherit=1))
        other = Character(inherit=1)
        for name, (parent, own) in other.nodes.items():
            if parent == "Spine":
                x, y, z = own.get("PreRotation", (0, 0, 0))
                other.nodes[name] = parent, {**own, "PreRotation": (x + 1, y, z), "RotationActive": 1}
        self.write("Hero@land.fbx", other.fbx(mesh=False, takes=["Land"]).binary())
        before = self.contents()
        self.assertIn("another joint orientation", self.riglint("fix", ".", "--in-place", status=1).stdout)
        self.assertEqual(self.contents(), before)

    def test_a_mesh_that_is_written_elsewhere_says_what_it_leaves(self):
        self.family(Character(inherit=1))
        self.assertIn("its 2 clip files", self.riglint("fix", "Hero.fbx", "-o", "out.fbx", status=0).stdout)

    def test_a_clip_file_that_was_not_named_keeps_its_own_faults(self):
        before = self.family(Character(inherit=1))
        self.assertEqual(self.fix("Hero@wave.fbx", "--in-place", status=0)["findings"], [])
        self.assertEqual(self.contents(), before)

    def test_one_file_that_cannot_follow_keeps_all_as_they_are(self):
        old = Fbx(6100)
        hips = old.node("Hips", old.node("Rig"))
        parents = {"Hips": hips}
        for name, (parent, own) in Character().nodes.items():
            if parent in parents:
                parents[name] = old.node(name, parents[parent], Lcl_Translation=own["Lcl_Translation"])
        old.key(old.take("Sway"), hips, "Lcl Rotation", Z=[(0, 0), (1, 5)])
        for content, words in ((old.binary(), "FBX 6100"), (LFS_POINTER, "LFS")):
            self.write("Hero@sway.fbx", content)
            before = self.family(Character(inherit=1))
            (finding,) = self.fix("Hero@land.fbx", "--in-place", status=1)["findings"]
            self.assertRegex(finding["reason"], f"Hero@sway.fbx.*{words}")
            self.assertEqual(self.contents(), before)

    def test_a_dry_run_and_a_copy_change_none(self):
        before = self.family(Character(inherit=1))
        self.assertEqual(len(self.fix("Hero@land.fbx", "--dry-run", status=0)["repairs"]), 1)
        self.assertIn('"recording"', self.riglint("fix", ".", "--dry-run", "--format", "html", status=0).stdout)
        (finding,) = self.fix("Hero@land.fbx", "-o", "land.fbx", status=1)["findings"]
        self.assertIn("--in-place repairs the two together", finding["reason"])
        self.assertEqual(self.contents(), {**before, "land.fbx": before["Hero@land.fbx"]})

    def test_a_waived_fault_is_left(self):
        self.write("riglint.toml", '[[allow]]\nfiles = ["Hero@land.fbx"]\ncheck = "shear"\nreason = "meant"\n')
        before = self.family(Character(inherit=1))
        self.fix_all(".", "--in-place", status=0)
        self.assertEqual(self.contents(), before)
