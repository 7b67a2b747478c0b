"""Whole Godot and Unity projects: what is found, that a fault is told once, and what a change or a repair reaches."""
import json
import shutil

from harness import LFS_POINTER
from repository import RepositoryTest

from make_projects import (GODOT_PROJECT, UNITY_HEAD, UNITY_PROJECT, godot_clip, godot_hero, godot_level, godot_prop,
                           png, unity_asset, unity_character, unity_clip, unity_hero, unity_instances, unity_props)

CONFLICT = "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n"
# A turned arm below the first copy's sprite, which its squash then skews.
ARM = '''[node name="Arm" type="Sprite2D" parent="Copy0/Sprite"]
rotation = 0.7854
scale = Vector2(0.5, 0.5)
texture = ExtResource("block")
'''


def with_arm(level):
    image = '[ext_resource type="Texture2D" path="res://block.png" id="block"]\n'
    return level.replace("[ext_resource", image + "[ext_resource", 1) + ARM


class ProjectTest(RepositoryTest):
    def write_all(self, files):
        for name, content in files.items():
            self.write(name, content)

    def faults(self, *args):
        """Each one's file and check."""
        return [(file["path"], finding["check"]) for file in self.report(*args)["files"]
                for finding in file["findings"] if finding["severity"] != "note"]

    def contents(self):
        return {str(path.relative_to(self.dir)): path.read_bytes() for path in self.dir.rglob("*")
                if path.is_file() and ".git" not in path.parts}

    def rewritten_by(self, *args):
        before = self.contents()
        report = self.json_of("fix", "--all", *args, schema="fix")
        return report, sorted(name for name, content in self.contents().items() if before.get(name) != content)


class GodotTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_all({**GODOT_PROJECT, "hero.tscn": godot_hero(), "level.tscn": godot_level("hero.tscn", range(50))})


class GodotSearch(GodotTest):
    def test_scenes_with_no_clips_and_the_cache_are_passed_over(self):
        self.write_all({"prop.tscn": godot_prop(), "yard.tscn": godot_level("prop.tscn", range(3)),
                        ".godot/copy.tscn": godot_hero(), "theme.tres": '[gd_resource type="Theme"]\n[resource]\n'})
        report = self.report(".")
        self.assertEqual([file["path"] for file in report["files"]], ["hero.tscn", "level.tscn"])
        self.assertEqual(report["notices"], [])
        self.assertEqual(self.linted("prop.tscn"), ["prop.tscn"])

    def test_a_game_with_no_clips_passes(self):
        self.write_all({"hero.tscn": godot_prop()})
        report = self.report(".", status=0)
        self.assertEqual(report["files"], [])
        self.assertIn("no scene here plays a clip", " ".join(report["notices"]))

    def test_a_broken_scene_with_no_clips_is_an_error(self):
        for content, code in ((godot_prop() + CONFLICT, "malformed"), (LFS_POINTER, "lfs-pointer"), ("", "malformed"),
                              (godot_prop()[:-4], "malformed"), (godot_level("prop.tscn", [0]), "malformed")):
            with self.subTest(content=content):
                self.write("prop.tscn", content)
                self.assertEqual(self.report(".", status=2)["files"][-1]["error"]["code"], code)

    def test_a_missing_instance_is_named(self):
        (self.dir / "hero.tscn").unlink()
        (file,) = self.report(".")["files"]
        self.assertIn("hero.tscn", file["notices"][0])

    def test_a_scene_keeps_its_own_engine(self):
        self.write("riglint.toml", 'engine = "unreal"\n')
        for flags in ([], ["--engine", "unity"], ["--no-config"]):
            self.assertEqual(self.report("hero.tscn", *flags)["files"][0]["engine"]["name"], "godot")

    def test_only_clips_that_nothing_plays_are_unchecked(self):
        self.write_all({"hero.tscn": godot_hero("clips/land.tres"), "clips/land.tres": godot_clip(),
                        "clips/old.tres": godot_clip(), "old.res": b"RSRC" + bytes(24) + b"Animation\0",
                        "mesh.res": b"RSRC" + bytes(24) + b"ArrayMesh\0"})
        self.assertEqual([file["path"] for file in self.report(".")["unread"]], ["clips/old.tres", "old.res"])
        self.assertEqual(self.faults("clips"), [("hero.tscn", "anchor-displacement")])
        self.assertIn("none in its project", self.riglint("clips/old.tres", status=2).stderr)

    def test_naming_a_part_lints_what_uses_it(self):
        self.write_all({"hero.tscn": godot_hero("land.tres"), "land.tres": godot_clip(), "other.tscn": godot_hero()})
        self.assertEqual(self.linted("land.tres"), ["hero.tscn", "level.tscn"])
        self.assertEqual(self.linted("block.png"), ["hero.tscn", "level.tscn", "other.tscn"])
        self.assertEqual(self.linted("hero.tscn"), ["hero.tscn"])
        self.assertEqual(self.linted("hero.tscn", "--skip-non-rigs"), ["hero.tscn", "level.tscn"])


