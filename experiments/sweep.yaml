# The full sweep. Run it with `harness run`.
# docs/experiments.md explains every key.

game2048:
  seed: 1                          # the games' seeds are seed, seed + 1, …
  runs: 1000                       # every variant meets the same 1000 streams of tiles
  solvers:
    - solver: dijkstra
      propagation: [max, avg]      # a list sweeps; an item is the product of its lists
      depth: { from: 0, to: 6 }    # both ends are included

slider:
  # The recipe of the challenge's organisers. With this seed it very likely gives the challenge's own puzzles.
  dataset: { generate: { count: 2000, seed: 56 } }
  penalty: 1000000                 # the cost of an unsolved puzzle; a solved one costs its length squared
  limits: { states: 200000 }       # unlike a time limit, this cuts off at the same place on every machine
  solvers:
    - solver: [bfs, idastar, greedy]
    - solver: astar
      weight: [1, 2, 5]            # above 1 it is quicker, but its solutions may be longer
    - solver: beam
      width: [100, 1000]
    - solver: bidirectional
      limits: { states: 5000000 }  # enough to prove the shortest solution of every puzzle
