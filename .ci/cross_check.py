"""Compares the full sweep with pandas, SciPy, published figures and the challenge's dataset.

usage: cross_check.py HARNESS DATA, where the folder DATA holds dataset.zip and optimal.csv.
"""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
from scipy import stats

ROOT: Path = Path(__file__).resolve().parent.parent
VARYING: list[str] = ["run", "seconds", "cpu_seconds", "slowest_move_seconds", "batch", "checksum"]
BEST_SCORE: int = 584_271
# Mean scores at depths 0 to 6, over about 50 games each:
# github.com/SebastBake/COMP20003_A2_sturdy-robot.
PUBLISHED: dict[str, list[int]] = {
    "max": [1031, 2019, 8156, 10999, 15140, 15380, 19197],
    "avg": [1090, 1856, 6893, 11821, 13875, 19026, 21142],
}


def harness(*args: object, code: int = 0) -> str:
    ran = subprocess.run(
        [sys.argv[1], *map(str, args)], capture_output=True, text=True, check=False
    )
    assert ran.returncode == code, ran
    return ran.stdout


def check_reference(results: Path) -> None:
    """This machine gives the committed rows."""
    for table in ["game2048", "slider", "puzzles"]:
        ours, committed = (
            pd.read_parquet(folder / f"{table}.parquet").drop(columns=VARYING, errors="ignore")
            for folder in [results, ROOT / "results/reference"]
        )
        # A column that only outside programs fill changes no row of the sweep.
        filled = ours.notna().any() | ours.columns.isin(committed.columns)
        pd.testing.assert_frame_equal(ours.loc[:, filled], committed)


def check_summaries(games: pd.DataFrame, report: Path) -> None:
    summary = pd.read_csv(report / "game2048.csv", index_col="variant")
    for label, rows in games.groupby("variant"):
        for column in ["score", "max_tile"]:
            assert math.isclose(
                rows[column].mean(), summary.at[label, f"{column}_mean"], rel_tol=1e-9
            )
            assert math.isclose(rows[column].std(), summary.at[label, f"{column}_sd"], rel_tol=1e-9)


def check_published(games: pd.DataFrame) -> None:
    for (propagation, depth), rows in games.groupby(["propagation", "depth"]):
        error = rows.score.std() * math.sqrt(1 / 50 + 1 / len(rows))
        assert abs(rows.score.mean() - PUBLISHED[propagation][depth]) < 3 * error, (
            propagation,
            depth,
        )


def check_compare(games: pd.DataFrame, results: Path) -> None:
    labels = [f"dijkstra(depth=5,propagation={propagation})" for propagation in ["max", "avg"]]
    first, second = (games[games.variant == label].score.to_numpy() for label in labels)
    ours, theirs = (
        json.loads(harness("compare", results, *labels, "--json")),
        stats.ttest_rel(second, first),
    )
    low, high = theirs.confidence_interval()
    for key, expected in {"p_value": theirs.pvalue, "ci_low": low, "ci_high": high}.items():
        assert math.isclose(ours[key], expected, rel_tol=1e-7), key


def check_rewritten(results: Path, copy: Path) -> None:
    """Tables that other tools have saved again still open, and a score changed there is caught."""
    shutil.copytree(results, copy)
    for path in copy.glob("*.parquet"):
        pq.write_table(pq.read_table(path), path, compression="gzip")
    harness("verify", copy, "--sample", 50)
    for path in copy.glob("*.parquet"):
        table = pd.read_parquet(path).sample(frac=1, random_state=0)
        table.astype(
            {name: "category" for name in ["variant", "outcome"] if name in table}
        ).to_parquet(path)
    harness("verify", copy, "--sample", 50)
    for path in copy.glob("*.parquet"):
        table = pd.read_parquet(path)
        for name in table.select_dtypes("integer"):
            table[name] = pd.to_numeric(table[name], downcast="integer")
        table.to_parquet(path)
    harness("verify", copy, "--sample", 50)
    games = pd.read_parquet(copy / "game2048.parquet").astype({"score": "int64"})
    games.assign(score=games.score + 4 * (games.seed == 1)).to_parquet(copy / "game2048.parquet")
    assert " 14 differences" in harness("verify", copy, "--sample", 50, code=1)


def check_plain_strings(results: Path) -> None:
    path = results / "game2048.parquet"
    assert len(pd.read_parquet(path, filters=[("depth", "==", 6)])) == 2000
    assert pq.read_table(path).sort_by("variant").schema.field("variant").type == "string"


