# The assignment's table and plots for your own program.
# Copy this file into the folder that holds your ./2048, and run: harness run assignment.yaml
#
# Your program most likely seeds from the clock, so the runs of one depth start a second apart.

game2048:
  runs: 10
  solvers:
    - solver: external
      name: mine
      protocol: output-txt           # it plays a game by itself and leaves output.txt
      command: ./2048 ai {propagation} {depth}
      args:
        propagation: [max, avg]
        depth: { from: 0, to: 6 }
      limits: { seconds: 300 }

    # The reference solver, as a second series to check yours against. Remove it from what you hand in.
    - solver: dijkstra
      name: reference
      propagation: [max, avg]
      depth: { from: 0, to: 6 }
