"""Times riglint beside its baselines, and as its input grows, and prints the tables for docs/measurements.md."""
import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from make_projects import (UNITY_HEAD, UNITY_PROJECT, godot_game, unity_asset, unity_character, unity_game, unity_hero,
                           unity_props)
from make_rig import make_glb
from make_scene import Level, leaning_signs, stacked_deformers, tile_map, wardrobe

CURVES = ["--curves", "--format", "json"]
# What grows tenfold, the smaller rig, and riglint's flags.
GROWTH = [
    ("frames", {"frames": 1000}, CURVES),
    ("triangles", {"triangles": 50_000}, CURVES),
    ("bones", {"bones": 500, "frames": 200}, CURVES),
    ("bones", {"bones": 300, "limbs": 1, "scaled": True}, ["--format", "json"]),
]
FILM = {"bones": 1000, "triangles": 500_000, "frames": 240, "limbs": 20}

# Each level's description, what it is made of, its format and riglint's flags.
LEVELS = [
    ("one clip each", {}, "glb", []),
    ("skinned, under one root", {"skinned": True, "under_root": True}, "glb", []),
    ("each with three faults", {"faulty": True}, "glb", []),
    ("the same, `--engine unreal`", {"faulty": True}, "glb", ["--engine", "unreal"]),
    ("the same, `--engine godot`", {"faulty": True}, "glb", ["--engine", "godot"]),
    ("the same, `--select all`", {"faulty": True}, "glb", ["--select", "all"]),
    ("the same, native, under one root", {"faulty": True, "under_root": True}, "native", []),
    ("the same, FBX", {"faulty": True}, "fbx", []),
    ("all at fault in one clip", {"faulty": True, "under_root": True, "one_clip": True}, "glb", []),
]
# A command is not run again once it has taken this long in all, so that the slow ones do not hold up the tables.
SECONDS_EACH = 2
LEAST_RUNS = 3


class Bench:
    def __init__(self, scratch, riglint, runs, processor_time):
        self.scratch, self.riglint, self.runs, self.processor_time = scratch, riglint, runs, processor_time

    def once(self, command, folder, statuses):
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise SystemExit(f"exit {process.returncode} from {shlex.join(map(str, command))}")
        return usage.ru_utime + usage.ru_stime if self.processor_time else elapsed

    def seconds(self, *commands, folder=None, statuses=(0, 1)):
        """Each whole process's median time. They take turns, so that a slow spell on the machine hits all alike."""
        times = [[] for _ in commands]
        for run in range(self.runs):
            for command, own in zip(commands, times):
                if run < LEAST_RUNS or sum(own) < SECONDS_EACH:
                    own.append(self.once(command, folder or self.scratch, statuses))
        return [statistics.median(own) for own in times]

    def megabytes(self, *command):
        """The peak resident memory. A child of this process would start out with this one's."""
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], cwd=self.scratch,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode not in (0, 1):
            raise SystemExit(done.stderr)
        return int(done.stderr.split()[-1]) / 1024

    def alone(self, *arguments):
        """riglint on one thread."""
        return [self.riglint, *arguments, "--jobs", 1]

    def write(self, name, content):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def project(self, folder, files):
        for name, content in files.items():
            self.write(f"{folder}/{name}", content)
        return folder

    def rig(self, name, **size):
        return self.write(name, make_glb(**size))


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds > 0.001 else f"{seconds * 1000:.3f} ms"


def against_baselines(bench, rig):
    scripts = bench.scratch / "baselines"
    shutil.copytree(Path(__file__).with_name("baselines"), scripts)
    subprocess.run(["npm", "install", "--silent"], cwd=scripts, check=True)
    riglint = bench.riglint
    alone = shlex.join(map(str, [riglint, rig, *CURVES, "--jobs", 1]))
    check, validator, one_job, two_jobs, two_processes, three = bench.seconds(
        [riglint, rig], ["node", scripts / "validate.mjs", rig], [riglint, rig, *CURVES, "--jobs", 1],
        [riglint, rig, *CURVES, "--jobs", 2], ["sh", "-c", f"{alone} & {alone}; wait"],
        ["node", scripts / "skin.mjs", rig])
    for script in ("validate.mjs", "skin.mjs"):  # Node.js exits with 1 where a script fails
        bench.once(["node", scripts / script, rig], scripts, (0,))
    silhouettes = json.loads(subprocess.check_output(
        [riglint.with_name("silhouette_benchmark"), rig, "--benchmark_format=json"],
        stderr=subprocess.DEVNULL))["benchmarks"]
    table("riglint", "Time", "Baseline", "Time", "Faster by")
    for what, ours, baseline, theirs in (
            ("default check", check, "the Khronos validator", validator),
            ("`--curves --format json --jobs 1`", one_job, "three.js, only posing and skinning", three),
            ("the same with `--jobs 2`", two_jobs, "`--jobs 1`", one_job),
            ("control: two `--jobs 1` processes at once, per file", two_processes / 2, "`--jobs 1`", one_job),
            (f"one silhouette, within {silhouettes[1]['worst_error_percent']:.2f}%", silhouettes[0]["real_time"] / 1e6,
             "Clipper's exact union", silhouettes[1]["real_time"] / 1e6)):
        row(what, ms(ours), baseline, ms(theirs), f"{theirs / ours:,.{2 if theirs < 100 * ours else 0}f}×")
    print(f"\nPeak memory with `--curves`: {bench.megabytes(riglint, rig, *CURVES):.0f} MB.")


