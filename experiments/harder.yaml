# How the slider strategies fare as puzzles get harder: harness run experiments/harder.yaml
# See "Puzzles solved, by tiles" and "Time, by tiles" in its report.

slider:
  dataset:
    generate: { count: 140, seed: 1, size: 30, density: 0.2, tiles: [2, 3, 4, 5, 6, 7, 8] }
  limits: { states: 300000 }
  solvers:
    - solver: [bfs, astar, greedy, beam, bidirectional, anytime]
