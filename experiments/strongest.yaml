# The strongest player. Prepare its tables first:
#
#   harness 2048 prepare --output experiments/large.tables --size large
#   harness run experiments/strongest.yaml
#
# That needs 8 GiB of memory and of disk, and nearly two hours of CPU time in all. docs/solvers.md has the scores.

game2048:
  runs: 300
  seed: 7001
  solvers:
    - { solver: tablebase, tables: large.tables, effort: [100, 1000] }