def row_of_growth(bench, what, flags, small, large):
    times = bench.seconds(*(bench.alone(path, *flags) for path in (small, large)))
    memory = [bench.megabytes(*bench.alone(path, *flags)) for path in (small, large)]
    row(what, f"{ms(times[0])} to {ms(times[1])}", f"{times[1] / times[0]:.1f}×",
        f"{memory[0]:.0f} to {memory[1]:.0f} MB")


def growth(bench, _):
    table("Ten times the", "Time", "Grows", "Peak memory")
    for grown, size, flags in GROWTH:
        what = f"{grown}{', all scaled, in one chain' if 'scaled' in size else ''}, from {size[grown]:,}"
        larger = {**size, grown: 10 * size[grown]}
        row_of_growth(bench, what, flags, bench.rig("small.glb", **size), bench.rig("large.glb", **larger))
    one = make_glb()
    for folder, count in (("few", 20), ("many", 200)):
        for i in range(count):
            bench.write(f"{folder}/{i}.glb", one)
    row_of_growth(bench, "files, from 20", CURVES, "few", "many")


def levels(bench, _):
    table("Ten times the props", "Time", "Grows", "Peak memory")
    for what, kind, form, flags in LEVELS:
        suffix = "json" if form == "native" else form
        few = 50 if "faulty" in kind else 150  # an area finding has every frame's silhouette measured
        row_of_growth(bench, f"{what}, from {few}", flags, *(
            bench.write(f"level{props}.{suffix}", getattr(Level(props, **kind), form)()) for props in (few, 10 * few)))
    table("Other scenes", "Time", "Grows", "Peak memory")
    row_of_growth(bench, "props with a deformer each, in one clip, from 300 to 3,000", [], *(
        bench.write(f"deformed{props}.json", Level(props, one_clip=True).native(deformed=True))
        for props in (300, 3000)))
    row_of_growth(bench, "deformers on one ball, from 20 to the limit of 200", [], *(
        bench.write(f"stack{count}.json", stacked_deformers(count)) for count in (20, 200)))
    row_of_growth(bench, "rest-pose findings, and as many clips, from 50 to 500", [], *(
        bench.write(f"signs{count}.json", leaning_signs(count)) for count in (50, 500)))
    row_of_growth(bench, "Spine skins, from 40 to 200", [], *(
        bench.write(f"wardrobe{skins}.json", wardrobe(skins)) for skins in (40, 200)))
    refusal = bench.seconds(bench.alone(bench.write("stack.json", stacked_deformers(3000))), statuses=(2,))
    print(f"\n3,000 deformers on one ball are refused in {ms(*refusal)}.")


def add_library(bench, folder, count):
    """Small rigs at fault, 25 to a folder. Returns their paths within `folder`."""
    paths = [f"Characters/group{i // 25}/chest{i}.glb" for i in range(count)]
    chest = Level(1, faulty=True).glb()
    for path in paths:
        bench.write(f"{folder}/{path}", chest)
    return paths


def add_repository(bench, folder):
    """500 rigs among 20,000 other files, one of which has changed since the last commit."""
    add_library(bench, folder, 500)
    kinds = ("cs", "png", "mat", "wav", "png.meta")
    others = [bench.write(f"{folder}/Source/area{i // 1000}/part{i // 40}/file{i}.{kinds[i % len(kinds)]}", f"{i % 7}")
              for i in range(20_000)]
    for command in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        subprocess.run(["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid",
                        "-c", "gc.auto=0", "-c", "commit.gpgsign=false", *command],
                       cwd=bench.scratch / folder, check=True, capture_output=True)
    others[0].write_text("changed")


def projects(bench, rig):
    def compare(what, folder, arguments, against, other_arguments):
        times = bench.seconds(bench.alone(*arguments), bench.alone(*other_arguments), folder=bench.scratch / folder)
        row(what, ms(times[0]), against, ms(times[1]), f"{times[0] / times[1]:.2f}×")

    table("In a project", "Time", "Against", "Time", "Ratio")
    add_repository(bench, "game")
    compare("500 rigs among 20,000 other files", "game", ["."], "the rigs alone", ["Characters"])
    compare("`--changed` there, with no rig changed", "game", ["--changed", "HEAD"], "a whole run", ["."])
    paths = add_library(bench, "waived", 3000)
    bench.write("waived/none.toml", "")
    bench.write("waived/all.toml", "".join(f'[[allow]]\nfiles = ["{path}"]\ncheck = "shear"\n' for path in paths))
    compare("3,000 rigs, each with a waiver", "waived", [".", "--config", "all.toml"], "no waiver",
            [".", "--config", "none.toml"])
    compare("the HTML report of 500 rigs", "game", ["Characters", "--format", "html"], "the text", ["Characters"])
    if rig:
        compare(f"the HTML report of {rig.name}", ".", [rig, "--format", "html"], "the text", [rig])

    table("What is not read", "Time", "Peak memory")
    bench.rig("mapped/hero.glb")
    bench.write("mapped/world.json", tile_map(20))
    textured = bench.rig("textured.glb", texture_bytes=400_000_000)
    os.truncate(textured, textured.stat().st_size + 400_000_000)
    for what, path in (("a 20 MB tile map beside a rig", "mapped"), ("400 MB of textures in a GLB", textured)):
        row(what, ms(*bench.seconds(bench.alone(path))), f"{bench.megabytes(*bench.alone(path)):.0f} MB")


