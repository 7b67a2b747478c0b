"""A clip file that nothing links is played on the mesh that it is found to belong to."""
from harness import LFS_POINTER
from repository import RepositoryTest
from rigs import skew_at_45

from gltf_scenes import ONE, Scene

UNSEEN = 0.001


def skeleton(arm_size=None, length=1, holder=None):
    """A body with an arm at 45 degrees. It has a mesh only if the arm has a size."""
    scene = Scene().node(holder) if holder else Scene()
    scene.node("body", holder, box=arm_size and [(-0.4, 0, -0.4), (0.4, 2, 0.4)])
    scene.node("arm", "body", at=(0, length, 0), turn=45, box=arm_size and [(0, 0, 0), [arm_size] * 3])
    return scene


def mesh(arm_size=1, **options):
    return skeleton(arm_size, **options).text()


def squash(length=1):
    scene = skeleton(length=length).clip("land").pulse("body", (1.25, 0.8, 1))
    return scene.keys("arm", "translation", {0: (0, length, 0), 12: (0, length, 0)}).text()


class FoundMeshes(RepositoryTest):
    def result(self, clip_file, *args):
        (file,) = (each for each in self.report(*(args or [clip_file]))["files"] if each["path"] == clip_file)
        return file

    def played_on(self, clip_file):
        notices = [each for each in self.result(clip_file)["notices"] if each.startswith("played on ")]
        return notices[0].removeprefix("played on ").split(",")[0] if notices else None

    def test_a_mesh_in_another_scene_is_found(self):
        scene = Scene().node("lamp").node("body", box=[(-0.4, 0, -0.4), (0.4, 2, 0.4)], scene=1)
        self.write("Hero.gltf", scene.node("arm", "body", at=(0, 1, 0), turn=45, box=[(0, 0, 0), (1, 1, 1)]).text())
        self.write("Hero@land.gltf", squash())
        self.assertEqual(self.played_on("Hero@land.gltf"), "Hero.gltf")

    def test_the_name_beats_the_avatar_which_beats_the_bones(self):
        self.write("ProjectSettings/ProjectVersion.txt", "")
        clip_file = "Assets/Clips/Hero@land.gltf"
        self.write(clip_file, squash())
        self.assertIsNone(self.played_on(clip_file))
        self.write("Assets/Models/Near.gltf", mesh())
        self.assertEqual(self.played_on(clip_file), "Assets/Models/Near.gltf")
        self.write("Assets/a/b/c/d/Far.gltf", mesh())
        self.write("Assets/a/b/c/d/Far.gltf.meta", "fileFormatVersion: 2\nguid: 0a1b\n")
        self.write(clip_file + ".meta", "guid: ffff\nModelImporter:\n"
                   "  lastHumanDescriptionAvatarSource: {fileID: 9000000, guid: 0a1b,\n    type: 3}\n")
        self.assertEqual(self.played_on(clip_file), "Assets/a/b/c/d/Far.gltf")
        self.write("Assets/Models/Hero.gltf", mesh())
        self.assertEqual(self.played_on(clip_file), "Assets/Models/Hero.gltf")

    def test_the_mesh_decides_whether_skew_is_seen_whatever_is_named(self):
        self.write("Hero@land.gltf", squash())
        for arm_size, severity in ((1, "error"), (UNSEEN, "note")):
            self.write("Hero.gltf", mesh(arm_size))
            alone = self.result("Hero@land.gltf")
            self.assertEqual(alone, self.result("Hero@land.gltf", "."))
            found = [each for each in alone["findings"] if each["check"] == "shear"]
            self.assertEqual([each["severity"] for each in found], [severity])
            self.assertAlmostEqual(found[0]["value"], skew_at_45(1.25 / 0.8), places=2)

    def test_of_characters_with_one_skeleton_a_name_tells_or_else_the_first_serves(self):
        self.write("SK_Hero.gltf", mesh())
        self.write("SK_Ogre.gltf", skeleton(1).node("arm", "arm", box=[(0, 0, 0), ONE]).text())
        for name in ("Ogre_Land.gltf", "Land.gltf"):
            self.write(name, squash())
        self.assertEqual(self.played_on("Ogre_Land.gltf"), "SK_Ogre.gltf")
        self.assertEqual(self.played_on("Land.gltf"), "SK_Hero.gltf")
        self.assertRegex(self.result("Land.gltf")["notices"][-1], "SK_Ogre.gltf has its bones too")

    def test_a_rig_of_other_proportions_leaves_the_clip_alone(self):
        self.write("Giant.gltf", mesh(length=2))
        self.write("Land.gltf", squash())
        self.assertRegex(self.result("Land.gltf")["notices"][0], "no mesh, since Giant.gltf cannot serve")

    def test_a_clip_file_does_not_pass_while_its_mesh_cannot_be_read(self):
        self.write("Hero.gltf", LFS_POINTER)
        self.write("Hero@land.gltf", squash())
        self.assertRegex(self.riglint("Hero@land.gltf", status=2).stderr, "its mesh, Hero.gltf: .*LFS")

    def test_deleting_a_mesh_changes_the_clip_files_near_it(self):
        self.write("models/Hero.gltf", mesh(UNSEEN))
        self.write("models/Ogre.gltf", mesh())
        self.write("clips/Hero@land.gltf", squash())
        self.write("far/a/b/c/Land.gltf", squash())
        self.commit()
        self.git("rm", "models/Hero.gltf")
        self.assertEqual(self.linted("--changed", "HEAD"), ["clips/Hero@land.gltf"])
        self.riglint("--changed", "HEAD", status=1)

    def test_a_fingerprint_is_that_of_the_clip_file_alone(self):
        self.write("Hero@land.gltf", squash())
        (alone,) = self.findings("Hero@land.gltf")
        self.write("Hero.gltf", mesh(holder="Armature"))
        (played,) = self.findings("Hero@land.gltf")
        self.assertIn("displacement", played)
        self.assertEqual((played["fingerprint"], played["cause_path"]), (alone["fingerprint"], "/body"))

    def test_a_fault_of_the_mesh_at_rest_is_reported_once(self):
        scene = skeleton(1)
        scene.document["nodes"][0]["scale"] = (2, 1, 1)
        self.write("Hero.gltf", scene.text())
        self.write("Hero@walk.gltf", skeleton().clip("walk").keys("body", "translation", {0: ONE, 6: (2, 1, 1)}).text())
        self.assertEqual(self.played_on("Hero@walk.gltf"), "Hero.gltf")
        self.assertEqual([file["path"] for file in self.report(".")["files"] if file["findings"]], ["Hero.gltf"])

    def test_a_change_to_the_mesh_is_a_change_to_its_clip_files(self):
        self.write("models/Hero.gltf", mesh(UNSEEN))
        self.write("clips/Hero@land.gltf", squash())
        self.write("far/a/b/c/Land.gltf", squash())
        self.commit()
        self.write("models/Hero.gltf", mesh())
        both = ["clips/Hero@land.gltf", "models/Hero.gltf"]
        self.assertEqual(self.linted("--changed", "HEAD"), both)
        self.assertEqual(self.linted("clips", "--changed", "HEAD"), both[:1])
        self.assertEqual(self.linted("--skip-non-rigs", "models/Hero.gltf"), both)
        self.riglint("check", "clips", "--baseline-ref", "HEAD", status=1)
        self.commit()
        self.git("mv", "models", "meshes")
        self.riglint("check", "clips", "--baseline-ref", "HEAD", status=0)

    def test_a_diff_of_two_files_takes_each_alone(self):
        self.write("Hero.gltf", mesh())
        old, new = self.write(self.scratch() / "old.gltf", squash()), self.write("Hero@land.gltf", squash())
        self.assertEqual(self.json_of("diff", old, new), self.json_of("diff", old, new, "--no-config"))

    def test_fix_writes_the_clip_file_and_never_the_mesh(self):
        rig = self.write("Hero.gltf", mesh(holder="Armature"))
        skewed = self.write("Hero@land.gltf", squash())
        self.write("Hero@idle.gltf", skeleton().clip("idle_loop").keys("body", "scale", {0: ONE, 24: [1.1] * 3}).text())
        before = rig.read_bytes(), skewed.read_bytes()
        self.assertEqual([each["kind"] for each in self.findings("Hero@idle.gltf")], ["drift"])
        self.riglint("fix", "Hero@idle.gltf", "Hero@land.gltf", "--in-place", "--all", status=1)
        self.assertEqual(self.findings("Hero@idle.gltf"), [])
        self.assertEqual((rig.read_bytes(), skewed.read_bytes()), before)
