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
