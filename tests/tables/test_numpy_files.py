import numpy as np
import pytest

import vclass
from vclass.core.errors import ReadError

YEARS = np.arange(60) * 100.0
ANGLES = np.array([180 + 50 * np.sin(YEARS / 300), (YEARS / 3) % 360])


@pytest.mark.parametrize("layout", ["rows", "columns", "records"])
def test_one_array(tmp_path, layout):
    arrays = {
        "rows": np.c_[YEARS, ANGLES[1]],
        "columns": np.array([YEARS, ANGLES[1]]),
        "records": np.rec.fromarrays([ANGLES[1], YEARS], names="phi,time"),
    }
    np.save(tmp_path / "body.npy", arrays[layout])
    (item,) = vclass.read(tmp_path / "body.npy", "resonance")
    assert item.data.time_yr == pytest.approx(YEARS)
    assert item.data.angle_deg == pytest.approx(ANGLES[1], abs=1e-3)


@pytest.mark.parametrize("angles", [ANGLES, ANGLES.T], ids=["objects first", "times first"])
def test_named_arrays_over_times_and_objects(tmp_path, angles):
    np.savez_compressed(tmp_path / "run.npz", phi=angles, t=YEARS, names=["Hilda", "Thule"], seed=3)
    items = vclass.read(tmp_path / "run.npz", "resonance")
    assert [item.id for item in items] == ["Hilda", "Thule"]
    assert items[0].data.angle_deg == pytest.approx(ANGLES[0], abs=1e-3)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"t": YEARS, "phi": np.array([{"a": 1}] * 60)}, "pickled"),
        ({"t": YEARS, "phi": np.zeros((60, 60))}, "which axis"),
        ({"cube": np.zeros((60, 3, 6))}, "no table"),
    ],
)
def test_what_is_no_table_is_named(tmp_path, arrays, cause):
    np.savez(tmp_path / "run.npz", **arrays)
    with pytest.raises(ReadError, match=cause):
        vclass.read(tmp_path / "run.npz", "resonance")
