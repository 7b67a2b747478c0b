"""Naming a file that a rig depends on lints that rig, as the hook needs."""
import shutil

from repository import RepositoryTest, arm

from make_glb import hero_glb, hero_gltf

UNITY = "ProjectSettings/ProjectVersion.txt"
HOOK = "--skip-non-rigs"


def clips_only(stretch=2, name="move"):
    return {"riglint": 1, "clips": arm(stretch, [name])["clips"]}


class Dependents(RepositoryTest):
    def setUp(self):
        super().setUp()
        self.write("other.json", arm())

    def write_gltf(self, name, buffer, uri, change=lambda document: None):
        document, data = hero_gltf()
        document["buffers"][0]["uri"] = uri
        change(document)
        self.write(name, document)
        self.write(buffer, data)

    def assert_lints(self, name, rigs):
        for flags in ([], [HOOK]):
            self.assertEqual(self.linted(name, *flags, status=1), rigs, flags)

    def test_a_buffer(self):
        for name in ("a", "b"):
            self.write_gltf(f"rigs/{name}.gltf", "data/héro 1.bin", "../data/h%C3%A9ro%201.bin")
        both = ["rigs/a.gltf", "rigs/b.gltf"]
        self.assert_lints("data/héro 1.bin", both)
        self.assertEqual(self.linted("data/héro 1.bin", "rigs/a.gltf"), both)
        self.assertEqual(self.linted("héro 1.bin", cwd=self.dir / "data"), [f"../{name}" for name in both])
        self.write("riglint.toml", 'exclude = ["data", "b.gltf"]')
        self.assert_lints("data/héro 1.bin", ["rigs/a.gltf"])

    def test_with_changed(self):
        self.write_gltf("hero.gltf", "hero.bin", "hero.bin")
        self.commit()
        self.assertEqual(self.linted("hero.bin", "--changed", "HEAD", status=0), [])
        self.write("hero.bin", (self.dir / "hero.bin").read_bytes() + bytes(4))
        self.assertEqual(self.linted("hero.bin", "--changed", "HEAD", status=1), ["hero.gltf"])

    def test_a_list_from_other_version_control(self):
        shutil.rmtree(self.dir / ".git")
        self.write_gltf("rigs/hero.gltf", "data/hero.bin", "../data/hero.bin")
        self.assertEqual(self.linted("--files-from", "-", HOOK, input="data/hero.bin", status=1), ["rigs/hero.gltf"])

    def test_a_file_that_no_rig_uses(self):
        for name, content in {"spare.bin": b"\0", "spare.json": clips_only(), "a.png": b"\x89PNG", "a.cs": ""}.items():
            self.write(name, content)
            self.assertEqual(self.linted(name, HOOK, status=0), [])
            self.assertIn(name, self.riglint(name, status=2).stderr)

    def test_a_native_rigs_clip_file(self):
        self.write("rigs/hero.json", {**arm(clips=[]), "clip_files": ["../data/moves.json"]})
        self.write("data/moves.json", clips_only())
        self.assert_lints("data/moves.json", ["rigs/hero.json"])
        self.write("data/moves.json", "")
        self.assertIn("rigs/hero.json", self.riglint(HOOK, "data/moves.json", status=2).stderr)

    def test_a_clip_file_that_is_both_listed_and_linked(self):
        self.write("riglint.toml", '[[rig]]\nfiles = ["linked.json"]\nclips_from = ["moves.json"]\n')
        self.write("linked.json", arm(clips=[]))
        self.write("listed.json", {**arm(clips=[]), "clip_files": ["moves.json"]})
        self.write("moves.json", clips_only())
        self.assert_lints("moves.json", ["linked.json", "listed.json"])

    def test_a_linked_clip_file_with_unnamed_clips_and_its_buffer(self):
        def as_take(document):
            for clip in document["animations"]:
                del clip["name"]

        self.write("hero.glb", hero_glb())
        self.write_gltf("clips/moves.gltf", "clips/moves.bin", "moves.bin", as_take)
        for exclude in ("", 'exclude = ["clips"]\n'):
            self.write("riglint.toml", exclude + '[[rig]]\nfiles = ["hero.glb"]\nclips_from = ["clips/*.gltf"]\n')
            for name in ("clips/moves.gltf", "clips/moves.bin"):
                with self.subTest(exclude=exclude, name=name):
                    self.assertEqual(self.linted(HOOK, name, status=1), ["hero.glb"])
                    self.assertEqual({(f["check"], f.get("clip_file")) for f in self.findings(HOOK, name)},
                                     {("shear", "clips/moves.gltf")})

    def test_the_configuration(self):
        self.write("riglint.toml", "")
        self.write("package.json", {"name": "no rig"})
        self.write("inner/riglint.toml", "")
        self.write("inner/a.json", arm())
        self.assert_lints("riglint.toml", ["other.json"])
        self.assert_lints("inner/riglint.toml", ["inner/a.json"])
        self.write("riglint.toml", "fps = [")
        self.assertIn("riglint.toml:1", self.riglint(HOOK, "riglint.toml", status=2).stderr)

    def test_a_commit_that_makes_a_rig_humanoid(self):
        meta = "Assets/hero.glb.meta"
        self.write(UNITY, "")
        self.write("Assets/hero.glb", hero_glb())
        self.write(meta, "ModelImporter:\n  animationType: 2\n")
        self.commit()
        self.assertEqual(self.linted(HOOK, meta, "--baseline-ref", "HEAD", status=0), ["Assets/hero.glb"])
        self.write(meta, "ModelImporter:\n  animationType: 3\n")
        for chosen in ([HOOK, meta], ["--changed", "HEAD"]):
            self.assertIn("scale-dropped", [f["kind"] for f in self.findings(*chosen, "--baseline-ref", "HEAD")])
        self.commit()
        self.riglint(HOOK, meta, "--baseline-ref", "HEAD", status=0)
