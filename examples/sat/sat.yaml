# A SAT competition: apt install minisat picosat cadical, then harness run examples/sat/sat.yaml
tasks:
  instances: formulas/
  features: formulas.csv           # each one's family, and its answer where known
  group_by: family
  objective: { minimize: cpu_seconds }
  limits: { cpu_seconds: 1 }
  answers: { 10: SAT, 20: UNSAT }
  solvers:
    - { name: minisat, command: "minisat {instance}" }
    - { name: picosat, command: "picosat {instance}" }
    - { name: cadical, command: "cadical {instance}" }
