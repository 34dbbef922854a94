"""A Tile-Slider bot. It reads a puzzle and prints the moves that a breadth-first search finds."""

import sys
from collections import deque

Cell = tuple[int, int]
State = tuple[Cell, ...]

STEPS: dict[str, Cell] = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def slide(free: set[Cell], state: State, move: str) -> State:
    """The tiles after a move. The one nearest the wall goes first."""
    down, right = STEPS[move]
    tiles = list(state)
    progress = [down * row + right * col for row, col in state]
    for tile in sorted(range(len(tiles)), key=lambda tile: -progress[tile]):
        row, col = tiles[tile]
        while (ahead := (row + down, col + right)) in free and ahead not in tiles:
            row, col = tiles[tile] = ahead
    return tuple(tiles)


def solve(free: set[Cell], start: State, goal: State, colours: list[int]) -> str:
    paths: dict[State, str] = {start: ""}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if set(zip(state, colours, strict=True)) == set(zip(goal, colours, strict=True)):
            return paths[state]
        for move in STEPS:
            if (child := slide(free, state, move)) not in paths:
                paths[child] = paths[state] + move
                queue.append(child)
    return ""


def main() -> None:
    lines = sys.stdin.read().splitlines()
    rows = int(lines[0].split()[0])
    free = {
        (row, col) for row in range(rows) for col, mark in enumerate(lines[1 + row]) if mark == "."
    }
    tiles = [[int(number) for number in line.split()] for line in lines[rows + 2 :]]
    start = tuple((tile[0], tile[1]) for tile in tiles)
    goal = tuple((tile[2], tile[3]) for tile in tiles)
    colours = [tile[4] if len(tile) == 5 else index for index, tile in enumerate(tiles)]
    print(solve(free, start, goal, colours))


if __name__ == "__main__":
    main()
