"""Reads a city's x and y from each line, and prints a round trip through them all."""

import argparse
import math
import random
import sys

City = tuple[float, ...]


def nearest_neighbour(cities: list[City], start: int) -> list[int]:
    tour, left = [start], set(range(len(cities))) - {start}
    while left:
        here = cities[tour[-1]]
        tour.append(min(left, key=lambda city: math.dist(here, cities[city])))
        left.remove(tour[-1])
    return tour


def two_opt(cities: list[City], tour: list[int]) -> int:
    """Reverses each stretch that is shorter that way. Returns how many were."""
    reversals = 0
    for first in range(1, len(tour)):
        for last in range(first + 1, len(tour)):
            places = (first - 1, first, last, (last + 1) % len(tour))
            a, b, c, d = (cities[tour[place]] for place in places)
            if math.dist(a, c) + math.dist(b, d) < math.dist(a, b) + math.dist(c, d) - 1e-9:
                tour[first : last + 1] = reversed(tour[first : last + 1])
                reversals += 1
    return reversals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--passes", type=int, default=0, help="of 2-opt")
    args = parser.parse_args()
    cities = [tuple(map(float, line.split())) for line in sys.stdin]
    tour = nearest_neighbour(cities, random.Random(args.seed).randrange(len(cities)))
    reversals = sum(two_opt(cities, tour) for _ in range(args.passes))
    print(*tour)
    print(f"reversals={reversals}")


if __name__ == "__main__":
    main()
