import numpy as np
import pytest
from making import read_csv

from vclass import Project


def test_completeness_rises_with_amplitude_and_quiet_stars_get_limits(stars, run, tmp_path):
    assert run("inject", stars / "star0.csv", stars / "star1.csv", "-n", 150, "-o", tmp_path / "limits.csv")[0] == 0
    quiet, pulsator = read_csv(tmp_path / "limits.csv")
    noise = 3 * np.sqrt(np.pi / 600)
    assert float(quiet["limit_4_noise_ppt"]) == pytest.approx(4 * noise, rel=0.1)
    assert 3 * noise < float(quiet["complete_50_ppt"]) < float(quiet["complete_90_ppt"]) < 7 * noise
    assert (pulsator["trials"], pulsator["complete_90_ppt"]) == ("0", "")
    trials = read_csv(tmp_path / "limits-trials.csv")
    assert all(row["recovered"] == "true" for row in trials if float(row["snr"]) > 9)
    assert (tmp_path / "limits.pdf").read_bytes().startswith(b"%PDF")


def test_signals_go_into_the_users_own_quiet_stars(project, run, tmp_path):
    project.label("star0", "nov")
    assert (
        run(
            "synth", "sky", "-n", 4, "--hosts", project.store.path, "--set", "snr=20,30", "-o", tmp_path / "set.vclass"
        )[0]
        == 0
    )
    with Project(tmp_path / "set.vclass") as made:
        made.predict()
        table = made.table()
    assert set(table["object"]) == {"star0"}
    assert list(table["label"]) == list(table["predicted"]) == ["nov", *["pulsator"] * 4]
