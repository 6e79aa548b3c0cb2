"""The classical baseline. Its numbers rank items; they are not calibrated probabilities."""

from collections.abc import Sequence
from pathlib import Path

from vclass.errors import UsageError
from vclass.items import AngleSeries, Data, LightCurve
from vclass.models.card import Card
from vclass.models.evidence import EVIDENCE_VERSION
from vclass.models.model import Verdict
from vclass.photometry.peaks import PeakSearch
from vclass.photometry.periodogram import DETECTION_FAP
from vclass.photometry.versions import SEARCHES
from vclass.resonance.libration import class_name, measure_libration
from vclass.tasks import TASKS, Task

SLOWEST_G_MODE_UHZ = 100.0
ECLIPSE_HARMONICS = 4
RULES = {"rule" if version == EVIDENCE_VERSION else f"rule-v{version}": version for version in SEARCHES}
"""The version of the peak search under each name."""


class Rule:
    content: bytes | None = None
    files: tuple[Path, ...] = ()

    def __init__(self, task: Task, name: str = "rule") -> None:
        self.name, self.key = name, rule_key(name)
        if task.name not in TASKS:
            raise UsageError(f"There is no rule for the task {task.name}.")
        self.card = Card(task.name, TASKS[task.name].class_names, description="The classical baseline.")

    def predict(self, items: Sequence[Data]) -> list[Verdict]:
        return [self._judge(item) for item in items]

    def _judge(self, data: Data) -> Verdict:
        if isinstance(data, AngleSeries):
            found = measure_libration(data)
            return self._certain(class_name(found.regime, found.centre_deg, self.card.task))
        if not isinstance(data, LightCurve):
            return Verdict(obstacle="rule_needs_a_series")
        search = SEARCHES[RULES[self.name]](data)
        if search.periodogram.obstacle:
            return Verdict(obstacle=search.periodogram.obstacle)
        pulsator = 1 / (1 + ((search.peak.fap if search.peak else 1) / DETECTION_FAP) ** 0.5)
        if self.card.task == "variability":
            return self._certain(_kind_of_variable(search, pulsator > 0.5))
        return Verdict({"nov": 1 - pulsator, "pulsator": pulsator})

    def _certain(self, label: str) -> Verdict:
        return Verdict({name: float(name == label) for name in self.card.classes})


def rule_key(name: str) -> str:
    return f"rule-{RULES[name]}"


def _kind_of_variable(search: PeakSearch, in_band: bool) -> str:
    if search.slow_peak is None:
        return "p_mode" if in_band else "nov"
    if search.is_multiple(search.slow_peaks).sum() >= ECLIPSE_HARMONICS:
        return "eclipsing"
    if search.slow_peak.frequency_uhz >= SLOWEST_G_MODE_UHZ:
        return "hybrid" if in_band else "g_mode"
    return "p_mode" if in_band else "other_variable"
