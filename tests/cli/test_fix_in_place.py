"""`fix --in-place` destroys no one's work, and a file stays what it was to the system."""
import contextlib
import json
import os
import stat
import subprocess
import time
import unittest

from rigs import floating_ball
from test_fix_files import FOOT, HERO, write_rig_with_two_clip_files
from test_interruptions import NOBODY, InterruptionTest

from make_glb import hero_gltf


class Saves(InterruptionTest):
    @contextlib.contextmanager
    def about_to_write(self, locked, drafts, *runs):
        """Runs of fix that have read everything, and wait with their drafts for their turn at `locked`."""
        lock = self.dir / f".{locked}.lock"
        lock.mkdir()
        children = [self.start("fix", "--in-place", *args, stdout=subprocess.PIPE) for args in runs]
        while len(list(self.dir.glob(".riglint-*.tmp"))) < drafts:
            self.assertEqual({child.poll() for child in children}, {None})
            time.sleep(0.01)
        yield children
        lock.rmdir()

    def assert_refused_after_saving(self, rig, locked, drafts, saved):
        before = self.contents()
        # The size and the time stay, so only the content can tell.
        content = before[saved][:-1] + b"\t"
        with self.about_to_write(locked, drafts, [rig]) as [child]:
            old = (self.dir / saved).stat()
            os.utime(self.write(saved, content), ns=(old.st_atime_ns, old.st_mtime_ns))
        self.assertIn(f"{saved} changed while riglint was at work", child.communicate()[1].decode())
        self.assertEqual(child.returncode, 2)
        self.assertEqual(self.contents(), {**before, saved: content})

    def test_of_a_model_or_its_buffer(self):
        document, buffer = hero_gltf()
        document["buffers"][0]["uri"] = "data.bin"
        for rig, saved in (("hero.glb", "hero.glb"), ("hero.gltf", "hero.gltf"), ("hero.gltf", "data.bin")):
            with self.subTest(saved):
                for name, content in (("hero.glb", HERO), ("hero.gltf", document), ("data.bin", buffer)):
                    self.write(name, content)
                self.assert_refused_after_saving(rig, rig, 1, saved)

    def test_of_a_rig_its_clip_files_or_its_configuration(self):
        for saved in ("rig.json", "a.json", "b.json", "riglint.toml"):
            with self.subTest(saved):
                write_rig_with_two_clip_files(self)
                self.write("riglint.toml", "# Ours\n")
                self.assert_refused_after_saving("rig.json", "a.json", 2, saved)

    def test_of_two_runs_at_once_one_repairs_and_the_other_says_that_it_did_not(self):
        ball = floating_ball(contacts=FOOT)
        self.write("rig.json", {**ball, "clips": [{**ball["clips"][0], "name": name} for name in "ab"]})
        with self.about_to_write("rig.json", 2, *(["rig.json", "--clip", name] for name in "ab")) as children:
            pass
        errors = [child.communicate()[1] for child in children]
        statuses = [child.returncode for child in children]
        self.assertEqual(sorted(statuses), [0, 2])
        self.assertIn(b"nothing was written", errors[statuses.index(2)])
        self.assertEqual({finding["clip"] for finding in self.findings("rig.json")}, {"ab"[statuses.index(2)]})
        self.assertEqual(list(self.contents()), ["rig.json"])


class Attributes(InterruptionTest):
    def setUp(self):
        super().setUp()
        self.path = self.write("hero.glb", HERO)

    def repair(self):
        report = json.loads(self.riglint("fix", "hero.glb", "--in-place", "--format", "json", status=0).stdout)
        self.assertNotEqual(self.path.read_bytes(), HERO)
        return report["files"][0]

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_the_owner_the_group_and_the_mode_stay(self):
        os.chown(self.path, NOBODY, NOBODY - 1)
        self.path.chmod(0o2750)  # a change of owner would clear the first digit
        self.repair()
        new = self.path.stat()
        self.assertEqual((new.st_uid, new.st_gid, stat.S_IMODE(new.st_mode)), (NOBODY, NOBODY - 1, 0o2750))

    def test_extended_attributes_stay(self):
        attributes = {"user.artist": b"An\0a", "user.approved": b""}
        try:
            for name, value in attributes.items():
                os.setxattr(self.path, name, value)
        except (AttributeError, OSError):
            self.skipTest("this file system has no extended attributes")
        self.repair()
        self.assertEqual({name: os.getxattr(self.path, name) for name in attributes}, attributes)

    def test_a_hard_link_keeps_the_old_content_and_that_is_told(self):
        os.link(self.path, self.dir / "twin")
        self.assertIn("hero.glb had 1 other hard link, where the old content stays", self.repair()["notices"])
        self.assertEqual(self.contents()["twin"], HERO)

    def test_the_longest_name_has_room_for_its_lock(self):
        self.riglint("fix", self.path.rename(self.dir / ("é" * 125 + "n.glb")).name, "--in-place", status=0)
