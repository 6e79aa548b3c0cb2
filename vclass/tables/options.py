"""The answers that a user can give about how to read files."""

from dataclasses import dataclass
from typing import Any, TypeVar

from vclass.core.parameters import Parameters, parameter
from vclass.tables.time_units import TIME_UNITS_S

Options = TypeVar("Options", bound="ReadOptions")


@dataclass(frozen=True)
class ReadOptions(Parameters):
    """Those that all sciences share; each adds its own in a subclass. An empty field is left to the file."""

    time_column: str = parameter("", "Time column", help="Its name, or its number from 1")
    time_unit: str = parameter("", "Time unit", choices=("", *TIME_UNITS_S), help="The unit of the time column")
    value_column: str = parameter("", "Value column", help="The brightness or angle: its name, or its number from 1")
    id_column: str = parameter("", "Id column", help="The column that tells the objects of one table apart")
    object: str = parameter("", "Object name", help="One name for everything read, such as the nights of one star")
    join: bool = parameter(False, "Join an object's files", help="Make one item of its sectors or nights")

    @property
    def answers(self) -> dict[str, Any]:
        """The options that are given."""
        return {name: value for name, value in vars(self).items() if value}

    @property
    def warning(self) -> str:
        """What is allowed about them, but likely a mistake."""
        return ""

    def as_type(self, wanted: type[Options]) -> Options:
        """The same with the fields of one science."""
        if isinstance(self, wanted):
            return self
        return wanted(**{name: value for name, value in self.answers.items() if name in wanted.specs()})
