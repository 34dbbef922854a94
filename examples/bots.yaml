# Two Python bots against the built-in solvers: harness run examples/bots.yaml

game2048:
  runs: 20
  solvers:
    - solver: external
      name: python
      command: python3 bot2048.py --depth {depth}  # no shell; paths start from this file's folder
      args: { depth: [1, 2] }                      # `depth` also puts the bot on the depth plots
    - solver: dijkstra
      depth: [1, 2]

slider:
  dataset: { generate: { count: 12, seed: 1 } }
  solvers:
    - solver: external
      name: python
      command: python3 slider_bot.py
      limits: { seconds: 2 }
    - solver: [bfs, bidirectional]
