"""Reads a city's x and y from each line, and prints ever shorter round trips through them all."""

import argparse
import itertools
import math
import random
import sys
from collections.abc import Iterator

Distances = list[list[float]]
Tour = list[int]


def length(distances: Distances, tour: Tour) -> float:
    return sum(distances[tour[place - 1]][city] for place, city in enumerate(tour))


def nearest_neighbour(distances: Distances, start: int) -> Tour:
    tour, left = [start], set(range(len(distances))) - {start}
    while left:
        tour.append(min(left, key=distances[tour[-1]].__getitem__))
        left.remove(tour[-1])
    return tour


def reverse_if_below(distances: Distances, tour: Tour, first: int, last: int, most: float) -> None:
    """Reverses a stretch of the tour, if that adds less than `most` to its length."""
    a, b, c, d = tour[first - 1], tour[first], tour[last], tour[(last + 1) % len(tour)]
    if distances[a][c] + distances[b][d] - distances[a][b] - distances[c][d] < most:
        tour[first : last + 1] = reversed(tour[first : last + 1])


def two_opt(distances: Distances, tour: Tour, passes: int) -> Iterator[Tour]:
    """Each pass reverses every stretch that is shorter that way."""
    for _ in range(passes):
        for first, last in itertools.combinations(range(1, len(tour)), 2):
            reverse_if_below(distances, tour, first, last, -1e-9)
        yield tour


def anneal(distances: Distances, tour: Tour, chance: random.Random) -> Iterator[Tour]:
    """Heats and cools without end, each time for half as long again."""
    hottest = 0.25 * length(distances, tour) / len(tour)
    steps = 10_000
    while True:
        for step in range(steps):
            ends = [1 + int(chance.random() * (len(tour) - 1)) for _ in range(2)]
            temperature = hottest * (1 - step / steps)
            allowed = temperature * chance.expovariate(1)
            reverse_if_below(distances, tour, min(ends), max(ends), allowed)
        yield tour
        steps += steps // 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--passes", type=int, default=0, help="of 2-opt")
    parser.add_argument("--anneal", action="store_true", help="until it is stopped")
    args = parser.parse_args()
    cities = [tuple(map(float, line.split())) for line in sys.stdin]
    distances = [[math.dist(a, b) for b in cities] for a in cities]
    chance = random.Random(args.seed)
    start = nearest_neighbour(distances, chance.randrange(len(cities)))
    if args.anneal:
        later = anneal(distances, start, chance)
    else:
        later = two_opt(distances, start, args.passes)

    shortest = math.inf
    for tour in itertools.chain([start], later):
        if length(distances, tour) < shortest:
            shortest = length(distances, tour)
            # In one piece, so that it is never stopped between a tour and its length.
            sys.stdout.write(f"tour {' '.join(map(str, tour))}\nlength={shortest:.3f}\n")


if __name__ == "__main__":
    main()
