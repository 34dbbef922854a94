# The strongest player, at a quick and a thorough setting. Prepare their tables first:
#
#   harness 2048 prepare --output experiments/small.tables
#   harness 2048 prepare --output experiments/large.tables --size large
#   harness run experiments/strongest.yaml
#
# That needs 8 GiB of memory and of disk, and about an hour of CPU time. docs/solvers.md has the scores.

game2048:
  runs: 100
  seed: 7001
  solvers:
    - { name: quick, solver: tablebase, tables: small.tables, effort: 100 }
    - { name: thorough, solver: tablebase, tables: large.tables, effort: 1200 }
