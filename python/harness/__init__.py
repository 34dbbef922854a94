"""Tells which solver is better, by how much, and whether to believe it.

    import harness

    results = harness.evaluate(lambda board, legal: legal[0], runs=1000)
    results.table()

This module runs the `harness` program, which plays the games and does the statistics.
"""

from harness._experiments import Interrupted, evaluate, open, run
from harness._program import Error
from harness._results import Plot, Results

__all__ = ["Error", "Interrupted", "Plot", "Results", "evaluate", "open", "run"]
