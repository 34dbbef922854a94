# Which 2048 player is best for the time it takes: harness run experiments/strength.yaml
# See "Score against CPU time per move" and "The best at each budget" in its report.

game2048:
  runs: 50
  solvers:
    - solver: dijkstra
      propagation: avg
      depth: [2, 4, 6, 8]
    - solver: montecarlo
      playouts: [10, 100, 1000]
    - solver: expectimax
      depth: { from: 1, to: 4 }

    # The learned player needs weights. Train them, and then take the # off these lines:
    #   harness 2048 train --output experiments/ntuple.weights --seconds 1200
    # - solver: ntuple
    #   weights: ntuple.weights
    #   depth: [1, 2, 3]

    # The strongest player needs tables:
    #   harness 2048 prepare --output experiments/small.tables
    # - solver: tablebase
    #   tables: small.tables
    #   effort: [10, 100]
