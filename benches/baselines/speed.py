"""Times the harness and the plain C and C++ baselines in turn, and prints the median ratios.

usage: speed.py HARNESS COURSE2048 SLIDER [ROUNDS], where the middle two are the built baselines.
It measures and never fails, so CI does not run it. Use a machine that is otherwise idle.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

SWEEP: Path = Path(__file__).resolve().parent.parent / "experiments/sweep.yaml"
HARNESS, COURSE, SLIDER = (str(Path(name).resolve()) for name in sys.argv[1:4])
ROUNDS: int = int(sys.argv[4]) if len(sys.argv) > 4 else 5


@dataclass
class Usage:
    """What a whole process printed and used."""

    stdout: str
    wall: float
    cpu: float
    peak_mib: float


def measure(*command: str) -> Usage:
    started = time.monotonic()
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    stdout = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Usage(
        stdout, time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def run(experiment: object, jobs: int = 1) -> Usage:
    """Runs an experiment, or the file of one, into empty folders."""
    if not isinstance(experiment, Path):
        Path("speed.yaml").write_text(json.dumps(experiment))
    subprocess.run(["rm", "-rf", "rows", "page"], check=True)
    file = str(experiment) if isinstance(experiment, Path) else "speed.yaml"
    return measure(
        HARNESS, "run", file, "--jobs", str(jobs), "--results", "rows", "--report", "page"
    )


def dijkstra(depth: int, order: str, runs: int, baseline_games: int) -> dict[str, float]:
    theirs = float(measure(COURSE, "avg", str(depth), str(baseline_games)).stdout.split()[-1])
    solver = {"solver": "dijkstra", "depth": depth, "propagation": "avg", "order": order}
    cpu = run({"game2048": {"runs": runs, "solvers": [solver]}}).cpu
    with open("page/game2048.csv", encoding="utf-8") as summary:
        ours = int(next(csv.DictReader(summary))["expanded_total"]) / cpu
    return {"ratio": ours / theirs, "ours, M nodes/s": ours / 1e6, "theirs": theirs / 1e6}


def slider(seed: int, strategy: str) -> dict[str, float]:
    dataset = Path(f"puzzles-{seed}")
    if not dataset.exists():
        measure(HARNESS, "slider", "generate", str(dataset), "--seed", str(seed))
    states = 200_000 if strategy == "bfs" else 100_000_000
    theirs = measure(SLIDER, strategy, str(states), *map(str, sorted(dataset.iterdir())))
    if strategy == "bfs":
        ours = run(
            {
                "slider": {
                    "dataset": str(dataset),
                    "limits": {"states": states},
                    "solvers": [{"solver": "bfs"}],
                }
            }
        )
    else:
        ours = measure(HARNESS, "slider", "solve", str(dataset), "--jobs", "1")
    return {
        "ratio": theirs.cpu / ours.cpu,
        "ours, s": ours.cpu,
        "theirs": theirs.cpu,
        "our MiB": ours.peak_mib,
    }


def threads() -> dict[str, float]:
    one, two = run(SWEEP, 1), run(SWEEP, 2)
    trials = json.loads(Path("rows/manifest.json").read_text(encoding="utf-8"))["runs"][0][
        "seconds"
    ]
    return {
        "ratio": one.wall / two.wall,
        "two threads, s": two.wall,
        "% outside trials": 100 * (1 - trials / two.wall),
    }


def summary(rounds: list[dict[str, float]]) -> str:
    by_key = {key: [figures[key] for figures in rounds] for key in rounds[0]}
    medians = "; ".join(f"{key} {statistics.median(values):.3g}" for key, values in by_key.items())
    return f"{medians}; ratios {min(by_key['ratio']):.3g} to {max(by_key['ratio']):.3g}"


def main() -> None:
    rows: dict[str, Callable[[], dict[str, float]]] = {
        "dijkstra depth 6": lambda: dijkstra(6, "layered", 200, 3),
        "dijkstra depth 3": lambda: dijkstra(3, "layered", 4000, 100),
        "best-first depth 6": lambda: dijkstra(6, "best-first", 10, 3),
        **{
            f"slider {strategy}, seed {seed}": partial(slider, seed, strategy)
            for strategy in ["suffix", "bfs"]
            for seed in [56, 101, 102]
        },
        "sweep on two threads": threads,
    }
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, row in rows.items():
            if os.environ.get("ONLY", "") in name:
                rounds = [row() for _ in range(ROUNDS)]
                print(f"{name}: {summary(rounds)}", flush=True)


if __name__ == "__main__":
    main()
