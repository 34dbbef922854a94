# Tunes the evaluation of expectimax, from a poor start: harness tune examples/tune.yaml --budget 1000

game2048:
  runs: 200                  # fresh games that confirm the choice
  solvers:
    - solver: expectimax
      depth: 1
      bulk: { tune: [0.01, 100], log: true, start: 10 }
      disorder: { tune: [0.01, 100], log: true, start: 0.1 }
      roughness: { tune: [0.01, 100], log: true, start: 1 }
      pair: { tune: [0.01, 100], log: true, start: 1 }
      empty: { tune: [0.01, 100], log: true, start: 1 }
