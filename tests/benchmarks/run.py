"""Times riglint beside its baselines, and as its input grows, and prints Markdown tables. See docs/speed.md."""
import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from make_rig import make_glb

CURVES = ["--curves", "--format", "json"]
# What grows tenfold, the smaller rig, and riglint's flags.
GROWTH = [
    ("frames", {"frames": 1000}, CURVES),
    ("triangles", {"triangles": 50_000}, CURVES),
    ("bones", {"bones": 500, "frames": 200}, CURVES),
    ("bones", {"bones": 300, "limbs": 1, "scaled": True}, ["--format", "json"]),
]
FILM = {"bones": 1000, "triangles": 500_000, "frames": 240, "limbs": 20}


class Bench:
    def __init__(self, scratch, runs):
        self.scratch, self.runs = scratch, runs

    def seconds(self, *commands):
        """Each whole process's median time. They take turns, so that a slow spell on the machine hits all alike."""
        results = self.scratch / "times.json"
        lines = [shlex.join(map(str, command)) for command in commands]
        subprocess.run(["hyperfine", "-N", "--ignore-failure", "--runs", "1", "--export-json", results,
                        *lines * self.runs], check=True, capture_output=True)
        runs = json.loads(results.read_text())["results"]
        if failed := [run["command"] for run in runs if run["exit_codes"][0] not in (0, 1)]:
            raise SystemExit(f"failed: {failed[0]}")
        return [statistics.median(run["min"] for run in runs[i::len(lines)]) for i in range(len(lines))]

    def megabytes(self, *command):
        """The peak resident memory."""
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True, check=False)
        return int(done.stderr.split()[-1]) / 1024

    def rig(self, name, **size):
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(make_glb(**size))
        return path


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds > 0.01 else f"{seconds * 1000:.3f} ms"


def against_baselines(bench, build, rig, baselines):
    scripts = bench.scratch / "baselines"
    shutil.copytree(baselines, scripts, copy_function=shutil.copyfile)
    scripts.chmod(0o755)
    subprocess.run(["npm", "install", "--silent"], cwd=scripts, check=True)
    riglint = build / "riglint"
    alone = shlex.join(map(str, [riglint, rig, *CURVES, "--jobs", 1]))
    check, validator, one_job, two_jobs, two_processes, three = bench.seconds(
        [riglint, rig], ["node", scripts / "validate.mjs", rig], [riglint, rig, *CURVES, "--jobs", 1],
        [riglint, rig, *CURVES, "--jobs", 2], ["sh", "-c", f"{alone} & {alone}; wait"],
        ["node", scripts / "skin.mjs", rig])
    silhouettes = json.loads(subprocess.run([build / "silhouette_benchmark", rig, "--benchmark_format=json"],
                                            capture_output=True, check=True).stdout)["benchmarks"]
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


def growth(bench, riglint):
    def compare(what, flags, small, large):
        times = bench.seconds(*([riglint, path, *flags, "--jobs", 1] for path in (small, large)))
        memory = [bench.megabytes(riglint, path, *flags, "--jobs", 1) for path in (small, large)]
        row(what, f"{ms(times[0])} to {ms(times[1])}", f"{times[1] / times[0]:.1f}×",
            f"{memory[0]:.0f} to {memory[1]:.0f} MB")

    table("Ten times the", "Time", "Grows", "Peak memory")
    for grown, size, flags in GROWTH:
        what = f"{grown}{', all scaled, in one chain' if 'scaled' in size else ''}, from {size[grown]:,}"
        larger = {**size, grown: 10 * size[grown]}
        compare(what, flags, bench.rig("small.glb", **size), bench.rig("large.glb", **larger))
    one = bench.rig("few/0.glb")
    for folder, count in (("few", 20), ("many", 200)):
        (bench.scratch / folder).mkdir(exist_ok=True)
        for i in range(folder == "few", count):
            shutil.copyfile(one, bench.scratch / folder / f"{i}.glb")
    compare("files, from 20", CURVES, bench.scratch / "few", bench.scratch / "many")


def film(bench, riglint):
    table("1,000 bones, 500,000 triangles, 240 frames", "Time", "Peak memory")
    for what, scaled, flags in (("default check, no scale keys", False, []), ("with `--curves`", False, CURVES),
                                ("default check, every bone scaled and at fault", True, [])):
        rig = bench.rig("film.glb", **FILM, scaled=scaled)
        row(what, ms(*bench.seconds([riglint, rig, *flags])), f"{bench.megabytes(riglint, rig, *flags):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a release build, with its tests")
    parser.add_argument("--rig", type=Path, help="a GLB to time against the baselines")
    parser.add_argument("--baselines", type=Path, help="a folder with package.json, skin.mjs and validate.mjs")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    build = options.build.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.runs)
        if options.rig and options.baselines:
            against_baselines(bench, build, options.rig, options.baselines)
        growth(bench, build / "riglint")
        film(bench, build / "riglint")


if __name__ == "__main__":
    main()
