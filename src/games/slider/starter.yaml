slider:
  dataset: { generate: { count: 100, seed: 56 } }  # or a folder, zip or puzzle file, relative to this file
  limits: { states: 200000 }                       # also `seconds`
  solvers:
    - solver: [bfs, bidirectional]
    - solver: astar
      weight: [1, 3]
