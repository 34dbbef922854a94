"""What a run has stored, and the questions that can be asked of it."""

from __future__ import annotations

import base64
import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness._program import Error, flags, output_of

if TYPE_CHECKING:
    import polars

CELLS = 16
# What the program reads of a results folder, which may hold the user's own files too.
STORED = ["manifest.json", "journal/*", "aside/*.parquet", "history/*/*"]


@dataclass(frozen=True)
class Plot:
    """One of a report's plots. A notebook shows it, and `svg` is its text."""

    __module__ = "harness"

    svg: str = field(repr=False)

    def _repr_html_(self) -> str:
        source = base64.b64encode(self.svg.encode()).decode()
        return f'<img src="data:image/svg+xml;base64,{source}" alt="A plot" width="640">'

    def _repr_svg_(self) -> str:
        return self.svg


class Results:
    """The trials of one run. It stays as it is when a later run replaces them in their folder.

    Attributes:
        folder: Where they are stored.
        summary: Each section's ranking and best variant, as in the report's `summary.json`.
        plots: The report's plots, by their files' names without `.svg`.
    """

    __module__ = "harness"

    def __init__(self, reported: dict[str, Any], start: Path) -> None:
        """Use `evaluate`, `run` or `open` to get one."""
        self.folder = start / reported["results"]
        report = start / reported["report"]
        self.summary: dict[str, Any] = json.loads((report / "summary.json").read_bytes())
        self._overview = reported["overview"]
        plots = [report / name for name in self._overview["plots"]]
        self.plots = {file.stem: Plot(file.read_text("utf-8")) for file in plots}
        self._text = f"{reported['text']}Results: {reported['results']}"
        tables = [f"{name}.parquet" for name in [*self.summary, "puzzles"]]
        files = [file for pattern in STORED + tables for file in self.folder.glob(pattern)]
        self._files = {file.relative_to(self.folder): file.read_bytes() for file in files}

    @property
    def is_partial(self) -> bool:
        """Whether these are the rows so far of a run that has not finished."""
        return any(section.get("partial", False) for section in self.summary.values())

    def table(self, game: str | None = None) -> polars.DataFrame:
        """One game's trials, with a row for each.

        Args:
            game: `"game2048"`, `"slider"` or `"tasks"`. With one section, it may be left out.
        """
        if game is None and len(self.summary) != 1:
            raise Error(f"these results have several tables; name one of {list(self.summary)}")
        game = game or next(iter(self.summary))
        return self._frame(["export"], [game])

    def compare(
        self,
        a: str,
        b: str,
        *,
        against: Results | None = None,
        measure: str | None = None,
        better: str | None = None,
        margin: str | float | None = None,
        by: str | None = None,
        game: str | None = None,
    ) -> dict[str, Any]:
        """Tests whether variant B is better than variant A, as `harness compare --json` does.

            results.compare("net(rate=0.1)", "net(rate=0.3)")["verdict"]

        Args:
            a: A variant's label.
            b: Another's.
            against: Other results, in which B is.
            measure: A column to go by, such as `"seconds"`, in place of the objective.
            better: `"higher"` or `"lower"`, for a metric.
            margin: A difference that is too small to matter, such as `"2%"`.
            by: A feature of the instances, for a verdict on each group of them.
            game: The section, if several have these labels.

        Returns:
            The keys `verdict`, `mean_difference`, `ci_low`, `ci_high`, `p_value` and more.
        """
        if not isinstance(against, (Results, type(None))):
            raise Error("`against` takes results, such as `harness.open(folder)` gives")
        sides = [self, against] if against else [self]
        for side in sides:
            if side.is_partial:
                raise Error(f"{side.folder}: its run has not finished; run it again to compare")
        options = flags(measure=measure, better=better, margin=margin, by=by, game=game)
        answer: dict[str, Any] = json.loads(ask(["compare", "--json", *options], sides, [a, b]))
        return answer

    def moves(
        self, variant: str, seeds: int | Iterable[int] | None = None, *, judge: str | None = None
    ) -> polars.DataFrame:
        """The moves of one variant's 2048 games, with a row for each.

            frame = results.moves("policy", range(1, 11), judge="expectimax(depth=2)")
            boards = frame["board"].to_numpy().reshape(-1, 4, 4)

        Args:
            variant: Its label.
            seeds: The games to take; all by default.
            judge: A built-in solver's label, or a `"bot.py:get_move"` or a command.

        Returns:
            The columns `variant`, `seed`, `step` (from 0), `board` (its tile values, row by row),
            `score` (before the move), `move` (U, D, L or R) and `reward`. A judge adds `best`, and
            `value_U`, `value_D`, `value_L` and `value_R`, which are null for an illegal move.
        """
        import polars

        if callable(judge):
            raise Error("`judge` takes a solver's label, or a function in a file, not a callable")
        options = flags(judge=judge)
        if seeds is not None:
            listed = list(seeds) if isinstance(seeds, Iterable) else [seeds]
            if not listed:
                raise Error("`seeds` is empty; leave it out to take all games")
            options += [f"--seed={seed}" for seed in listed]
        frame = self._frame(["2048", "moves", *options], [variant])
        cells = len(frame["board"][0]) if len(frame) else CELLS
        return frame.with_columns(polars.col("board").list.to_array(cells))

    def _frame(self, command: list[str], words: list[str]) -> polars.DataFrame:
        import polars

        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "frame.parquet")
            ask([*command, *flags(output=file)], [self], words)
            return polars.read_parquet(file.read_bytes())

    def _write_to(self, folder: Path) -> None:
        for name, contents in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(contents)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        """What a notebook shows: each game's answer, its ranking and its plot."""
        overview = self._overview
        parts = [f"<p><strong>{escape(text)}</strong></p>" for text in overview["warnings"]]
        for answer in overview["answers"]:
            parts += [f"<p>{escape(answer['finding'])}</p>", answer["table"]]
            if answer["picture"]:
                parts.append(self.plots[Path(answer["picture"]).stem]._repr_html_())
        parts += [f"<p>Note: {escape(text)}</p>" for text in overview["cautions"]]
        # These classes keep a label with dollar signs from being set as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def ask(command: list[str], sides: list[Results], words: list[str]) -> str:
    """Runs a command on copies of some results, of which any second is for `--against`."""
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(scratch, name) for name, _ in zip("ab", sides)]
        for side, copy in zip(sides, copies):
            side._write_to(copy)
        against = [f"--against={copy}" for copy in copies[1:]]
        try:
            return output_of([*command, *against, "--", str(copies[0]), *words])
        except Error as error:
            text = str(error)
            for side, copy in zip(sides, copies):
                text = text.replace(str(copy), str(side.folder))
            raise Error(text) from None
