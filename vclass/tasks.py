"""The table of tasks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vclass.errors import UsageError
from vclass.names import folded


@dataclass(frozen=True)
class TaskClass:
    code: int
    name: str
    """Permanent: models, label tables and merges match it."""
    title: str


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    classes: tuple[TaskClass, ...]
    kinds: tuple[str, ...]
    default_model: str

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(entry.name for entry in self.classes)

    def find_class(self, text: str | int) -> TaskClass | None:
        """The class with this name, title or code, in any letter case and Unicode form."""
        wanted = folded(str(text).strip())
        for entry in self.classes:
            if wanted in (folded(entry.name), folded(entry.title), str(entry.code), f"{entry.code}.0"):
                return entry
        return None

    def get_class(self, text: str | int) -> TaskClass:
        if found := self.find_class(text):
            return found
        known = ", ".join(f"{entry.code} {entry.name}" for entry in self.classes)
        raise UsageError(f"'{text}' is not a class of {self.name} ({known}).")


def _task(name: str, title: str, kinds: tuple[str, ...], **classes: str) -> Task:
    numbered = tuple(TaskClass(code, *entry) for code, entry in enumerate(classes.items()))
    return Task(name, title, numbered, kinds, default_model=name)


CURVES = ("light_curve",)
ANGLES = ("angle_series", "image")
TASKS = {
    task.name: task
    for task in (
        _task("pulsation", "Pulsating stars", CURVES, nov="Not seen to vary", pulsator="Pulsator"),
        _task(
            "variability",
            "Kinds of variable star",
            CURVES,
            nov="Not seen to vary",
            p_mode="p-mode",
            g_mode="g-mode",
            hybrid="Hybrid",
            eclipsing="Eclipsing",
            other_variable="Other variable",
        ),
        _task(
            "resonance",
            "Resonant asteroids",
            ANGLES,
            circulation="Circulation",
            switching="Switching",
            libration="Libration",
        ),
        _task(
            "secular",
            "Secular resonance (ν6)",
            ANGLES,
            circulation="Circulation",
            switching="Switching",
            antialigned="Antialigned",
            aligned="Aligned",
        ),
    )
}


def get_task(name: str) -> Task:
    if name not in TASKS:
        raise UsageError(f"There is no task '{name}'; choose from {', '.join(TASKS)}.")
    return TASKS[name]


def check_class_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise UsageError(f"A class's name is one word of letters, digits and _, not '{name}'.")


def own_task(name: str, classes: Sequence[str], kinds: tuple[str, ...]) -> Task:
    """A task of the user's. It has no model until one is learnt or trained."""
    if name in TASKS:
        raise UsageError(f"'{name}' is a built-in task; give yours another name.")
    if len({entry.casefold() for entry in classes}) < max(len(classes), 2):
        raise UsageError("A task needs at least two classes, each named once.")
    for entry in classes:
        check_class_name(entry)
    return Task(name, name, tuple(TaskClass(code, entry, entry) for code, entry in enumerate(classes)), kinds, "")
