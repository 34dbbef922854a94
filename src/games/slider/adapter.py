"""The Tile-Slider part of the Python adapter: a puzzle as text that also has its parts."""

from collections.abc import Callable
from typing import Any


class Puzzle(str):
    """The text of a puzzle's file. Cells are (row, column), counted from 0."""

    rows: int
    cols: int
    grid: list[str]
    sources: list[tuple[int, int]]
    destinations: list[tuple[int, int]]
    colours: list[int]


def to_puzzle(message: dict[str, Any]) -> Puzzle:
    puzzle = Puzzle(message["text"])
    puzzle.grid = message["grid"]
    puzzle.rows, puzzle.cols = len(puzzle.grid), len(puzzle.grid[0])
    puzzle.sources = [(row, col) for row, col in message["sources"]]
    puzzle.destinations = [(row, col) for row, col in message["destinations"]]
    puzzle.colours = message["colours"]
    return puzzle


def make_translator(options: dict[str, str]) -> tuple[Callable[[Any], Any], list[str]]:
    return to_puzzle, []
