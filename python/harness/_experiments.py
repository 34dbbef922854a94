"""The three ways to get results: `evaluate`, `run` and `open`."""

from __future__ import annotations

import json
import os
import re
import tempfile
import warnings
import zlib
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal, Union

from harness._host import Functions
from harness._program import Error, flags, follow
from harness._progress import ProgressBar
from harness._results import Results

PathLike = Union[str, "os.PathLike[str]"]


class Interrupted(KeyboardInterrupt):
    """A run was interrupted. `results` has its finished trials, or is `None` if there are none."""

    __module__ = "harness"

    def __init__(self, results: Results | None) -> None:
        self.results = results
        if results is None:
            super().__init__("no trial was finished")
        else:
            super().__init__(f"harness.open({str(results.folder)!r}) has the finished trials")


def evaluate(
    bot: Callable[..., Any] | str,
    runs: int = 100,
    *,
    game: str = "game2048",
    seed: int | None = None,
    size: str | None = None,
    rivals: Literal["none", "quick", "all"] = "quick",
    results: PathLike | None = None,
    report: PathLike | None = None,
    jobs: int | None = None,
    **keys: Any,
) -> Results:
    """Checks a bot, plays it, and places it among the built-in players, as `harness eval` does.

        harness.evaluate(policy, runs=1000, batch=256, actions="URDL")

    Args:
        bot: Any callable, or a `"bot.py:get_move"` or a command. A callable is called in this
            process, with the board or the puzzle. If it has a parameter `legal`, that gets the
            legal moves.
        runs: The games or puzzles to play.
        game: `"game2048"` or `"slider"`.
        seed: The first game's, from which the others count up; or that of the puzzles.
        size: A small 2048 board, such as `"3x3"`.
        rivals: The built-in players to place it among. `"all"` adds strong ones, which take
            about a tenth of a second a game.
        results: The folder for the rows; `results/eval-NAME-GAME` by default.
        report: The folder for the report; `report/eval-NAME-GAME` by default.
        jobs: The threads to use; one for each core by default.
        **keys: The bot's keys, as in an experiment file, such as `name`, `batch`, `actions`,
            `board`, `illegal_moves`, `args`, `replicates`, `limits` and `reuse`.

    Raises:
        Error: The bot cannot play, or a key is wrong.
        Interrupted: On Ctrl-C or a notebook's stop button.
    """
    functions: dict[str, Callable[..., Any]] = {}
    if callable(bot):
        item = register(bot, keys.get("name"), game, functions)
        bot = item["function"]
        keys["name"] = keys.get("name") or item["name"]
    settings = [f"--set={key}={to_json(value)}" for key, value in keys.items() if value is not None]
    options = flags(runs=runs, game=game, seed=seed, size=size, rivals=rivals)
    options += flags(results=expanded(results), report=expanded(report), jobs=jobs)
    return play(["eval", *options, *settings, "--", os.fspath(bot)], functions)


def run(
    experiment: PathLike | Mapping[str, Any],
    *,
    results: PathLike | None = None,
    report: PathLike | None = None,
    jobs: int | None = None,
    runs: int | None = None,
    reuse: bool = False,
    fresh: bool = False,
    retry: bool = False,
) -> Results:
    """Plays an experiment's missing trials and writes its report, as `harness run` does.

        harness.run({"game2048": {"solvers": [{"function": policy}, {"solver": "expectimax"}]}})

    Args:
        experiment: A YAML file, or a dict with the same keys. In a dict, paths start from the
            current folder, and a `function` may be any callable.
        results: The folder for the rows; `results/NAME` by default.
        report: The folder for the report; `report/NAME` by default.
        jobs: The threads to use; one for each core by default.
        runs: Takes the place of the experiment's `runs`.
        reuse: Keeps the stored rows of callables and outside programs. A callable is known by its
            name alone, so this is your word that it has not changed.
        fresh: Plays every trial anew.
        retry: Plays again the trials that ran out of time or memory, or got a wrong answer.

    Raises:
        Error: The experiment is wrong, or could not be run.
        Interrupted: On Ctrl-C or a notebook's stop button.
    """
    options = flags(results=expanded(results), report=expanded(report), jobs=jobs, runs=runs)
    options += flags(reuse=reuse, fresh=fresh, retry=retry)
    if not isinstance(experiment, Mapping):
        return play(["run", *options, "--", os.path.expanduser(experiment)], {})
    functions: dict[str, Callable[..., Any]] = {}
    text = to_json({key: with_names(value, key, functions) for key, value in experiment.items()})
    try:
        return play(["run", *options, "-"], functions, text)
    except Error as error:
        # A dict has no lines.
        raise Error(re.sub(r"^experiment:\d+: ", "", str(error))) from None


