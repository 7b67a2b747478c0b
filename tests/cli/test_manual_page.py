"""The man page and the shell completions name the commands, flags and checks of riglint, and no others."""
import functools
import os
import re
import shutil
import subprocess
import unittest

from harness import RIGLINT, ROOT, needs_device

PACKAGING = ROOT / "ci" / "packaging"
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


def output_of(*command):
    path = os.path.dirname(RIGLINT) + os.pathsep + os.environ["PATH"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120,
                          env={**os.environ, "PATH": path})
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


@functools.cache
def help_text(*command):
    return output_of(RIGLINT, *command, "--help")


def commands():
    return set(re.findall(r"^  ([a-z]+)  ", help_text(), re.MULTILINE))


def flags(*command):
    return set(",".join(re.findall(r"^  (-\S+)", help_text(*command), re.MULTILINE)).split(","))


def checks():
    return set(re.findall(r"^  ([a-z-]+)  ", output_of(RIGLINT, "explain"), re.MULTILINE))


def formats():
    return set(re.search(r"--format FORMAT +(.*);", help_text("check"))[1].split(", "))


class ManPage(unittest.TestCase):
    page = (ROOT / "docs" / "riglint.1").read_text(encoding="utf-8").replace("\\-", "-")

    def section(self, name):
        return re.search(rf"^\.SH {name}\n(.*?)^\.SH", self.page, re.MULTILINE | re.DOTALL)[1]

    def test_commands(self):
        self.assertEqual(set(re.findall(r"\.TP\n\.B (\S+)", self.section("COMMANDS"))), commands())

    def test_checks(self):
        self.assertEqual(set(re.findall(r"\.TP\n\.B (\S+)", self.section("DESCRIPTION"))), checks())

    def test_flags(self):
        """Each heading under OPTIONS ends with the commands that take its flags."""
        general, *groups = re.sub(r"\\f.", "", self.section("OPTIONS")).split("\n.SS ")

        def listed(text):
            return set(FLAG.findall(" ".join(re.findall(r"\.TP\n(.*)", text))))

        self.assertEqual(listed(general), flags())
        for command in commands():
            own = [group for group in groups if command in re.match(r".*\((.*)\)", group)[1].split(", ")]
            self.assertEqual(listed("\n".join(own)), flags(command) - flags(), command)

    def test_formats(self):
        described = re.search(r"--format.*\n(.*)", self.section("OPTIONS"))[1]
        self.assertEqual(set(re.findall(r"\\fB(\w+)", described)), formats())


class Completion:
    """Asks the shell itself what it would offer for the last of some words."""

    def test_commands(self):
        files = {name + end for name in os.listdir() for end in ("", "/")}
        self.assertEqual(self.offered("") - files, commands())

    def test_flags(self):
        for command in commands():
            self.assertEqual(self.offered(command, "-"), flags(command), command)
        self.assertEqual(self.offered("-"), flags() | flags("check"))
        self.assertEqual(self.offered("hero.glb", "-"), flags("check"))

    def test_values(self):
        self.assertEqual(self.offered("check", "--format", ""), formats())
        self.assertEqual(self.offered("explain", ""), checks() | {"default", "motion", "advice", "all"})


@needs_device("fd")
class Bash(Completion, unittest.TestCase):
    def offered(self, *words):
        script = ('source "$0"; COMP_WORDS=(riglint "$@"); COMP_CWORD=$#; _riglint; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return set(output_of("bash", "-c", script, PACKAGING / "riglint.bash", *words).splitlines())


@unittest.skipUnless(shutil.which("fish"), "fish is not installed")
class Fish(Completion, unittest.TestCase):
    def offered(self, *words):
        script = 'set fish_complete_path; source $argv[1]; complete -C "riglint $argv[2]"'
        lines = output_of("fish", "--no-config", "-c", script, PACKAGING / "riglint.fish", " ".join(words))
        return {line.split("\t")[0] for line in lines.splitlines()}


@unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
class Zsh(Completion, unittest.TestCase):
    # Zsh completes only in a terminal, so stand-ins for its two helpers print what they are asked to offer.
    SCRIPT = r"""
        _describe() { print -l ${${(P)4}%%:*} }
        _arguments() {
          shift
          for spec; do
            if [[ $PREFIX == -* ]]; then
              [[ $spec =~ '^(\([^)]*\))?\*?(-[a-z-]+)' ]] && print -r -- $match[2]
            elif [[ $spec == $words[CURRENT-1]=* && $spec =~ ':\((.*)\)$' ]]; then
              print -l ${=match[1]}
            elif [[ $spec == :*:_riglint_* ]]; then
              ${spec##*:}
            fi
          done
          return 0
        }
        words=(riglint "$@") CURRENT=$(($# + 1)) PREFIX=$@[-1]
        source $0
    """

    def offered(self, *words):
        return set(output_of("zsh", "-f", "-c", self.SCRIPT, PACKAGING / "riglint.zsh", *words).splitlines())
