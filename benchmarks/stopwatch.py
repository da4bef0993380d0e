"""Run a command, and print its exit status, its seconds and its peak memory in bytes (0 if unknown).

This is a process of its own because a child's peak memory starts from its parent's, and the benchmarks' is large.
"""

import subprocess
import sys
import time

start, peak = time.perf_counter(), 0
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - start
if sys.platform != "win32":
    import resource

    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(status, seconds, peak)