def open(folder: PathLike) -> Results:
    """The results in a folder. If its newest run is unfinished, they are that run's rows so far.

    Raises:
        Error: It is no results folder, or is damaged.
    """
    with tempfile.TemporaryDirectory() as report:
        watcher = Watcher()
        watcher.follow(["report", *flags(report=report), "--", os.path.expanduser(folder)], {})
    return watcher.outcome()


def expanded(path: PathLike | None) -> str | None:
    return None if path is None else os.path.expanduser(path)


def play(arguments: list[str], functions: Functions, stdin: str = "") -> Results:
    watcher = Watcher()
    try:
        watcher.follow(arguments, functions, stdin)
    except KeyboardInterrupt:
        raise Interrupted(watcher.so_far()) from None
    if watcher.faults:
        advice = "the columns `outcome` and `detail` of `table()` say why"
        warnings.warn(f"{watcher.faults:,} of the trials failed; {advice}", stacklevel=3)
    return watcher.outcome()


class Watcher:
    """Follows one command's events, and shows its progress."""

    def __init__(self) -> None:
        # A bot may change the current folder, from which the program's paths start.
        self.start = Path.cwd()
        self.folder: Path | None = None
        self.results: Results | None = None
        self.faults = 0
        self.bar = ProgressBar()

    def follow(self, arguments: list[str], functions: Functions, stdin: str = "") -> None:
        with closing(self.bar):
            follow(arguments, self.hear, self.bar.note, functions, stdin)

    def hear(self, event: dict[str, Any]) -> None:
        if event["event"] == "started":
            self.folder = self.start / event["results"]
        elif event["event"] == "progress":
            self.bar.show(event["share"], event["text"])
        else:
            self.results = Results(event, self.start)
            self.faults = event["faults"]

    def outcome(self) -> Results:
        if self.results is None:
            raise Error("the program `harness` ended without results")
        return self.results

    def so_far(self) -> Results | None:
        """What an interrupted run has stored. An earlier run's tables do not count."""
        if self.results is None and self.folder is not None:
            with suppress(Error):
                results = open(self.folder)
                return results if results.is_partial else None
        return self.results


def with_names(section: Any, game: str, functions: dict[str, Callable[..., Any]]) -> Any:
    """A copy of a section in which each callable has become a name among `functions`."""

    def named(item: Any) -> Any:
        if not (isinstance(item, Mapping) and "function" in item):
            return item
        if not callable(item["function"]):
            return {"solver": "python", **item}
        keys = register(item["function"], item.get("name"), game, functions)
        return {**keys, **item, "function": keys["function"]}

    if not (isinstance(section, Mapping) and "solvers" in section):
        return section
    items = section["solvers"]
    items = items if isinstance(items, (list, tuple)) else [items]
    return {**section, "solvers": [named(item) for item in items]}


def register(
    function: Callable[..., Any], name: object, game: str, functions: dict[str, Callable[..., Any]]
) -> dict[str, str]:
    """Adds a callable to `functions`, and gives its item's keys."""
    name = name or getattr(function, "__name__", type(function).__name__)
    stem = re.sub(r"\W", "_", str(name)).strip("_") or "bot"
    # Stored rows are found by this key, so it follows from the exact name and nothing else.
    checksum = zlib.crc32(f"{game}:{name}".encode())
    key = f"{stem}_{checksum:08x}"
    if functions.setdefault(key, function) != function:
        raise Error(f"two callables are called `{name}`; give each item a `name` of its own")
    return {"solver": "python", "name": stem, "function": f"<memory>:{key}"}


def to_json(value: object) -> str:
    """JSON is YAML too."""

    def plain(other: Any) -> Any:
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, range):
            return list(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        if callable(other):
            raise Error(
                "a callable goes under `function`, one to an item, as in "
                '{"game2048": {"solvers": [{"function": act}]}}'
            )
        raise Error(
            f"an experiment cannot hold the type `{type(other).__name__}`; give a number or a "
            "name, and let your function look the object up"
        )

    try:
        return json.dumps(value, default=plain, ensure_ascii=False, allow_nan=False)
    except ValueError:
        raise Error("an experiment cannot hold infinity or NaN, or itself") from None
