"""The generated man page and shell completions name the commands, flags and checks of riglint, and no others."""
import functools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import RIGLINT, needs_device

SCRATCH = tempfile.TemporaryDirectory()
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


def tearDownModule():
    SCRATCH.cleanup()


def output_of(*command, **variables):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, env={**os.environ, **variables})
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


@functools.cache
def manual(kind, name):
    path = Path(SCRATCH.name, name)
    path.write_text(output_of(RIGLINT, "dump-manual", kind), encoding="utf-8")
    return path


@functools.cache
def help_text(*command):
    return output_of(RIGLINT, *command, "--help")


def commands():
    return set(re.findall(r"^  ([a-z]+)  ", help_text(), re.MULTILINE))


def flags(*command):
    return set(",".join(re.findall(r"^  (-\S+)", help_text(*command), re.MULTILINE)).split(","))


def checks():
    return set(re.findall(r"^  ([a-z-]+)  ", output_of(RIGLINT, "explain"), re.MULTILINE))


def formats(command):
    return set(re.search(r"--format (\S+)", help_text(command))[1].split("|"))


@unittest.skipUnless(shutil.which("man"), "man is not installed")
class ManPage(unittest.TestCase):
    """As man shows it, which must have no warning to give."""

    @classmethod
    def setUpClass(cls):
        cls.page = output_of("man", "--warnings=w", "--local-file", manual("man", "riglint.1"), MANWIDTH="120",
                             LC_ALL="C")

    def section(self, name):
        return re.search(rf"^{name}\n(.*?)^\S", self.page, re.MULTILINE | re.DOTALL)[1]

    def test_checks(self):
        self.assertEqual(set(re.findall(r"^ {5,7}([a-z-]+)(?= |$)", self.section("CHECKS"), re.MULTILINE)), checks())

    def test_commands_and_their_flags(self):
        def listed(text):
            entries = re.findall(r"^ {5,7}(-\w, --\S+|--\S+)", text, re.MULTILINE)
            return set(FLAG.findall(" ".join([*entries, *re.split(r"As\s+above:", text)[1:]])))

        self.assertEqual(listed(self.section("OPTIONS")), flags())
        parts = re.split(r"^   (\w+)\n", self.section("COMMANDS"), flags=re.MULTILINE)[1:]
        self.assertEqual(set(parts[::2]), commands())
        for command, text in zip(parts[::2], parts[1::2]):
            self.assertEqual(listed(text), flags(command), command)

    def test_a_flag_has_its_value_and_its_meaning(self):
        self.assertRegex(self.page, r"--ignore ID\s+Leave these checks out. May be repeated.")
        self.assertRegex(self.page, r"riglint merge \[OPTION...\] REPORT...\n")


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
        self.assertEqual(self.offered("check", "--format", ""), formats("check"))
        self.assertEqual(self.offered("explain", ""), checks() | {"default", "motion", "advice", "all"})
        self.assertEqual(self.offered("diff", "--format", ""), formats("diff"))
        self.assertEqual(self.offered("fix", "--fail-on", ""), {"error", "warning", "never"})
        self.assertEqual(self.offered("sample", "--engine", "uni"), {"unity", "unity-humanoid"})
        self.assertEqual(self.offered("check", "--fps", ""), set())
        self.assertEqual({word.rstrip("=") for word in self.offered("fix", "--report", "ht")}, {"html"})

    def test_a_list_of_checks_goes_on_after_a_comma(self):
        self.assertEqual({word.removeprefix("shear,") for word in self.offered("check", "--select", "shear,area-")},
                         {"area-drift"})


@needs_device("fd")
class Bash(Completion, unittest.TestCase):
    def offered(self, *words):
        script = ('source "$0"; COMP_WORDS=(riglint "$@"); COMP_CWORD=$#; _riglint; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return set(output_of("bash", "-c", script, manual("bash", "riglint"), *words).split())


@unittest.skipUnless(shutil.which("fish"), "fish is not installed")
class Fish(Completion, unittest.TestCase):
    def offered(self, *words):
        script = 'set fish_complete_path; source $argv[1]; complete -C "riglint $argv[2]"'
        lines = output_of("fish", "--no-config", "-c", script, manual("fish", "riglint.fish"), " ".join(words))
        return {line.split("\t")[0] for line in lines.splitlines()}


@needs_device("pts/ptmx")
@unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
class Zsh(Completion, unittest.TestCase):
    # Zsh completes only in a terminal. So a tab is typed into one, and a wrapper notes each match that is added.
    SETUP = r"""
        fpath=($FOLDER $fpath)
        autoload -U compinit && compinit -u -d $FOLDER/zcompdump
        compadd() {
          local -a matches
          (( ${@[(I)-[ODA]]} )) || builtin compadd -O matches "$@"
          print -rl -- $matches >>$FOLDER/offered
          builtin compadd "$@"
        }
        complete_and_leave() { _main_complete; compstate[list]=; print -n >$FOLDER/done; exit }
        zle -C once complete-word complete_and_leave
        bindkey '^I' once
    """
    TYPIST = r"""
        export FOLDER=$1
        rm -f $FOLDER/done; print -n >$FOLDER/offered; print -r -- $2 >$FOLDER/setup
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell 'source $FOLDER/setup'
        zpty -w -n shell "riglint $3"$'\t'
        zpty -r shell >/dev/null
        [[ -e $FOLDER/done ]] && cat $FOLDER/offered
    """

    def offered(self, *words):
        folder = manual("zsh", "_riglint").parent
        return set(output_of("zsh", "-f", "-c", self.TYPIST, "zsh", folder, self.SETUP, " ".join(words),
                             TERM="xterm").split())