class GodotOnce(GodotTest):
    def test_a_fault_is_the_same_whichever_file_is_named(self):
        (own,) = self.findings(".")
        (inherited,) = self.findings("level.tscn")
        self.assertEqual(self.faults("."), [("hero.tscn", "anchor-displacement")])
        self.assertAlmostEqual(own["value"], 32 * 0.3 / 2, places=2)
        self.assertEqual(inherited["home"]["file"], "hero.tscn")
        self.assertEqual((inherited["edit_at"]["file"], inherited["edit_at"]["line"]), ("hero.tscn", own["line"]))
        for key in ("fingerprint", "message", "clip", "cause_path"):
            self.assertEqual(inherited[key], own[key])

    def test_alike_instances_are_played_once(self):
        self.assertEqual(self.report("level.tscn")["summary"]["clips"], 1)
        self.assertEqual(self.report(".")["summary"]["clips"], 1)

    def test_every_report_points_at_the_line(self):
        self.write("world.tscn", godot_level("level.tscn", range(2)))
        line = self.findings("hero.tscn")[0]["line"]
        for names in (["."], ["level.tscn", "world.tscn"]):
            def text(form):
                return self.riglint(*names, "--format", form).stdout
            self.assertEqual(text("text").count(f"--> hero.tscn:{line}:"), 1)
            self.assertEqual(text("github").count(f"::warning file=hero.tscn,line={line},"), 1)
            self.assertEqual(text("junit").count(f"At: hero.tscn:{line}."), 1)
            (issue,) = [issue for issue in json.loads(text("gitlab")) if issue["severity"] != "info"]
            self.assertEqual(issue["location"], {"path": "hero.tscn", "lines": {"begin": line}})
            (result,) = json.loads(text("sarif"))["runs"][0]["results"]
            place = result["locations"][0]["physicalLocation"]
            self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]), ("hero.tscn", line))

    def test_what_an_instance_adds_is_its_own_fault(self):
        self.write("level.tscn", with_arm(godot_level("hero.tscn", range(50))))
        self.assertEqual(self.faults("."), [("hero.tscn", "anchor-displacement"), ("level.tscn", "shear")])
        shear = self.findings(".")[1]
        self.assertNotIn("edit_at", shear)
        self.assertIn('"Arm"', (self.dir / "level.tscn").read_text().splitlines()[shear["line"] - 1])

    def test_a_body_that_gives_the_floor_has_the_fault(self):
        self.write_all({"hero.tscn": godot_hero(body=False), "player.tscn": godot_level("hero.tscn", [0], body=True),
                        "level.tscn": godot_level("player.tscn", range(5))})
        self.assertEqual(self.faults("."), [("player.tscn", "anchor-displacement")])
        self.assertEqual(self.findings(".")[0]["edit_at"]["file"], "hero.tscn")

    def test_a_baseline_outlasts_instances(self):
        self.write("level.tscn", with_arm(godot_level("hero.tscn", [0])))
        self.riglint("level.tscn", "--write-baseline", "known.json")
        stored = (self.dir / "known.json").read_text()
        self.write_all({"level.tscn": with_arm(godot_level("hero.tscn", [7, 0, 3])),
                        "cave.tscn": godot_level("hero.tscn", [1])})
        for name in (".", "level.tscn", "cave.tscn", "hero.tscn"):
            report = self.report(name, "--baseline", "known.json", "--fail-on", "warning", status=0)
            self.assertEqual([notice for file in report["files"] for notice in file["notices"]], [])
        self.riglint(".", "--write-baseline", "known.json")
        self.assertEqual((self.dir / "known.json").read_text(), stored)

    def test_a_waiver_or_an_exclusion_holds_in_every_instance(self):
        self.write("riglint.toml", '[[allow]]\nfiles = ["hero.tscn"]\ncheck = "anchor-displacement"\nclips = ["land"]')
        for name in (".", "level.tscn"):
            summary = self.report(name)["summary"]
            self.assertEqual((summary["warnings"], summary["waived"]), (0, 1))
        self.write("riglint.toml", 'exclude = ["hero.tscn"]')
        self.assertEqual(self.faults("."), [])

    def test_merged_shards_are_one_run(self):
        self.write("cave.tscn", godot_level("hero.tscn", [1]))
        for names in (["."], ["cave.tscn", "level.tscn"]):
            for shard in (1, 2):
                self.riglint(*names, "--shard", f"{shard}/2", "--format", "json", "-o", f".{shard}.json")
            self.assertEqual(self.json_of("merge", ".1.json", ".2.json"), self.report(*names))


