"""Measures what the harness adds to a NumPy agent's moves, with batches and without.

    python benches/batches.py

It needs the module `harness`. The agent is a small network with random weights.
"""

import argparse
import statistics
import tempfile
import time
from typing import Any

import numpy as np

import harness

BATCH = 256
GENERATOR = np.random.default_rng(0)
HIDDEN = GENERATOR.normal(size=(16, 64)).astype(np.float32)
OUTPUT = GENERATOR.normal(size=(64, 4)).astype(np.float32)


def values(boards: Any) -> Any:
    return np.maximum(boards.reshape(-1, 16).astype(np.float32) @ HIDDEN, 0) @ OUTPUT


def batched(boards: Any, legal: Any) -> Any:
    return np.where(legal, values(boards), -np.inf).argmax(axis=1)


def single(board: Any, legal_actions: list[int]) -> int:
    return legal_actions[int(values(board)[0, legal_actions].argmax())]


def microseconds_a_move(function: Any, runs: int, **keys: Any) -> tuple[float, float]:
    """By the games' own `seconds`, and by the whole call with its table and report."""
    item = {"solver": "python", "function": function, "board": "exponents", "actions": "URDL"}
    experiment = {"game2048": {"runs": runs, "solvers": [{**item, **keys}]}}
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        results = harness.run(experiment, results=f"{folder}/a", report=f"{folder}/b", jobs=1)
        whole = time.perf_counter() - started
    seconds, moves = results.table().select("seconds", "moves").sum().row(0)
    return 1e6 * seconds / moves, 1e6 * whole / moves


def agent_alone() -> float:
    """Microseconds a move, in full batches and without the harness."""
    boards = GENERATOR.integers(0, 8, (BATCH, 4, 4))
    legal = GENERATOR.random((BATCH, 4)) < 0.8
    started = time.perf_counter()
    for _ in range(5000):
        batched(boards, legal)
    return 1e6 * (time.perf_counter() - started) / (5000 * BATCH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print("µs a move, as medians: in the games, and with the table and the report")
    for place, batched_bot, single_bot in [
        ("in memory", batched, single),
        ("from a file", f"{__file__}:batched", f"{__file__}:single"),
    ]:
        rounds = [
            (
                agent_alone(),
                *microseconds_a_move(batched_bot, options.runs, batch=BATCH),
                *microseconds_a_move(single_bot, options.runs // 10, numpy=True),
            )
            for _ in range(options.rounds)
        ]
        agent, games, whole, plain_games, plain_whole = map(statistics.median, zip(*rounds))
        print(f"{place}:")
        print(f"  one board at a time  {plain_games:6.2f} {plain_whole:6.2f}")
        print(f"  batches of {BATCH}       {games:6.2f} {whole:6.2f}")
        print(f"  the harness's part   {games - agent:6.2f} {whole - agent:6.2f}")
        print(f"  times as fast        {plain_games / games:6.1f} {plain_whole / whole:6.1f}")


if __name__ == "__main__":
    main()
