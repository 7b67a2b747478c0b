"""A scratch Godot project, and the real editor to run in it."""
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from harness import CliTest


class GodotTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("project.godot", "config_version=5\n")

    def godot(self, *args):
        done = subprocess.run([os.environ["GODOT"], "--headless", "--path", str(self.dir), *map(str, args)],
                              capture_output=True, text=True, timeout=900)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("SCRIPT ERROR", done.stderr)

    def import_project(self):
        self.godot("--import")
        # Godot knows a changed file by its time, in whole seconds.
        time.sleep(1)

    def ask(self, script, question):
        """Runs a script of this folder, which reads res://question.txt and writes res://answer.txt, both JSON."""
        shutil.copy(Path(__file__).with_name(script), self.dir)
        self.write("question.txt", question)
        self.godot("--quit-after", 10, "--script", script)
        return json.loads((self.dir / "answer.txt").read_text())
