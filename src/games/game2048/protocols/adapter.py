"""The 2048 part of the Python adapter: a board, or a batch, in the form that the bot wants."""

import importlib
from collections.abc import Callable
from typing import Any

CHANNELS = 16
# The largest tile is 131072.
TILES = [0] + [2**exponent for exponent in range(1, 18)]
# The order of the bits that stand for the legal moves in a batch.
DIRECTIONS = "UDLR"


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
    actions = options.get("actions")
    if "batch" in options:
        cells = [encode(tile) for tile in TILES] if encode else TILES
        offered = ["legal", "legal_actions", "mask", "score"]
        return batch_translator(cells, actions or DIRECTIONS), offered
    numpy = importlib.import_module("numpy") if "numpy" in options else None

    def translate(message: dict[str, Any]) -> Any:
        cells = [encode(tile) for tile in message["board"]] if encode else message["board"]
        width = message["cols"]
        rows = [cells[start : start + width] for start in range(0, len(cells), width)]
        if actions:
            message["legal_actions"] = sorted(actions.index(move) for move in message["legal"])
        return numpy.array(rows) if numpy else rows

    return translate, ["legal", "score", "legal_actions"] if actions else ["legal", "score"]


def batch_translator(cells: list[Any], actions: str) -> Callable[[Any], Any]:
    """`cells` has what stands for each exponent, and `actions` the order of a mask's columns."""
    numpy = importlib.import_module("numpy")
    by_exponent = numpy.array(cells)
    bits = [1 << DIRECTIONS.index(move) for move in actions]
    masks = numpy.array([[legal & bit != 0 for bit in bits] for legal in range(16)])
    digit_values = 16 ** numpy.arange(6)

    def numbers(letters: str) -> Any:
        return numpy.frombuffer(letters.encode(), numpy.uint8) - ord("A")

    def translate(message: dict[str, Any]) -> Any:
        mask = masks.take(numbers(message["legal"]), axis=0)
        message.update(legal=mask, legal_actions=mask, mask=mask)
        message["score"] = numbers(message["scores"]).reshape(-1, 6) @ digit_values
        exponents = numbers(message["boards"]).reshape(message["count"], -1, message["cols"])
        return by_exponent.take(exponents, axis=0)

    return translate
