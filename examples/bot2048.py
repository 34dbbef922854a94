"""A 2048 bot. It reads a line of 16 tile values and prints U, D, L or R, until its input ends."""

import argparse
import sys

Board = list[int]

ROWS: list[list[int]] = [[4 * row + col for col in range(4)] for row in range(4)]
COLUMNS: list[list[int]] = [[4 * row + col for row in range(4)] for col in range(4)]
# For each move, the cells of its four lines, each starting at the wall.
LINES: dict[str, list[list[int]]] = {
    "L": ROWS,
    "U": COLUMNS,
    "R": [line[::-1] for line in ROWS],
    "D": [line[::-1] for line in COLUMNS],
}


def slide(board: Board, move: str) -> tuple[Board, int]:
    """The board after a move, and the points that it scores."""
    slid, points = [0] * 16, 0
    for line in LINES[move]:
        tiles = [board[cell] for cell in line if board[cell]]
        for cell in line:
            if len(tiles) > 1 and tiles[0] == tiles[1]:
                slid[cell] = tiles.pop(0) + tiles.pop(0)
                points += slid[cell]
            elif tiles:
                slid[cell] = tiles.pop(0)
    return slid, points


def values(board: Board, depth: int) -> dict[str, int]:
    """For each legal move, the most points within `depth` moves if no tile spawned."""
    found: dict[str, int] = {}
    for move in LINES:
        slid, points = slide(board, move)
        if slid != board:
            later = values(slid, depth - 1) if depth > 1 else {}
            found[move] = points + max(later.values(), default=0)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=2)
    depth: int = parser.parse_args().depth
    for line in sys.stdin:
        worth = values([int(tile) for tile in line.split()], depth)
        # Without the flush, the move would wait in a buffer while the harness waits for the move.
        print(max(worth, key=lambda move: worth[move]), flush=True)


if __name__ == "__main__":
    main()
