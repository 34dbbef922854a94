# The strongest player, at a quick and a thorough setting. Both use one file of tables:
#
#   harness 2048 prepare --output experiments/2048.tables
#   harness run experiments/strongest.yaml
#
# docs/solvers.md says what that costs, and what it scores.

game2048:
  runs: 100
  seed: 7001
  solvers:
    - solver: tablebase
      tables: 2048.tables
      effort: [50, 500]
