"""Prints the length of an output's last tour, or fails if that is no round trip."""

import math
import sys
from pathlib import Path


def main() -> None:
    instance, output = (Path(path).read_text().splitlines() for path in sys.argv[1:])
    cities = [tuple(map(float, line.split())) for line in instance]
    tours = [line for line in output if line.startswith("tour ")]
    tour = [int(city) for city in tours[-1].split()[1:]]
    if sorted(tour) != list(range(len(cities))):
        sys.exit("the tour must visit each city once")
    legs = (math.dist(cities[tour[place - 1]], cities[city]) for place, city in enumerate(tour))
    print(f"length={sum(legs):.3f}")


if __name__ == "__main__":
    main()