class GodotChanges(GodotTest):
    def setUp(self):
        super().setUp()
        self.write_all({"hero.tscn": godot_hero("land.tres"), "land.tres": godot_clip(), "other.tscn": godot_hero(),
                        "prop.tscn": godot_prop()})
        self.commit()

    def test_a_change_reaches_every_user(self):
        self.assertEqual(self.linted("--changed", "HEAD"), [])
        self.write("land.tres", godot_clip(squash=0.5))
        report = self.report("--changed", "HEAD")
        self.assertEqual([file["path"] for file in report["files"]], ["hero.tscn", "level.tscn"])
        self.assertNotIn("unread", report)
        self.assertEqual(self.faults("--baseline-ref", "HEAD"), [("hero.tscn", "anchor-displacement")])
        self.commit()
        self.write("block.png", png(clear_rows=2))
        self.assertEqual(self.linted("--changed", "HEAD"), ["hero.tscn", "level.tscn", "other.tscn"])

    def test_a_deleted_clip_is_named(self):
        (self.dir / "land.tres").unlink()
        self.assertIn("land.tres", self.report("--changed", "HEAD")["files"][0]["notices"][0])

    def test_a_new_instance_brings_no_new_fault(self):
        self.write("cave.tscn", godot_level("hero.tscn", [1]))
        summary = self.report("--changed", "HEAD", "--baseline-ref", "HEAD")["summary"]
        self.assertEqual((summary["files"], summary["warnings"], summary["baselined"]), (1, 0, 1))

    def test_diff_tells_a_change_in_its_own_scene(self):
        self.write_all({"land.tres": godot_clip(squash=0.5), "prop.tscn": godot_prop(2)})
        (file,) = self.json_of("diff", "--against", "HEAD", schema="diff", status=1)["files"]
        self.assertEqual((file["new"], [clip["status"] for clip in file["clips"]]), ("hero.tscn", ["changed"]))
        self.assertEqual(len(file["findings"]["worse"]), 1)

    def test_a_copy_from_elsewhere_is_read_in_the_project(self):
        outside = self.scratch()
        for name, new in (("other.tscn", godot_hero(squash=0.5)), ("land.tres", godot_clip(squash=0.5))):
            old = shutil.copy(self.dir / name, outside)
            self.riglint("diff", old, name, status=0)
            self.write(name, new)
            for flags in ([], ["--as", name]):
                (file,) = self.json_of("diff", old, name, *flags, status=1)["files"]
                self.assertEqual(len(file["findings"]["worse"]), 1)


class GodotRepairs(GodotTest):
    def test_a_fault_is_repaired_once_in_its_own_file(self):
        for name in (".", "level.tscn"):
            self.write("hero.tscn", godot_hero())
            report, written = self.rewritten_by(name, "--in-place")
            self.assertEqual((written, report["summary"]["repaired"]), (["hero.tscn"], 1))
            self.assertEqual(self.faults("."), [])
            self.assertEqual(self.rewritten_by(name, "--in-place")[1], [])

    def test_a_copy_leaves_other_files_alone(self):
        self.assertIn("only --in-place rewrites", self.riglint("fix", "level.tscn", "-o", "copy.tscn").stdout)
        self.assertEqual((self.dir / "hero.tscn").read_text(), godot_hero())

    def test_an_instance_is_edited_for_the_body_that_holds_it(self):
        self.write_all({"hero.tscn": godot_hero(body=False), "player.tscn": godot_level("hero.tscn", [0], body=True),
                        "level.tscn": godot_level("player.tscn", range(5))})
        self.assertEqual(self.rewritten_by(".", "--in-place")[0]["summary"]["repaired"], 1)
        self.assertEqual(self.faults("."), [])

    def test_a_shared_clip_is_repaired_once(self):
        self.write_all({"hero.tscn": godot_hero("idle.tres", body=False), "idle.tres": godot_clip(end=1.2, loops=True),
                        "other.tscn": godot_hero("idle.tres", body=False)})
        self.assertEqual(self.rewritten_by(".", "--dry-run")[0]["summary"]["repaired"], 1)
        report, written = self.rewritten_by("idle.tres", "--in-place")
        self.assertEqual((written, report["summary"]["repaired"]), (["idle.tres"], 1))
        self.assertEqual(self.faults("."), [])


