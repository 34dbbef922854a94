# A small sweep that takes a second or two: harness run experiments/quick.yaml

game2048:
  runs: 50
  solvers:
    - solver: dijkstra
      propagation: [max, avg]
      depth: { from: 0, to: 4 }

slider:
  dataset: { generate: { count: 50, seed: 56 } }
  limits: { states: 50000 }
  solvers:
    - solver: [bfs, astar, idastar, greedy, beam]
    - solver: bidirectional
      limits: { states: 5000000 }
