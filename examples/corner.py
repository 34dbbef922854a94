"""A 2048 bot as one function: harness eval examples/corner.py:get_move"""


def get_move(board: list[list[int]], legal: list[str], order: str = "LDRU") -> str:
    """The first legal move of some order, which keeps the large tiles near one corner."""
    return min(legal, key=order.index)
