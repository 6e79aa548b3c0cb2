"""Tables with a time and then one column of angles for each body."""

import re

import numpy as np

from vclass.resonance.readers.element_columns import element_columns
from vclass.tables.table import Table

_QUANTITIES = re.compile(r"v?[xyz]|[qrhk]|cos.*|sin.*|.*(flux|mag|err|energy|period|dist).*")
TURN_RAD = 2 * np.pi + 0.01


def body_columns(table: Table, time: int) -> list[int]:
    """All numeric columns but the time's, if each may be an angle in one unit and none is named for something else."""
    if element_columns(table) or any(_QUANTITIES.fullmatch(key) for key in table.keys):
        return []
    numbers = {n: table.numbers(n) for n in range(len(table.columns)) if n != time}
    columns = [n for n, column in numbers.items() if np.isfinite(column).any()]
    values = [numbers[n][np.isfinite(numbers[n])] for n in columns]
    if len(values) < 2:
        return []
    largest, extents = np.array([(np.abs(v).max(), np.ptp(v)) for v in values]).T
    turn = TURN_RAD if largest.max() <= TURN_RAD else 360.01
    if largest.max() > turn or extents.min() == 0 or (turn > TURN_RAD and largest.min() <= TURN_RAD):
        return []
    # Without names, a semi-major axis or an eccentricity could pass for a narrow libration.
    return columns if table.names or extents.min() > turn / 10 else []


def body_name(table: Table, column: int, stem: str) -> str:
    name = re.sub(r"\s*[(\[](deg|rad|°)\w*[)\]]$|_(deg|rad)$", "", table.names[column]) if table.names else ""
    return name or f"{stem}-{column}"
