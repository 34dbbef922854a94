"""Stands in for a function that lives in another Python process, such as a notebook's.

It hands that process its stdin, its stdout and the adapter, and exits when that has done with them.
"""

import os
import socket

with socket.socket(socket.AF_UNIX) as host:
    host.connect(os.environ["HARNESS_HOST_SOCK"])
    socket.send_fds(host, [b"\n"], [0, 1])
    host.sendall(os.environ["HARNESS_SETTINGS"].encode())
    host.shutdown(socket.SHUT_WR)
    host.recv(1)
