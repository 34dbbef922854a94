# Run this with `harness run`, and see what it would do with `--dry-run`.
# `harness solvers` lists the solvers and their parameters. Either game may be left out.

game2048:
  seed: 1                        # the games' seeds are seed, seed + 1, …
  runs: 100                      # raise it later: only the new games are played
  solvers:
    - solver: dijkstra
      propagation: [max, avg]    # a list sweeps; an item is the product of its lists
      depth: { from: 0, to: 4 }  # both ends are included

    # Your own program reads a line of 16 tile values and prints U, D, L or R, until the game ends:
    # - solver: external
    #   name: mine
    #   command: python3 bot.py --depth {depth}
    #   args: { depth: [1, 2] }

slider:
  dataset: { generate: { count: 100, seed: 56 } }  # or a folder, zip or puzzle file, relative to this file
  limits: { states: 200000 }                       # also `seconds`
  solvers:
    - solver: [bfs, bidirectional]
    - solver: astar
      weight: [1, 3]
