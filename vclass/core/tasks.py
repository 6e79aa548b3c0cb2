"""A task: the classes that items of some kinds can have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from vclass.core.errors import UsageError
from vclass.core.names import folded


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


def built_in_task(name: str, title: str, kinds: tuple[str, ...], classes: Mapping[str, str]) -> Task:
    """`classes` maps names to titles, in the order of their codes. The default model has the task's name."""
    numbered = tuple(TaskClass(code, *entry) for code, entry in enumerate(classes.items()))
    return Task(name, title, numbered, kinds, default_model=name)


def check_class_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise UsageError(f"A class's name is one word of letters, digits and _, not '{name}'.")
