"""Random projects go out in each format and come back, into a project with another order, as they were."""

import numpy as np
import pytest
from making import write_columns, write_star

from vclass import Project
from vclass.project.event_log import Author, Change
from vclass.workflows.output.export import EXPORT_FORMATS

NAMES = ["0042", "42", "5284240582308398081", "=1+1", "#7", "étoile, 2", "1e5", "2004 MN4", "nov", 'a"b', "id", "x;y"]
EXTRA_CLASSES = ["unsure", "none", "label", "rule"]
SUFFIXES = {"votable": "vot", "history": "csv", "status": "txt"}


def random_files(rng, folder):
    """Each object has one or two series, in files with names of their own."""
    files = []
    for name in rng.choice(NAMES, rng.integers(2, 9), replace=False).tolist():
        for _ in range(rng.integers(1, 3)):
            time = np.arange(120) * 100.0
            angle = 180 + 60 * np.sin(time / rng.uniform(200, 400)) + rng.integers(2) * time / 5
            files.append((write_columns(folder / f"f{len(files)}.csv", "time_yr,angle_deg", time, angle % 360), name))
    return files


def filled(path, files, classes):
    project = Project(path, "resonance")
    for name in classes:
        project.store.add_class(name)
    for file, name in files:
        assert project.add(file, object=name).added == 1
    return project


def label_at_random(rng, project):
    rows = list(range(1, len(project) + 1))
    predicted = rng.random() < 0.8
    if predicted:
        project.predict("rule")
    project.mark([1], "label", "switching")
    for _ in range(2 * len(rows)):
        row, name = int(rng.choice(rows)), str(rng.choice(project.task.class_names))
        project.labeller = str(rng.choice(["ada", "bo"]))
        step = rng.choice(["label", "accept", "several", "imported", "synthetic", "unsure", "note", "undo"])
        if step == "label":
            project.mark([row], "label", name)
        elif step == "accept":
            project.accept([row])
        elif step == "several":
            project.accept(rng.choice(rows, 2, replace=False).tolist())
        elif step in ("imported", "synthetic") and not project.store.labels.rival_labels(row):
            project.store.steps.record([Change(row, "label", name)], Author("cy", str(step)), "step")
        elif step == "unsure":
            project.mark([row], "unsure")
        elif step == "note":
            project.mark([row], "note", '=x, "y"\nz')
        elif step == "undo" and project.store.labels.count() > 1:
            project.undo()


def by_id(project, *names):
    return {str(row["id"]): tuple(row[name] for name in names) for row in project.table()}


@pytest.mark.parametrize("seed", range(8))
def test_labels_and_origins_come_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    files = random_files(rng, tmp_path / "in")
    classes = rng.choice(EXTRA_CLASSES, rng.integers(3), replace=False).tolist()
    with filled(tmp_path / "first.vclass", files, classes) as first:
        label_at_random(rng, first)
        elements = {"a": 2.4, "e": 0.1, "sin_i": 0.05, "H": 15.0}
        first.store.catalogue.add_as_read(dict.fromkeys(range(1, len(first) + 1), elements))
        for format in EXPORT_FORMATS:
            out = tmp_path / f"{format}.{SUFFIXES.get(format, format)}"
            first.export(out, format=format)
            shuffled = [files[n] for n in rng.permutation(len(files))]
            with filled(tmp_path / f"{format}.vclass", shuffled, classes) as second:
                plan = second.import_labels(out)
                assert plan.unmatched == [], format
                assert plan.unknown == [], format
                assert by_id(second, "label") == by_id(first, "label"), format
                if format == "status":  # it has room only for whether a label is a model's
                    assert set(second.table("bulk")["id"]) == set(first.table("label_origin = accepted")["id"])
                    continue
                origin = ("label_origin", "bulk", "labelled_by", "label_model")
                assert by_id(second, *origin) == by_id(first, *origin), format
                if format != "folders":
                    assert by_id(second, "note", "unsure") == by_id(first, "note", "unsure"), format


@pytest.mark.parametrize("nights", [("s02", "s01"), ("s02",), ("s03", "s02", "s01")])
def test_parts_are_found_in_a_moved_folder_whatever_else_is_there(tmp_path, nights):
    for top in ("here", "there"):
        for seed, night in enumerate(("s01", "s02", "s03")):
            write_star(tmp_path / top / night / "TIC7.csv", seed=seed)
    with Project(tmp_path / "a.vclass", "pulsation") as first, Project(tmp_path / "b.vclass", "pulsation") as second:
        first.add([tmp_path / "here" / night for night in ("s01", "s02")])
        first.mark([1], "label", "nov")
        first.mark([2], "label", "pulsator")
        first.export(tmp_path / "out.csv")
        second.add([tmp_path / "there" / night for night in nights])
        second.import_labels(tmp_path / "out.csv")
        wanted = {"s01": "nov", "s02": "pulsator", "s03": ""}
        assert list(second.table()["label"]) == [wanted[night] for night in nights]
