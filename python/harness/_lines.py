"""Reading several pipes on one thread, a line at a time."""

from __future__ import annotations

import io
import selectors
from collections.abc import Callable
from typing import IO

PIPE_SIZE = 1 << 16


class Switchboard:
    """Waits for any of some files to be readable, and calls what was registered for it."""

    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()

    def watch(self, descriptor: int, on_ready: Callable[[], None]) -> None:
        self.selector.register(descriptor, selectors.EVENT_READ, on_ready)

    def watch_lines(
        self, pipe: IO[bytes], on_line: Callable[[bytes], None], on_end: Callable[[], None]
    ) -> None:
        """`pipe` must have no buffer, so that a read takes only what is there."""
        pending = io.BytesIO()

        def on_ready() -> None:
            chunk = pipe.read(PIPE_SIZE)
            if not chunk:
                return on_end()
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                line = pending.getvalue() + end
                pending.seek(0)
                pending.truncate()
                on_line(line)
            pending.write(rest)

        self.watch(pipe.fileno(), on_ready)

    def forget(self, pipe: IO[bytes]) -> None:
        self.selector.unregister(pipe.fileno())

    def step(self) -> None:
        for key, _ in self.selector.select():
            key.data()

    def close(self) -> None:
        self.selector.close()
