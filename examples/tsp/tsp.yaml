# Two heuristics for the travelling salesman: harness run examples/tsp/tsp.yaml

tasks:
  instances: cities/
  runs: 3                                        # seeds for each instance
  objective: { minimize: length }
  check: python3 check.py {instance} {output}    # its length overrules the solver's
  solvers:
    - name: nearest
      command: python3 tsp.py --seed {seed}      # the instance also comes on stdin
    - name: two-opt
      command: python3 tsp.py --seed {seed} --passes {passes}
      args: { passes: [1, 10] }
