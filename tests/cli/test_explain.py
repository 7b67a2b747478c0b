"""`explain` gives the steps by hand, and is the reference for every kind and limit."""
import os
import re
import struct
import subprocess
import tomllib
import unittest

from harness import RIGLINT, ROOT, SAMPLES, CliTest, needs_device

PROGRAMS = ["Blender", "Maya", "Spine", "Godot", "Unity"]


def programs_in(page):
    return re.findall(r"(?m)^  In (\w+)$", page)


def titles_in(page):
    return re.findall(r"(?m)^By hand: (.*)", page)


def kinds_in(page):
    return re.findall(r"(?m)^  (\S+)", page.split("\nKinds of finding\n")[1].split("\n\n")[0])


def limits_in(page):
    return page[page.index("  [checks."):].split("\n\n")[0]


class Explain(CliTest):
    def explain(self, *words):
        return self.riglint("explain", *words, status=0).stdout

    def checks(self):
        return re.findall(r"(?m)^  ([a-z-]+)  ", self.explain())

    def test_a_check_a_group_or_a_kind_can_be_named(self):
        self.assertTrue(self.explain("shear").startswith("shear: "))
        self.assertTrue(self.explain("too-large").startswith("rebound: "))
        self.assertEqual(re.findall(r"\[checks\.(.*)\]", self.explain("all")), self.checks())

    def test_a_wrong_word_is_an_error_with_a_hint(self):
        self.assertIn("did you mean", self.riglint("explain", "area", status=2).stderr)
        self.assertIn("blender", self.riglint("explain", "shear", "--in", "gimp", status=2).stderr)
        self.assertIn("ID", self.riglint("explain", "--in", "maya", status=2).stderr)

    def test_it_tells_of_each_kind_that_the_samples_have(self):
        found = {(each["check"], each["kind"])
                 for each in self.findings(SAMPLES / "accidents", "--extend-select", "motion")}
        self.assertGreater(len(found), 4)
        for check, kind in found:
            self.assertIn(kind, kinds_in(self.explain(check)))

    def test_the_steps_come_before_the_rules(self):
        page = self.explain("shear")
        self.assertLess(page.index("How to fix it"), page.index("By hand: "))
        self.assertLess(page.rindex("By hand: "), page.index("What it measures"))

    def test_each_fault_of_scale_has_steps_in_every_program(self):
        for check in ("shear", "anchor-displacement", "area-drift", "rebake"):
            recipes = self.explain(check).split("By hand: ")[1:]
            self.assertEqual(programs_in(recipes[0]), PROGRAMS, check)
            self.assertIn("Maya, Spine and Unity were not run", self.explain(check))

    def test_steps_are_numbered_from_one_in_each_program(self):
        for steps in re.split(r"(?m)^  In \w+$", self.explain("all"))[1:]:
            numbers = [int(number) for number in re.findall(r"(?m)^ {3,4}(\d+)\. ", steps)]
            self.assertEqual(numbers, list(range(1, max(numbers) + 1)))

    def test_one_program_can_be_chosen(self):
        for program in PROGRAMS:
            page = self.explain("shear", "--in", program.lower())
            self.assertEqual(set(programs_in(page)), {program})
            self.assertEqual("were not run" in page, program not in ("Blender", "Godot"))
        self.assertIn("no steps for this in Unity", self.explain("inside-out", "--in", "unity"))
        self.assertIn("no steps for this in Spine", self.explain("viewport-difference", "--in", "spine"))

    def test_a_kind_has_only_its_own_steps(self):
        self.assertEqual(titles_in(self.explain("overshoot")), ["Flatten the tangents"])

    def test_steps_answer_only_kinds_that_their_check_has(self):
        for check in self.checks():
            page = self.explain(check)
            for kinds in re.findall(r"(?m)^  Kinds: (.*(?:\n {9}.*)*)", page):
                self.assertLessEqual(set(re.split(r",\s+", kinds)), set(kinds_in(page)))

    def test_the_rebake_is_the_same_wherever_it_is_needed(self):
        def steps(subject):
            page = self.explain(subject, "--in", "blender").split("\n# The script")[0]
            return [" ".join(step.split()) for step in re.split(r"(?m)^ {3,4}\d+\. ", page)[1:]]

        alone = steps("rebake")
        for check in ("shear", "engine-difference"):
            (own,) = set(alone) - set(steps(check))
            self.assertIn("Make the edit", own)

    def test_the_limits_can_be_pasted_into_a_configuration(self):
        text = "\n".join(limits_in(self.explain(check)) for check in self.checks())
        self.assertEqual(tomllib.loads(text)["checks"]["shear"]["warn"], 2)
        rig = SAMPLES / "raised_arm.json"
        self.assertEqual([(each["severity"], each["limit"]) for each in
                          self.findings(rig, "--config", self.write("all.toml", text))], [("error", 12)])

    def test_a_formats_own_default_is_the_one_that_it_gets(self):
        told = re.search(r"error = 12 +# \(Spine: (\d+)\)", self.explain("shear"))
        limits = {each["limit"] for each in self.findings(ROOT / "tests/data/spine/stretchy_arm.json")
                  if (each["check"], each["severity"]) == ("shear", "error")}
        self.assertEqual(limits, {int(told[1])})

    def test_a_pipe_gets_100_columns(self):
        for words in ([], ["all"], ["rebake"]):
            self.assertLessEqual(max(map(len, self.explain(*words).splitlines())), 100)

    @needs_device("pts/ptmx")
    @unittest.skipIf(os.name == "nt", "it opens a terminal")
    def test_a_terminal_gets_its_own_width(self):
        import fcntl
        import termios
        reader, writer = os.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        subprocess.run([RIGLINT, "explain", "impact"], stdout=writer, check=True, env={**os.environ, "TERM": "xterm"})
        self.assertIn(max(map(len, os.read(reader, 4096).decode().splitlines())), range(50, 61))
