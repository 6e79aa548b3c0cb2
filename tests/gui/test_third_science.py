"""A science needs nothing but its own module and its line in the table."""

import numpy as np
import pytest
from making import read_csv, write_columns

import vclass
from vclass.gui.dialogs.export_dialog import ExportDialog
from vclass.gui.dialogs.import_dialog import ImportDialog
from vclass.sciences import table


@pytest.fixture
def spectra(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "SCIENCES", [*table.SCIENCES, "toy_science"])
    wavelength_nm = np.linspace(600, 700, 201)
    for n, height in enumerate([0, 400, 0, 900]):
        counts = 100 + n + height * np.exp(-((wavelength_nm - 656) ** 2))
        write_columns(tmp_path / "spectra" / f"s{n}.csv", "wavelength_nm,counts", wavelength_nm, counts)
    return tmp_path / "spectra"


def test_it_is_classified_from_python_and_the_command_line(spectra, tmp_path, run):
    assert list(vclass.classify(spectra, "lines")["predicted"]) == ["flat", "emission"] * 2
    assert run("classify", spectra, "--task", "lines", "-o", tmp_path / "out.csv")[0] == 0
    assert float(read_csv(tmp_path / "out.csv")[1]["contrast"]) == pytest.approx(501 / 101)


def test_a_project_predicts_labels_and_exports_it(spectra, tmp_path, run):
    with vclass.Project(tmp_path / "lines.vclass", "lines") as project:
        project.add(spectra)
        project.predict()
        project.label("s1", "emission")
        assert list(project.table("contrast > 6")["id"]) == ["s3"]
        project.export(tmp_path / "sorted", "labelled", "folders")
    (written,) = vclass.read(tmp_path / "sorted" / "emission")
    assert written.data.counts.max() == pytest.approx(501)
    assert run("grid", tmp_path / "lines.vclass", "-o", tmp_path / "grid.png")[0] == 0


def test_the_window_imports_shows_labels_and_exports_it(spectra, tmp_path, user):
    user.window.open_paths([spectra])
    user.confirm(user.dialog(ImportDialog))
    assert user.session.task.name == "lines"
    assert user.inspect.view.plot.axes.getAxis("bottom").labelText == "Wavelength (nm)"
    user.press("0", "Return")
    for index in range(user.tabs.count()):
        user.tabs.setCurrentIndex(index)
        user.settle()
    user.menu("File", "Export")
    user.confirm(user.dialog(ExportDialog))
    assert [row["label"] for row in read_csv(tmp_path / "spectra.csv")] == ["flat", "emission", "", ""]
