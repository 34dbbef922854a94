# cargo run --release --example own_solver -- run examples/own_solver.yaml

game2048:
  runs: 200
  solvers:
    - solver: roomy
      cell_worth: [0, 8, 64]
    - solver: dijkstra
      depth: [1, 2]
