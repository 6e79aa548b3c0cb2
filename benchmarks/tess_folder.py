"""`vclass classify` on a folder of TESS files, start to finish, against a loop over astropy."""

import argparse
import os
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from astropy.io import fits
from astropy.table import Table
from astropy.timeseries import LombScargle
from timing import run_vclass

from vclass.learning.recipes import load_recipe


def write_sector(path, number, curve):
    """With the columns of a SPOC file that either reader looks at."""
    flux = 1000 * (1 + curve.flux_ppt / 1000)
    columns = [fits.Column("TIME", "D", "BJD - 2457000, days", array=1500 + curve.time_s / 86400)]
    columns += [fits.Column(name, "E", "e-/s", array=flux) for name in ("SAP_FLUX", "PDCSAP_FLUX", "PDCSAP_FLUX_ERR")]
    columns.append(fits.Column("QUALITY", "J", array=np.zeros(len(flux))))
    table = fits.BinTableHDU.from_columns(columns, name="LIGHTCURVE")
    table.header.update(TIMESYS="TDB", BJDREFI=2457000, BJDREFF=0.0)
    fits.HDUList([fits.PrimaryHDU(header=fits.Header({"TELESCOP": "TESS", "OBJECT": f"TIC {number}"})), table]).writeto(
        path
    )


def with_astropy(path):
    series = Table.read(path, hdu="LIGHTCURVE")
    time_s = 86400 * np.array(series["TIME"] - series["TIME"][0])
    step = 1 / (5 * np.ptp(time_s))
    grid = step * np.arange(1, int(1 / 240 / step))
    return (
        LombScargle(time_s, np.array(series["PDCSAP_FLUX"], float))
        .power(grid, method="fast", assume_regular_frequency=True)
        .max()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=600)
    count = parser.parse_args().n
    stars = load_recipe("sky").changed(values={"instrument": "tess", "run_share": 1, "noise_ppt": (1, 10)}).sets[0]
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        folder = Path(name, "sector")
        folder.mkdir()
        for number in range(count):
            write_sector(folder / f"{number}.fits", number, stars.samples([number])[0].data)
        before = os.times()
        ours = run_vclass("classify", folder, "--task", "pulsation", "-o", Path(name, "out.csv"))[0]
        between, start = os.times(), time.perf_counter()
        for path in folder.iterdir():
            with_astropy(path)
        theirs = time.perf_counter() - start
    own_s, their_s = sum(between[2:4]) - sum(before[2:4]), sum(os.times()[:2]) - sum(between[:2])
    print(f"processor time: vclass {own_s:.1f} s, astropy {their_s:.1f} s; {their_s / own_s:.1f} times as fast")
    print(f"{count:,} files: vclass {ours:.1f} s, astropy {theirs:.1f} s; {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
