"""Runs real SAT solvers, and imports a real competition. pandas must get the same figures.

usage: competition_check.py HARNESS DATA, where the folder DATA holds sat2024.csv.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

ROOT: Path = Path(__file__).resolve().parent.parent
# The PAR-2 and solved count that the SAT Competition 2024 publishes for its main track.
PUBLISHED: dict[str, tuple[float, int]] = {
    "virtual best": (1681.30, 347),
    "kissat-sc2024": (2788.13, 306),
    "Kissat_MAB-DC": (3435.23, 290),
    "hKis-bva": (3461.15, 285),
}


def harness(*args: object) -> None:
    subprocess.run([sys.argv[1], *map(str, args)], stdout=subprocess.DEVNULL, check=True)


def checked_figures(report: Path, times: pd.DataFrame, limit: int) -> dict[str, tuple[float, int]]:
    """Each variant's PAR-2 and solved count. `times` has a column for each."""
    summary = json.loads((report / "summary.json").read_text())["tasks"]
    entries = {entry["variant"]: entry for entry in summary["ranking"]}
    entries["virtual best"] = summary["virtual_best"]
    times["virtual best"] = times.min(axis="columns")
    assert set(entries) == set(times.columns)
    for name, entry in entries.items():
        assert math.isclose(entry["value"], times[name].fillna(2 * limit).mean()), name
        assert entry["failed"] == times[name].isna().sum(), name
    assert (report / "tasks-cactus.svg").exists()
    return {
        name: (round(entry["value"], 2), len(times) - entry["failed"])
        for name, entry in entries.items()
    }


def check_example(results: Path) -> None:
    harness("run", ROOT / "examples/sat/sat.yaml", "--results", results, "--report", results / "r")
    rows = pd.read_parquet(results / "tasks.parquet")
    assert set(rows.answer.dropna()) == {"SAT", "UNSAT"}
    assert set(rows.outcome) == {"finished", "time_limit"}
    rows["time"] = rows.cpu_seconds.where(rows.outcome == "finished")
    checked_figures(results / "r", rows.pivot(index="instance", columns="variant").time.copy(), 1)


def check_import(results: Path, table: Path) -> None:
    harness("import", table, "--results", results, "--minimize", "seconds", "--limit", 5000)
    harness("report", results, "--report", results / "r")
    times = pd.read_csv(table).pivot(index="instance", columns="variant", values="seconds")
    figures = checked_figures(results / "r", times, 5000)
    assert PUBLISHED.items() <= figures.items(), figures


def main() -> None:
    table = Path(sys.argv[2]) / "sat2024.csv"
    with tempfile.TemporaryDirectory() as name:
        check_example(Path(name) / "example")
        if table.exists():
            check_import(Path(name) / "imported", table)
        else:
            print(f"skipped the check against a real competition: there is no {table}")
    print("competition checks passed")


if __name__ == "__main__":
    main()
