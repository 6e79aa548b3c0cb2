"""Small inputs with known answers, and the real data where it is at hand."""

import csv
import io
from pathlib import Path

import numpy as np
import onnx
import pytest
from astropy.io import fits
from astropy.table import Table
from onnx import TensorProto, helper, numpy_helper

from vclass.learning.recipes import load_recipe
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.visits import find_visit_starts
from vclass.workflows.project import Project
from vclass.workflows.training import synth

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real data is not here")
TIME_S = np.arange(600) * 30.0


def sine_ppt(time_s=TIME_S, amplitude=10.0, frequency_uhz=3000.0, noise=0.5, seed=0):
    wave = amplitude * np.sin(2e-6 * np.pi * frequency_uhz * time_s + 1)
    return wave + np.random.default_rng(seed).normal(0, noise, len(time_s))


def curve(time_s=TIME_S, flux_ppt=None, instrument="", **signal):
    flux = sine_ppt(time_s, **signal) if flux_ppt is None else flux_ppt
    return LightCurve(time_s, flux.astype(np.float32), find_visit_starts(time_s), instrument)


def write_columns(path, header, *columns, delimiter=","):
    rows = (
        delimiter.join(f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row)
        for row in zip(*columns, strict=True)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*([header] if header else []), *rows]) + "\n", encoding="utf-8")
    return path


def write_star(path, amplitude=10.0, seed=0):
    return write_columns(path, "time_s,flux", TIME_S, 1 + sine_ppt(amplitude=amplitude, noise=3, seed=seed) / 1000)


def write_stars(folder, count=6):
    """star0, star1, …; the odd ones pulsate."""
    for n in range(count):
        write_star(folder / f"star{n}.csv", amplitude=(5 + n) * (n % 2), seed=n)
    return folder


def tess_file(tic, sector):
    header = fits.Header({"TELESCOP": "TESS", "OBJECT": f"TIC {tic}", "SECTOR": sector})
    columns = {"TIME": 1300 + 27 * sector + TIME_S / 86400, "PDCSAP_FLUX": 900 + sine_ppt(seed=sector)}
    fits.HDUList([fits.PrimaryHDU(header=header), fits.table_to_hdu(Table(columns))]).writeto(content := io.BytesIO())
    return content.getvalue()


def synthetic_project(path, preset, n, labelled=True, seed=1, **parameters):
    recipe = load_recipe(preset).changed(n, seed, parameters)
    project = Project(path, recipe.sets[0].task)
    synth.add_to_project(project.store, synth.generate(recipe), labelled)
    return project


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def labels_of(project):
    return {str(row["id"]): str(row["label"]) for row in project.table() if row["label"]}


def foreign_model(path, inputs=503, outputs=2, softmax=True, threshold_ppt=5):
    """Says its first class where the maximum amplitude is over the threshold. It has no card."""
    weights, bias = np.zeros((inputs, outputs), np.float32), np.zeros(outputs, np.float32)
    weights[min(500, inputs - 1), 0], bias[0] = 4, -4 * threshold_ppt
    nodes = [
        helper.make_node("Gemm", ["x", "w", "b"], ["z"]),
        helper.make_node("Softmax" if softmax else "Identity", ["z"], ["y"]),
    ]
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, size])]
        for name, size in (("x", inputs), ("y", outputs))
    ]
    graph = helper.make_graph(
        nodes, "foreign", *ends, [numpy_helper.from_array(weights, "w"), numpy_helper.from_array(bias, "b")]
    )
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path
