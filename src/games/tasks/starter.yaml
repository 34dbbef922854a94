# Any program on any problem. It gets an instance, and prints a line such as `length=7542`:
# tasks:
#   instances: cases/
#   objective: { minimize: length }
#   solvers:
#     - name: annealing
#       command: ./tsp {instance} --seed {seed}
