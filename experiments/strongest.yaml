# The strongest player. Prepare its tables first:
#
#   harness 2048 prepare --output experiments/small.tables --size small
#   harness run experiments/strongest.yaml
#
# That needs 2 GiB of memory and of disk, and a quarter of an hour of CPU time. docs/solvers.md has the scores.

game2048:
  runs: 300
  seed: 7001
  solvers:
    - { solver: tablebase, tables: small.tables, effort: 100 }