class Unity(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_all({**UNITY_PROJECT, **unity_character("Hero"),
                        **unity_asset("Prop.prefab", UNITY_HEAD + unity_props(2)),
                        **unity_asset("Level.unity", UNITY_HEAD + unity_instances("Hero.prefab", range(50)))})
        self.users = ["Assets/Hero.prefab", "Assets/Level.unity"]

    def test_a_project_needs_no_set_up(self):
        for cache in ("Library/PackageCache", "Temp"):
            self.write(f"{cache}/Broken.prefab", b"\0\0binary")
        self.write_all(unity_asset("Old.anim", unity_clip()))
        report = self.report(".", status=0)
        self.assertEqual([file["path"] for file in report["files"]], self.users)
        self.assertEqual([file["path"] for file in report["unread"]], ["Assets/Old.anim"])
        self.assertEqual((report["summary"]["clips"], report["summary"]["warnings"]), (1, 1))
        self.assertEqual(self.findings("Assets/Level.unity")[0]["fingerprint"], self.findings(".")[0]["fingerprint"])

    def test_a_broken_prefab_with_no_animator_is_an_error(self):
        for content, words in ((b"\0\0\1\2binary", "Force Text"), (LFS_POINTER, "LFS"),
                               (UNITY_HEAD + unity_props(1) + CONFLICT, "merge conflict")):
            self.write("Assets/Prop.prefab", content)
            self.assertIn(words, self.riglint(".", status=2).stderr)

    def test_naming_a_part_lints_what_uses_it(self):
        self.write_all(unity_character("Other"))
        for name in ("Hero.anim", "Hero.anim.meta", "Hero.controller"):
            for flags in ([], ["--skip-non-rigs"]):
                self.assertEqual(self.linted(f"Assets/{name}", *flags), self.users)
        self.assertEqual(self.linted("Assets/block.png.meta"), [*self.users, "Assets/Other.prefab"])

    def test_an_old_version_resolves_its_own_guids(self):
        self.commit()
        for suffix in ("", ".meta"):
            self.git("mv", f"Assets/Hero.anim{suffix}", f"Assets/Moved.anim{suffix}")
        self.assertEqual(self.linted("--changed", "HEAD"), self.users)
        self.assertEqual(self.faults("--baseline-ref", "HEAD"), [])
        self.riglint("diff", "--against", "HEAD", status=0)
        self.write("Assets/Moved.anim", unity_clip(squash=0.5))
        self.assertEqual(self.faults("--baseline-ref", "HEAD"), [("Assets/Hero.prefab", "anchor-displacement")])
        for suffix in ("", ".meta"):
            (self.dir / f"Assets/Moved.anim{suffix}").unlink()
        self.assertIn("Assets/Hero.prefab", self.linted("--changed", "HEAD"))
        file = self.json_of("diff", "--against", "HEAD", status=1)["files"][0]
        self.assertEqual([clip["status"] for clip in file["clips"]], ["removed"])

    def test_a_shared_clip_is_repaired_where_that_suits_all(self):
        self.write_all(unity_asset("Twin.prefab", UNITY_HEAD + unity_hero("Hero.controller")))
        report, written = self.rewritten_by(".", "--in-place")
        self.assertEqual((written, report["summary"]["repaired"]), (["Assets/Hero.anim"], 1))
        self.assertEqual(self.faults("."), [])
        self.assertEqual(self.rewritten_by(".", "--in-place")[1], [])

    def test_a_shared_clip_is_declined_where_it_does_not(self):
        for other in ({"gravity": 0}, {"y": 0.5}, {"y": 0.01}):
            self.write_all(unity_asset("Twin.prefab", UNITY_HEAD + unity_hero("Hero.controller", **other)))
            report, written = self.rewritten_by("Assets/Hero.prefab", "--in-place")
            self.assertEqual(written, [])
            self.assertIn("shared with Assets/Twin.prefab", json.dumps(report))

    def test_figures_copied_by_hand_share_one_finding_and_one_repair(self):
        self.write("Assets/Hero.prefab", UNITY_HEAD + unity_props(1))
        heroes = "".join(unity_hero("Hero.controller", first=n) for n in (100, 200))
        self.write("Assets/Level.unity", UNITY_HEAD + heroes)
        self.assertEqual(self.faults("."), [("Assets/Level.unity", "anchor-displacement")])
        self.assertEqual(self.rewritten_by(".", "--in-place")[1], ["Assets/Hero.anim"])
        self.assertEqual(self.faults("."), [])
