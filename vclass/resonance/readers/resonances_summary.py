"""The classes in `summary.csv` of the `resonances` package, which has a row per body and resonance.

Up to version 0.5, `status` is 2 for pure libration, 1 for transient libration and 0 for none. The sign is negative
where the semi-major axis does not oscillate with the angle: −2 is still a pure libration of the angle, while −1
is left to a person. Later versions describe the angle in `angle_status`.
"""

from vclass.tables.labels.header import Summary
from vclass.tables.table import Table, is_number

_BY_STATUS = {2: "libration", -2: "libration", 1: "switching", 0: "circulation", -1: ""}
_BY_ANGLE_STATUS = {"libration": "libration", "episodic": "switching", "circulation": "circulation"}


def summary_of(table: Table) -> Summary | None:
    if not table.has("name", "resonance", "status") or table.find("pure", "angle_status") is None:
        return None
    return Summary(table.keys.index("name"), table.keys.index("resonance"), _classes(table))


def _classes(table: Table) -> list[str]:
    """The class of each row's angle; empty where the package leaves it open. An unknown status stays as it is."""
    if table.has("angle_status"):
        return [_BY_ANGLE_STATUS.get(text, "") for text in table.texts(table.keys.index("angle_status"))]
    texts, numbers = table.texts(table.keys.index("status")), table.numbers("status")
    return [
        _BY_STATUS.get(number, f"status {text}") if is_number(text) else text
        for text, number in zip(texts, numbers.tolist(), strict=True)
    ]
