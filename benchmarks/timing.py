"""What the benchmarks share."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def best_times(rounds, **contenders):
    """Seconds for each, taken in turns so that all meet the same load."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, work in contenders.items():
            start = time.perf_counter()
            work()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def run_vclass(*words, program=("-m", "vclass")):
    """Seconds that a command takes, and the peak memory of its largest process in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *program, *map(str, words)], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, *(member.memory_info().rss for member in (process, *process.children())))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"vclass {' '.join(map(str, words))} failed")
    return time.perf_counter() - start, peak / 1e6