def film(bench, _):
    table("1,000 bones, 500,000 triangles, 240 frames", "Time", "Peak memory")
    still, scaled = (bench.rig(f"film{scaled}.glb", **FILM, scaled=scaled) for scaled in (False, True))
    for what, arguments in (("default check, no scale keys", [still]), ("with `--curves`", [still, *CURVES]),
                            ("default check, every bone scaled and at fault", [scaled])):
        command = [bench.riglint, *arguments]
        row(what, ms(*bench.seconds(command)), f"{bench.megabytes(*command):.0f} MB")


def godot_import(bench, rig):
    """Each import starts with no cache, as it does after an export."""
    if not (rig and os.environ.get("GODOT")):
        print("\nGodot's import is timed only with --rig, and with its program in GODOT.")
        return
    folder = bench.write(f"imported/{rig.name}", rig.read_bytes()).parent
    bench.write("imported/project.godot", "config_version=5\n")
    script = 'rm -rf .godot ./*.import && exec "$0" --headless --path "$PWD" --import'
    engine = ["sh", "-c", script, os.environ["GODOT"]]
    (theirs,) = bench.seconds(engine, folder=folder, statuses=(0,))
    if not (folder / f"{rig.name}.import").exists():
        raise SystemExit(f"Godot did not import {rig.name}")
    (ours,) = bench.seconds([bench.riglint, rig.name, "--engine", "godot"], folder=folder)
    table("riglint", "Time", "Baseline", "Time", "Faster by")
    row(f"{rig.name}, `--engine godot`", ms(ours), "Godot's headless import", ms(theirs), f"{theirs / ours:.0f}×")


def godot(bench, _):
    table("Ten times the Godot scenes", "Time", "Grows", "Peak memory")
    for what, scenes, animated in (("from 500, of which 5 have a player", 500, 5), ("from 100, all animated", 100, 50)):
        row_of_growth(bench, what, [], *(
            bench.project(f"godot{scenes}x{times}", godot_game(times * scenes, times * animated)) for times in (1, 10)))


def unity(bench, _):
    game = bench.project("unity", unity_game(50_000, 200))
    read = ["sh", "-c", r"find . \( -name '*.meta' -o -name '*.prefab' -o -name '*.unity' \) -exec cat {} +"]
    default, alone, theirs = bench.seconds([bench.riglint, "."], bench.alone("."), read, folder=bench.scratch / game)
    table("50,000 Unity files, with 200 animated prefabs", "Time", "Against reading its `.meta`s, prefabs and scenes")
    for what, ours in (("default check", default), ("with `--jobs 1`", alone)):
        row(what, ms(ours), f"{ours / theirs:.2f}× of {ms(theirs)}")

    table("Ten times the Unity prefabs", "Time", "Grows", "Peak memory")
    row_of_growth(bench, "from 200, all animated", [],
                  *(bench.project(f"unity{count}", unity_game(0, count)) for count in (200, 2000)))

    scene = UNITY_HEAD + unity_hero("Hero.controller") + unity_props(20_000_000 // len(unity_props(1, first=100_000)))
    level = bench.project("level", {**UNITY_PROJECT, **unity_character("Hero"), **unity_asset("Level.unity", scene)})
    command = bench.alone(f"{level}/Assets/Level.unity")
    print(f"\nA 20 MB scene takes {ms(*bench.seconds(command))} and {bench.megabytes(*command):.0f} MB.")


TABLES = {"baselines": against_baselines, "growth": growth, "film": film, "levels": levels, "projects": projects,
          "godot-import": godot_import, "godot": godot, "unity": unity}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a release build, with its tests")
    parser.add_argument("--rig", type=Path, help="a character in one GLB file; without it, no baseline is timed")
    parser.add_argument("--only", choices=TABLES, action="append", help="these tables alone")
    parser.add_argument("--runs", type=int, default=11, help="the most times that one command is run")
    parser.add_argument("--processor-time", action="store_true", help="in place of the clock's, on a busy machine")
    options = parser.parse_args()
    if options.runs < 1 or ("baselines" in (options.only or []) and not options.rig):
        parser.error("--runs must be 1 or more, and the baselines need --rig")
    rig = options.rig and options.rig.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.build.resolve() / "riglint", options.runs, options.processor_time)
        for name in options.only or TABLES:
            if rig or name != "baselines":
                TABLES[name](bench, rig)


if __name__ == "__main__":
    main()
