"""A progress bar for a notebook or a terminal. Elsewhere, nothing is drawn."""

from __future__ import annotations

import importlib
import shutil
import sys
import time
from html import escape
from typing import Any

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.2
BAR_WIDTH = 28
CLEAR_LINE = "\r\x1b[K"


class ProgressBar:
    """It appears once the work has lasted a second, and goes when it is closed."""

    def __init__(self) -> None:
        self.next_draw = time.monotonic() + QUIET_SECONDS
        self.is_on_terminal = False
        # A notebook's output that can be replaced, once there is one.
        self.display: Any = None

    def show(self, share: float, text: str) -> None:
        if time.monotonic() < self.next_draw:
            return
        self.next_draw = time.monotonic() + REDRAW_SECONDS
        text = f"{share:.0%} {text}"
        if "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython():
            self.draw_html(f'<progress value="{share:.3f}"></progress> {escape(text)}')
        elif sys.stderr.isatty():
            bar = ("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "░")
            line = f"{bar} {text}"[: shutil.get_terminal_size().columns - 1]
            print(CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
            self.is_on_terminal = True

    def draw_html(self, html: str) -> None:
        content = {"text/html": html, "text/plain": ""}
        if self.display is None:
            display = importlib.import_module("IPython.display").display
            self.display = display(content, raw=True, display_id=True)
        else:
            self.display.update(content, raw=True)

    def note(self, text: str) -> None:
        """Prints a line above the bar."""
        self.clear_terminal()
        print(text, file=sys.stderr)

    def clear_terminal(self) -> None:
        if self.is_on_terminal:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)
            self.is_on_terminal = False

    def close(self) -> None:
        self.clear_terminal()
        if self.display is not None:
            self.draw_html("")
