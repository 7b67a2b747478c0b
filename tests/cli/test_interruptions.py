"""Trouble from outside ends a run cleanly, and never leaves half a file in place of a whole one."""
import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest

from harness import RIGLINT, CliTest, needs_device
from rigs import raised_arm

WRITES = (("--format", "json", "-o", "out.json"), ("--write-baseline", "out.json"))
NOBODY = 65534


def disk_full_after(size):
    """For `preexec_fn`: no file may grow past this many bytes."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class InterruptionTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("rig.json", raised_arm())

    def contents(self):
        return {path.name: path.is_file() and path.read_bytes() for path in self.dir.iterdir()}

    def start(self, *args, **options):
        child = subprocess.Popen([RIGLINT, *args], cwd=self.dir, stderr=subprocess.PIPE, **options)
        self.addCleanup(child.stderr.close)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)
        return child

    def freeze_while_writing(self, *args, before_each_try=lambda: None):
        """A run, stopped while it has a draft or a lock in the folder. Missing that moment only costs a try."""
        def is_writing():
            return any(name.startswith(".") for name in os.listdir(self.dir))

        for _ in range(200):
            before_each_try()
            child = self.start(*args, stdout=subprocess.DEVNULL,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            while child.poll() is None and not is_writing():
                time.sleep(0)
            child.send_signal(signal.SIGSTOP)
            if child.returncode is None:
                os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                if is_writing():
                    return child
            child.send_signal(signal.SIGCONT)
            child.communicate()
        self.skipTest("no run was caught while it wrote")


class Writing(InterruptionTest):
    def test_a_disk_that_fills_leaves_the_old_file(self):
        for flags in WRITES:
            with self.subTest(flags=flags):
                self.riglint("rig.json", "--ignore", "shear", *flags, status=0)
                before = self.contents()
                done = self.riglint("rig.json", *flags, preexec_fn=disk_full_after(100), status=2)
                self.assertIn("out.json: cannot be written", done.stderr)
                self.assertEqual(self.contents(), before)
                (self.dir / "out.json").unlink()

    @unittest.skipUnless(os.path.exists("/dev/full"), "this system has no /dev/full")
    def test_a_full_standard_output_is_an_error_that_spares_the_other_reports(self):
        for args in (("rig.json", "--report", "json=out.json"), ("inspect", "rig.json"), ("explain",), ("--help",)):
            with self.subTest(args=args), open("/dev/full", "wb") as full:
                child = self.start(*args, stdout=full)
                self.assertIn(b"No space left", child.communicate()[1])
                self.assertEqual(child.returncode, 2)
        self.assertEqual(json.loads(self.contents()["out.json"])["summary"]["errors"], 1)

    def test_a_closed_pipe_keeps_the_status_and_the_other_reports(self):
        reader, writer = os.pipe()
        os.close(reader)
        child = self.start("rig.json", "--report", "json=out.json", stdout=writer)
        os.close(writer)
        self.assertEqual((child.communicate()[1], child.returncode), (b"", 1))
        self.assertEqual(json.loads(self.contents()["out.json"])["summary"]["errors"], 1)

    @needs_device("fd")
    def test_a_log_that_standard_output_adds_to_is_not_replaced(self):
        with self.write("log", "earlier\n").open("ab") as log:
            self.start("rig.json", "-o", "/dev/stdout", stdout=log).communicate()
        self.assertRegex(self.contents()["log"], rb"^earlier\nerror\[shear\]")

    def test_links_are_written_through(self):
        (self.dir / "link").symlink_to("not yet there")
        self.riglint("rig.json", "-o", "link", status=1)
        self.assertIn(b"shear", self.contents()["not yet there"])

    def test_the_longest_name_has_room_for_its_draft(self):
        self.riglint("rig.json", "-o", "n" * 255, status=1)
        self.assertIn(b"shear", self.contents()["n" * 255])


class Signals(InterruptionTest):
    def test_a_signal_during_a_write_leaves_a_whole_file_and_nothing_else(self):
        rig = raised_arm()
        self.write("rig.json", {**rig, "clips": [{**rig["clips"][0], "name": str(i)} for i in range(100)]})
        for flags, number in zip(WRITES, (signal.SIGINT, signal.SIGTERM)):
            with self.subTest(flags=flags):
                self.riglint("rig.json", *flags)
                before = self.contents()
                child = self.freeze_while_writing("rig.json", *flags)
                child.send_signal(number)
                child.send_signal(signal.SIGCONT)
                self.assertEqual(child.wait(), -number)
                self.assertEqual(self.contents(), before)
                (self.dir / "out.json").unlink()

    def test_a_signal_before_the_write_leaves_the_old_file(self):
        self.write("out.json", "the last report")
        before = self.contents()
        child = self.start("--files-from", "-", *WRITES[0], stdin=subprocess.PIPE)
        self.addCleanup(child.stdin.close)
        child.terminate()
        self.assertEqual(child.wait(), -signal.SIGTERM)
        self.assertEqual(self.contents(), before)


class Folders(InterruptionTest):
    def unprivileged(self, *args):
        """Permissions do not bind root, who may also keep the program where nobody else can run it."""
        program = shutil.copy(RIGLINT, self.dir / ".riglint")
        self.dir.chmod(0o777)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        return self.riglint(*args, executable=program, status=2, **user)

    def test_a_loop_of_folders_is_walked_once(self):
        (self.dir / "a").mkdir()
        (self.dir / "a" / "up").symlink_to("..")
        self.assertEqual(self.linted(".", status=1), ["rig.json"])

    def test_a_loop_of_files_is_an_error_to_read_and_to_write(self):
        (self.dir / "loop.glb").symlink_to("loop.glb")
        summary = self.report(".", status=2)["summary"]
        self.assertEqual((summary["errors"], summary["unreadable"]), (1, 1))
        self.assertIn("symbolic links", self.riglint("rig.json", "-o", "loop.glb", status=2).stderr)
        self.assertTrue((self.dir / "loop.glb").is_symlink())

    def test_a_pipe_with_a_model_s_name_is_not_waited_on(self):
        os.mkfifo(self.dir / "pipe.glb")
        self.assertIn("pipe.glb: not a regular file", self.riglint(".", status=2).stderr)

    def test_what_cannot_be_read_is_an_error_that_spares_the_rest(self):
        for path, mode in ((self.write("shut/rig.json", raised_arm()).parent, 0), (self.write("shut.glb", "x"), 0),
                           (self.write("listed/rig.json", raised_arm()).parent, 0o444)):
            path.chmod(mode)
            self.addCleanup(path.chmod, 0o700)
        report = json.loads(self.unprivileged(".", "--format", "json").stdout)
        self.assertEqual({file["path"]: file["error"] and file["error"]["code"] for file in report["files"]},
                         {"rig.json": None, "shut": "unreadable", "shut.glb": "unreadable",
                          "listed/rig.json": "unreadable"})

    def test_a_read_only_file_is_not_replaced(self):
        self.write("out.json", "not checked out").chmod(0o444)
        self.assertIn("Permission denied", self.unprivileged("rig.json", *WRITES[0]).stderr)
        self.assertEqual(self.contents()["out.json"], b"not checked out")

    def test_old_reports_and_baselines_are_no_rigs_wherever_they_are_cut(self):
        # These are the words by which a broken rig is known.
        self.write("rig.json", json.dumps(raised_arm()).replace("body", "skeleton").replace("move", "riglint"))
        formats = ("text", "json", "sarif", "junit", "github", "gitlab", "html")
        self.riglint("rig.json", *(f"--report={name}=.{name}" for name in formats), status=1)
        self.riglint("rig.json", "--write-baseline", ".baseline")
        for name in (*formats, "baseline"):
            whole = (self.dir / f".{name}").read_bytes()
            quotes = [at for at in range(min(len(whole), 8000)) if b'"' in whole[max(at - 2, 0):at]]
            for length in (0, *quotes, len(whole)):
                self.write(f"old/{name}-{length}.json", whole[:length])
        self.assertEqual(self.linted(".", status=1), ["rig.json"])
