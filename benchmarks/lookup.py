"""Time, memory and cancelling of a lookup, against the tests' server on loopback. The server's time is included.

python benchmarks/lookup.py [COUNT]
"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import run_vclass

import vclass

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))
from archive_server import Archives, beside  # noqa: E402

PROGRAM = """
import sys, types
sys.path.insert(0, {tests!r})
import archive_server, requests
archive_server.Archives.running = types.SimpleNamespace(server_port={port})
requests.adapters.HTTPAdapter.send = archive_server.send_to_loopback
from vclass.cli.main import main
sys.exit(main(sys.argv[1:]))
"""


def make_project(path, places):
    rng, count = np.random.default_rng(0), len(places)
    columns = [np.repeat(np.arange(count), 20), 58000 + 900 * rng.random(20 * count), rng.normal(15, 0.1, 20 * count)]
    rows = np.c_[*columns, np.repeat(places, 20, axis=0)]
    np.savetxt(path.with_suffix(".csv"), rows, "s%d,%.5f,%.3f,%.7f,%.7f", header="object,mjd,mag,ra,dec", comments="")
    run_vclass("import", path, path.with_suffix(".csv"), "--task", "periodic")


def looked_up(path):
    with vclass.Project(path) as project:
        return "looked_up" in project.store.columns().by_name


def main(count=100_000):
    rng = np.random.default_rng(1)
    places = np.c_[rng.uniform(0, 360, int(count)), rng.uniform(-60, 60, int(count))]
    with tempfile.TemporaryDirectory() as folder, Archives() as server:
        for n, place in enumerate(places):
            server.add_star(f"V{n}", place, vsx=("EW", 0.3) if n % 3 == 0 else None)
            server.add_star(f"N{n}", beside(place, 8), 14.0, simbad="")
        program = ("-c", PROGRAM.format(tests=str(TESTS), port=server.server_port))
        for size in (len(places) // 10, len(places)):
            make_project(path := Path(folder, f"{size}.vclass"), places[:size])
            server.asked.clear()
            process = subprocess.Popen([sys.executable, *program, "lookup", path], stderr=subprocess.DEVNULL)
            while len(server.asked) < size // 5000 and process.poll() is None:
                time.sleep(0.01)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            process.wait()
            print(f"{size:,} items: cancelled in {time.perf_counter() - start:.2f} s; changed: {looked_up(path)}")
            for command in ("lookup", "undo"):
                seconds, memory = run_vclass(command, path, program=program)
                print(f"  {command}: {seconds:.0f} s, {memory:.0f} MB; looked up: {looked_up(path)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
