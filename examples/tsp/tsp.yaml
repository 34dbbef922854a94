# Three heuristics for the travelling salesman: harness run examples/tsp/tsp.yaml

tasks:
  instances: cities/
  features: cities.csv                           # each one's size, and its shortest tour as best_known
  group_by: size
  runs: 2                                        # seeds for each instance
  objective: { minimize: length }
  check: python3 check.py {instance} {output}    # its length overrules the solver's
  anytime: true                                  # at the limit, the last tour counts
  limits: { seconds: 0.5 }
  solvers:
    - name: nearest
      command: python3 tsp.py --seed {seed}      # the instance also comes on stdin
    - name: two-opt
      command: python3 tsp.py --seed {seed} --passes {passes}
      args: { passes: [1, 10] }
    - name: annealing
      command: python3 tsp.py --seed {seed} --anneal
