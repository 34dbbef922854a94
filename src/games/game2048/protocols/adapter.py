"""The 2048 part of the Python adapter: a board in the form that the bot wants."""

import importlib
from collections.abc import Callable
from typing import Any

CHANNELS = 16


def exponent(tile: int) -> int:
    return tile.bit_length() - 1 if tile else 0


def onehot(tile: int) -> list[int]:
    """The last channel also stands for all larger tiles."""
    channels = [0] * CHANNELS
    channels[min(exponent(tile), CHANNELS - 1)] = 1
    return channels


def make_translator(options: dict[str, str]) -> tuple[Callable[[Any], Any], list[str]]:
    encoders: dict[str, Callable[[int], Any]] = {"exponents": exponent, "onehot": onehot}
    encode = encoders.get(options.get("board", "values"))
    numpy = importlib.import_module("numpy") if "numpy" in options else None
    actions = options.get("actions")

    def translate(message: dict[str, Any]) -> Any:
        cells = [encode(tile) for tile in message["board"]] if encode else message["board"]
        rows = [cells[0:4], cells[4:8], cells[8:12], cells[12:16]]
        if actions:
            message["legal_actions"] = sorted(actions.index(move) for move in message["legal"])
        return numpy.array(rows) if numpy else rows

    return translate, ["legal", "score", "legal_actions"] if actions else ["legal", "score"]
