"""Bots that the tests use both from this file and from memory."""

import random

import numpy as np

import harness

PLAY = ["seed", "outcome", "detail", "score", "max_tile", "moves", "actions"]


def games(results):
    """What the Python bots did, without the times."""
    table = results.table("game2048")
    metrics = [name for name in table.columns if name.startswith("metric_")]
    return table.filter(solver="python").select(*PLAY, "expanded", *metrics).rows()


def play(function, runs=20, **keys):
    item = {"solver": "python", "name": "bot", "function": function, **keys}
    return harness.run({"game2048": {"runs": runs, "solvers": [item]}}, jobs=2)


def from_file(name):
    return f"{__file__}:{name}"


def first_legal(board, legal):
    return legal[0]


def by_chance(board, legal):
    return random.choice(legal) if np.random.random() < 0.5 else legal[0]


def checksum(boards):
    """A number that any change to a board, or to its encoding, is likely to change."""
    cells = boards.reshape(len(boards), -1)
    return cells @ np.arange(1, cells.shape[1] + 1)


def many(boards, legal, score):
    preferences = (checksum(boards)[:, None] + score[:, None] + np.arange(4)) % 4
    moves = np.where(legal, preferences, -1).argmax(axis=1)
    return moves, {"choices": legal.sum(axis=1), "expanded": 2}


def one(board, legal_actions, score):
    legal = np.isin(np.arange(4), legal_actions)
    moves, metrics = many(board[None], legal[None], np.array([score]))
    return moves[0], {**metrics, "choices": metrics["choices"][0]}


def many_careless(boards):
    """It makes illegal moves, and crashes on a few boards."""
    sums = checksum(boards)
    if np.any(sums % 997 == 0):
        raise ValueError("an unlucky board")
    return np.array(list("UDLR"))[sums // 2 % 4]


def one_careless(board):
    return many_careless(board[None])[0]
