"""A report replaces nothing but an earlier report."""
from harness import CliTest
from repository import arm

from make_glb import hero_gltf

COMMANDS = (["check", "a.json", "-o", "{}"], ["check", ".", "--report", "html={}"],
            ["diff", "a.json", "b.json", "-o", "{}"], ["fix", "a.json", "--dry-run", "--report", "json={}"])


class Outputs(CliTest):
    def setUp(self):
        super().setUp()
        self.write("a.json", arm())
        self.write("b.json", arm())

    def assert_kept(self, name, *args):
        before = (self.dir / name).read_bytes()
        self.assertIn("will not write", self.riglint(*(word.format(name) for word in args), status=2).stderr)
        self.assertEqual((self.dir / name).read_bytes(), before)

    def test_art_is_kept(self):
        self.riglint("a.json", "--format", "json", "-o", "run.json")
        for name, content in {"hero.blend": "BLENDER", "hero.ma": "//Maya ASCII", "hero.tscn": "[gd_scene]",
                              "hero.anim": "%YAML", "level.unity": "%YAML", "renamed": "BLENDER",
                              "mesh.dat": b"\1\0\0\0\0", "skin.png": "PNG", "a.fbx.meta": "guid: 1",
                              "clash.json": "<<<<<<< HEAD\n{}",
                              "pointer.dat": "version https://git-lfs.github.com/spec/v1\n",
                              "clips.json": {"riglint": 1, "clips": []}}.items():
            path = self.write(name, content)
            for command in (*COMMANDS, ["merge", "run.json", "-o", "{}"]):
                with self.subTest(name=name, command=command):
                    self.assert_kept(name, *command)
            self.assert_kept(name, "a.json", "--write-baseline", "{}")
            path.unlink()

    def test_what_the_run_reads_is_kept_under_any_name(self):
        self.write("my.cfg", 'fail_on = "never"\n')
        (self.dir / "link.txt").symlink_to("my.cfg")
        self.write("notes.txt", "no clips")
        for command in COMMANDS:
            with self.subTest(command):
                self.assert_kept("my.cfg", *command, "--config", "my.cfg")
                self.assert_kept("link.txt", *command, "--config", "my.cfg")
                self.assert_kept("notes.txt", *command, "--clips-from", "notes.txt")
        self.assert_kept("notes.txt", "a.json", "notes.txt", "-o", "{}")
        document, _ = hero_gltf()
        document["buffers"][0]["uri"] = "notes.dat"
        self.write("hero.gltf", document)
        self.write("notes.dat", "text")
        self.assert_kept("notes.dat", ".", "-o", "{}")

    def test_an_earlier_report_is_replaced(self):
        for form in ("text", "json", "html", "sarif", "junit", "github", "gitlab"):
            for name in ("report.xml", "report.json", "report"):
                self.riglint(".", "--format", form, "-o", name, status=1)
