"""Builds the harness and the plain C and C++ programs beside this file, times them in turn, and
prints the median ratios. Use a machine that is otherwise idle."""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
ROOT: Path = HERE.parent.parent
SWEEP: Path = ROOT / "experiments/sweep.yaml"
# These lie in the scratch folder, which is the working directory.
HARNESS: str = "./harness"
COURSE: str = "./course2048"
SLIDER: str = "./slider"


@dataclass
class Usage:
    """What a whole process printed and used, in seconds."""

    stdout: str
    wall: float
    cpu: float


@dataclass
class Round:
    """One figure for each side, and how many times as fast the harness was."""

    ours: float
    theirs: float
    unit: str
    ratio: float


def build(harness: Path | None) -> None:
    if harness is None:
        cargo = ["cargo", "build", "--release", "--locked", "--target-dir", "target"]
        subprocess.run(cargo, cwd=ROOT, check=True)
    os.symlink(harness or ROOT / "target/release/harness", HARNESS)
    subprocess.run(["cc", "-O3", HERE / "course2048.c", "-o", COURSE], check=True)
    subprocess.run(["c++", "-O3", "-std=c++20", HERE / "slider.cpp", "-o", SLIDER], check=True)


def measure(*command: str) -> Usage:
    started, before = time.monotonic(), os.times()
    stdout = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    after = os.times()
    user = after.children_user - before.children_user
    system = after.children_system - before.children_system
    return Usage(stdout, wall=time.monotonic() - started, cpu=user + system)


def run(experiment: Path, jobs: int = 1) -> Usage:
    """Runs an experiment into empty folders."""
    shutil.rmtree("rows", ignore_errors=True)
    folders = ["--results", "rows", "--report", "page"]
    return measure(HARNESS, "run", str(experiment), "--jobs", str(jobs), *folders)


def written(experiment: object) -> Path:
    path = Path("speed.yaml")
    path.write_text(json.dumps(experiment), encoding="utf-8")
    return path


def last_run() -> dict[str, str]:
    manifest = json.loads(Path("rows/manifest.json").read_text(encoding="utf-8"))
    return dict(manifest["runs"][0])


def dijkstra(depth: int, order: str, our_games: int, their_games: int) -> Round:
    theirs = float(measure(COURSE, "avg", str(depth), str(their_games)).stdout.split()[-1])
    solver = {"solver": "dijkstra", "depth": depth, "propagation": "avg", "order": order}
    cpu = run(written({"game2048": {"runs": our_games, "solvers": [solver]}})).cpu
    with open("page/game2048.csv", encoding="utf-8") as summary:
        ours = int(next(csv.DictReader(summary))["expanded_total"]) / cpu
    return Round(ours / 1e6, theirs / 1e6, "M nodes/s", ratio=ours / theirs)


def slider(strategy: str, seed: int) -> Round:
    dataset = Path("puzzles")
    if not dataset.exists():
        measure(HARNESS, "slider", "generate", str(dataset), "--seed", str(seed))
    states = 200_000 if strategy == "bfs" else 100_000_000
    theirs = measure(SLIDER, strategy, str(states), *map(str, sorted(dataset.iterdir())))
    if strategy == "bfs":
        solvers = [{"solver": "bfs"}]
        section = {"dataset": str(dataset), "limits": {"states": states}, "solvers": solvers}
        ours = run(written({"slider": section}))
    else:
        ours = measure(HARNESS, "slider", "solve", str(dataset), "--jobs", "1")
    return Round(ours.cpu, theirs.cpu, "s", ratio=theirs.cpu / ours.cpu)


def threads() -> Round:
    one, two = run(SWEEP, jobs=1), run(SWEEP, jobs=2)
    return Round(two.wall, one.wall, "s", ratio=one.wall / two.wall)


def summary(rounds: list[Round]) -> str:
    ratios = [each.ratio for each in rounds]
    ours = statistics.median(each.ours for each in rounds)
    theirs = statistics.median(each.theirs for each in rounds)
    spread = f"{min(ratios):.3g} to {max(ratios):.3g}"
    figures = f"{ours:.3g} against {theirs:.3g} {rounds[0].unit}"
    return f"{statistics.median(ratios):.3g}× ({spread}); {figures}"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="of each comparison (default: 5)")
    parser.add_argument("--only", default="", help="the comparisons with this in their name")
    parser.add_argument("--seed", type=int, default=56, help="of the puzzles (default: 56)")
    parser.add_argument("--harness", type=Path, help="time this program, and do not build one")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    return options


def main() -> None:
    options = arguments()
    harness = options.harness and options.harness.resolve()
    comparisons: dict[str, Callable[[], Round]] = {
        "dijkstra depth 6": partial(dijkstra, 6, "layered", our_games=200, their_games=3),
        "dijkstra depth 3": partial(dijkstra, 3, "layered", our_games=4000, their_games=100),
        "best-first depth 6": partial(dijkstra, 6, "best-first", our_games=10, their_games=3),
        "slider solve": partial(slider, "suffix", options.seed),
        "slider bfs": partial(slider, "bfs", options.seed),
        "sweep on two threads": threads,
    }
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        build(harness)
        run(written({"game2048": {"runs": 1, "solvers": [{"solver": "dijkstra"}]}}))
        print(f"{last_run()['processor']}, {last_run()['instruction_set']}", flush=True)
        for name, compare in comparisons.items():
            if options.only in name:
                rounds = [compare() for _ in range(options.rounds)]
                print(f"{name}: {summary(rounds)}", flush=True)


if __name__ == "__main__":
    main()
