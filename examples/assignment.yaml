# The assignment's table and plots for your own program, and a check of it against the reference.
# Copy this file into the folder that holds your ./2048, and run: harness run assignment.yaml
#
# Your program most likely seeds from the clock, so the runs of one depth start a second apart.

game2048:
  runs: 30
  baseline: { name: reference, margin: 15% }
  solvers:
    - &student
      solver: external
      name: mine
      protocol: output-txt           # it plays a game by itself and leaves output.txt
      command: ./2048 ai {propagation} {depth}
      args:
        propagation: [max, avg]
        depth: { from: 0, to: 6 }
      limits: { seconds: 300 }

    # To check a class, add a line for each student. Each gets one verdict.
    # - { <<: *student, name: second, cwd: submissions/second }

    # Remove the reference, and `baseline`, from what you hand in.
    - solver: dijkstra
      name: reference
      propagation: [max, avg]
      depth: { from: 0, to: 6 }
