"""Running the `harness` program, and hearing what it says."""

from __future__ import annotations

import importlib.metadata
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

from harness._host import Functions, hosting
from harness._lines import Switchboard

DISTRIBUTION = "game-search-harness"
ERROR_PREFIX = "error: "


class Error(Exception):
    """The harness refused its input, or could not do the work. The text is the program's own."""

    __module__ = "harness"


@cache
def executable() -> str:
    """The program that was installed with this module. In a checkout, it is the one on the PATH."""
    places = []
    with suppress(importlib.metadata.PackageNotFoundError):
        files = importlib.metadata.files(DISTRIBUTION) or []
        places += [Path(file.locate()) for file in files if file.match("bin/harness")]
    # `pip install --target` puts it here, and records another place.
    places.append(Path(__file__).parent.parent / "bin" / "harness")
    found = next((str(path) for path in places if path.is_file()), shutil.which("harness"))
    if found is None:
        raise Error("the program `harness` is not found; install the package again")
    return found


def flags(**options: object) -> list[str]:
    """Options as on a command line. Those that are `None` or `False` are left out."""
    return [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]


def environment() -> dict[str, str]:
    """A bot's `python3` is to be this interpreter, which a notebook's PATH may not lead to."""
    variables = dict(os.environ)
    folder = os.path.dirname(sys.executable)
    if shutil.which("python3") != os.path.join(folder, "python3"):
        variables["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])
    return variables


class Messages:
    """The program's stderr. Notes are passed on as they come, and an error is kept."""

    def __init__(self, on_note: Callable[[str], None]) -> None:
        self.on_note = on_note
        self.error_lines: list[str] = []

    def add(self, line: bytes) -> None:
        # What the command line sets in this way is a keyword here.
        text = re.sub(r"`--set (\w+)=(\w+)`", r'`\1="\2"`', line.decode(errors="replace"))
        if self.error_lines or text.startswith(ERROR_PREFIX):
            self.error_lines.append(text)
        else:
            self.on_note(text)

    def check(self, exit_code: int) -> None:
        """A run exits with 1, and without an error, if only some of its trials failed."""
        if exit_code == 128 + signal.SIGINT:
            raise KeyboardInterrupt
        if self.error_lines and exit_code != 0:
            text = "\n".join(self.error_lines).removeprefix(ERROR_PREFIX)
            raise Error(text.partition("\n\nFor more information, try '--help'")[0])
        if exit_code not in (0, 1):
            raise Error(f"the program `harness` ended with the code {exit_code}")


def print_note(text: str) -> None:
    print(text, file=sys.stderr)


def output_of(arguments: list[str]) -> str:
    """Runs a command that plays no trial."""
    lines: list[bytes] = []
    call(arguments, on_output=lines.append, on_note=print_note)
    return b"\n".join(lines).decode()


def follow(
    arguments: list[str],
    on_event: Callable[[dict[str, Any]], None],
    on_note: Callable[[str], None],
    functions: Functions,
    stdin: str,
) -> None:
    """Runs a command that tells of its steps, and may call some functions by their names."""
    call(
        ["--events", *arguments], lambda line: on_event(json.loads(line)), on_note, functions, stdin
    )


def call(
    arguments: list[str],
    on_output: Callable[[bytes], None],
    on_note: Callable[[str], None],
    functions: Functions | None = None,
    stdin: str = "",
) -> None:
    messages = Messages(on_note)
    with ExitStack() as stack:
        switchboard = stack.enter_context(closing(Switchboard()))
        variables = stack.enter_context(hosting(functions or {}, switchboard))
        text = stack.enter_context(tempfile.TemporaryFile())
        text.write(stdin.encode())
        text.seek(0)
        process = subprocess.Popen(
            [executable(), *arguments],
            stdin=text,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env={**environment(), **variables},
        )
        stack.enter_context(process)
        # It must hear of an interrupt before its functions fall silent, or it would store errors.
        stack.callback(interrupt_unless_ended, process)

        def end(pipe: IO[bytes]) -> None:
            switchboard.forget(pipe)
            pipe.close()

        assert process.stdout and process.stderr
        switchboard.watch_lines(process.stdout, on_output, partial(end, process.stdout))
        switchboard.watch_lines(process.stderr, messages.add, partial(end, process.stderr))
        while not (process.stdout.closed and process.stderr.closed):
            switchboard.step()
        process.wait()
    messages.check(process.returncode)


def interrupt_unless_ended(process: subprocess.Popen[bytes]) -> None:
    """It saves its finished trials, and exits within a second."""
    if process.poll() is None:
        process.send_signal(signal.SIGINT)
        process.communicate()