def check_numpy(scratch: Path) -> None:
    """A bot that takes, draws and returns NumPy's values plays the same on any threads."""
    (scratch / "agent.py").write_text(
        "def act(board, legal_actions):\n"
        "    import numpy as np\n"
        "    assert board.shape == (4, 4, 16)\n"
        "    return np.random.choice(legal_actions), {'empty': board[:, :, 0].sum()}\n"
    )
    bot = {"solver": "python", "function": "agent.py:act", "actions": "URDL"}
    bot |= {"board": "onehot", "numpy": "true", "python": sys.executable}
    (scratch / "agent.yaml").write_text(json.dumps({"game2048": {"runs": 6, "solvers": [bot]}}))
    tables = []
    for jobs in [1, 3]:
        folder = scratch / f"agent-{jobs}"
        folders = ["--results", folder, "--report", folder / "report"]
        harness("run", scratch / "agent.yaml", "--jobs", jobs, *folders)
        tables.append(pd.read_parquet(folder / "game2048.parquet")[["actions", "metric_empty"]])
    pd.testing.assert_frame_equal(*tables)


def check_tasks(results: Path) -> None:
    harness("run", ROOT / "examples/tsp/tsp.yaml", "--results", results, "--report", results / "r")
    rows = pd.read_parquet(results / "tasks.parquet")
    best = rows.groupby(["instance", "seed"]).score.transform("min")
    rows["relative"] = 1 + (rows.score - best) / rows.score
    means = rows.groupby(["variant", "instance"]).relative.mean()
    ranking = json.loads((results / "r/summary.json").read_text())["tasks"]["ranking"]
    for entry in ranking:
        assert math.isclose(entry["value"], means[entry["variant"]].mean())

    labels = ["nearest", "two-opt(passes=1)"]
    ours = json.loads(harness("compare", results, *labels, "--json"))
    theirs = stats.ttest_rel(means[labels[1]], means[labels[0]])
    assert math.isclose(ours["p_value"], theirs.pvalue, rel_tol=1e-7)
    assert math.isclose(ours["ci_low"], theirs.confidence_interval().low, rel_tol=1e-7)


def check_dataset(results: Path, report: Path, data: Path, scratch: Path) -> None:
    puzzles = pd.read_parquet(results / "slider.parquet")
    shortest = pd.read_csv(data / "optimal.csv", index_col="filename").length
    proven = puzzles[puzzles.optimal]
    assert set(proven.variant) == {"bfs", "idastar", "astar(weight=1)", "bidirectional"}
    assert (proven.length == proven.filename.map(shortest)).all()

    # A puzzle's hash ignores the order of its tiles, which is all that may differ.
    section = {
        "dataset": str(data / "dataset.zip"),
        "limits": {"states": 1},
        "solvers": [{"solver": "bfs"}],
    }
    (scratch / "zip.yaml").write_text(json.dumps({"slider": section}))
    harness(
        "run",
        scratch / "zip.yaml",
        "--results",
        scratch / "zip",
        "--report",
        scratch / "zip-report",
    )
    ours, theirs = (
        pd.read_parquet(folder / "puzzles.parquet")[["filename", "puzzle"]]
        for folder in [results, scratch / "zip"]
    )
    pd.testing.assert_frame_equal(ours, theirs)

    harness("slider", "solve", data / "dataset.zip", "--output", scratch / "solved.csv")
    for submission in [report / "submission.csv", scratch / "solved.csv"]:
        assert (
            json.loads(harness("slider", "score", data / "dataset.zip", submission, "--json"))[
                "score"
            ]
            == BEST_SCORE
        )


def main() -> None:
    data = Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        results, report = scratch / "results", scratch / "report"
        harness("run", ROOT / "experiments/sweep.yaml", "--results", results, "--report", report)
        games = pd.read_parquet(results / "game2048.parquet")
        check_reference(results)
        check_summaries(games, report)
        check_published(games)
        check_compare(games, results)
        check_plain_strings(results)
        check_rewritten(results, scratch / "rewritten")
        check_numpy(scratch)
        check_tasks(scratch / "tsp")
        if data.is_dir():
            check_dataset(results, report, data, scratch)
        else:
            print(f"skipped the checks against the challenge's dataset: there is no {sys.argv[2]}")
    print("cross-checks passed")


if __name__ == "__main__":
    main()
