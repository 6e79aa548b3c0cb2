"""What a science provides. Nothing outside its package asks which kind an item is, or what a task is called."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.figures.thumbnails import Thumbnail
from vclass.core.items import Array, Data, Item, Question
from vclass.core.prediction import Measurements, Prediction
from vclass.core.tasks import Task
from vclass.sciences.model_parts import Encoder, Generator, Network
from vclass.sciences.wording import Wording
from vclass.tables.input_file import InputFile
from vclass.tables.labels.header import Summary
from vclass.tables.options import ReadOptions
from vclass.tables.table import Table

Edits = Mapping[str, Any]
"""The latest value of each edit of an item, by name. Values are what JSON can hold."""

MASKS = "masks"
"""The one edit whose values add up. Each mask is a list that begins with the ends of a stretch of time."""
SOLUTION = "solution"


class Span(NamedTuple):
    """Where a part lies in the item that it is joined into, in the times that masks have."""

    offset: float
    """What is added to the part's own times."""
    first: float
    last: float


def _no_edits(edits: Edits, item: Callable[[], Item] | None) -> Edits:
    raise UsageError("Items of this kind have no edits.")


def _fields_of(data: Data) -> dict[str, Any]:
    return {entry.name: value for entry in fields(data) if (value := getattr(data, entry.name)) is not None}


def _share_values(old: Data, new: Data) -> bool:
    """Whether most numbers of any of the old arrays are in the new one. The times, which come first, do not count."""
    arrays, others = list(_fields_of(old).items())[1:], _fields_of(new)
    numbers = [(name, array) for name, array in arrays if np.ndim(array) and array.dtype.kind == "f" and array.size]
    return any(np.isin(array, others.get(name, ())).mean() > 0.5 for name, array in numbers)


def _no_features(columns: Mapping[str, Array], count: int) -> Array:
    return np.zeros((count, 0), np.float32)


@dataclass(frozen=True)
class Kind:
    """A kind of data. The callables take an instance of `data`."""

    data: type[Data]
    title: str
    """In the plural, as in `light curves`."""
    views: Mapping[str, tuple[str, str]]
    """The titles of each thumbnail's horizontal and vertical axis. The first view is the default."""
    thumbnail: Callable[[Any, str, tuple[int, int], Question], Thumbnail]
    """Draws a view in so many rows and columns of pixels."""
    write: Callable[[Any, Path, Mapping[str, object]], None]
    """Writes a file that reads back as the same item, with these facts in it."""
    suffix: str = ".csv"
    compressed: bool = False
    """Whether a project stores it compressed."""
    to_arrays: Callable[[Any], dict[str, Any]] = _fields_of
    """The arrays, numbers and text that a project stores."""
    from_arrays: Callable[..., Data] | None = None
    """Takes those by name. By default it is `data` itself."""
    columns: Mapping[str, type] = field(default_factory=dict)
    """The names and types of what `measure` gives. A name that ends with * stands for all that begin like it."""
    measure: Callable[[Any, Question], Measurements] = lambda data, question: Measurements()
    follows_class: bool = False
    """Whether its measurements and plots depend on `Question.answer`."""
    follows_prediction: bool = True
    """Whether that is the predicted class for an item without a label."""
    features: Callable[[Mapping[str, Array], int], Array] = _no_features
    """The numeric columns of so many items as the learner's input. Stored models depend on its width and order."""
    shared_flags: Mapping[str, Callable[[Mapping[str, Array]], Array]] = field(default_factory=dict)
    """Flags that follow from comparing the items of a run or project. Each gets `object` and the numeric columns of
    them all, with NaN for what is missing, and gives a mask."""
    shared_refusals: Mapping[str, Callable[[Mapping[str, Array]], Array]] = field(default_factory=dict)
    """Likewise, but the flag takes the place of any class but the task's first."""
    base_model: str = ""
    """The bundled model that the learner builds on in a task of the user's own."""
    statistics: Callable[[Sequence[Any]], dict[str, Array]] = lambda items: {}
    """Further numbers for each item of an evaluation. Recovery is fitted against those whose names end in `snr`."""
    figures: Callable[[Any], Iterable[Any]] | None = None
    """Pages of matplotlib figures that follow from an evaluation with those numbers."""
    join: Callable[[Sequence[Any]], tuple[Data, list[Span]]] | None = None
    """Makes one of several visits to an object."""
    extend: Callable[[Item, Item], Data | None] | None = None
    """Given a stored item and a new one of the same name: the data of both if the new one is a further download, the
    stored data itself if it adds nothing, and None if it is another item."""
    alike: Callable[[Any, Any], bool] = _share_values
    """Whether two readings are of the same observations."""
    made_of: str = ""
    """The kind that the readers give, for one whose items each hold all that there is of an object."""
    gather: Callable[[Sequence[Item]], list[Item]] = list
    """With `made_of`: one item for each object among items of either kind."""
    unsure_place: Callable[[Item], tuple[float, float] | None] = lambda item: None
    """The position of an item that `gather` takes for one with its neighbours, whatever their names."""
    checked_edits: Callable[[Edits, Callable[[], Item] | None], Edits] = _no_edits
    """Edits as they are stored, for the item that the function loads or else for a whole project. Raises for others."""
    edited: Callable[[Any, Edits], Data] = lambda data, edits: data
    """The data as its edits have it analysed. Stored edits that it cannot apply are ignored."""
    carried_edits: Callable[[Any, Any, Edits], Edits] = lambda old, new, edits: {}
    """Those that still hold when an item's data is replaced. The solution is among them, as `SOLUTION`."""
    edited_notes: Callable[[Sequence[str], Edits], Sequence[str]] = lambda notes, edits: notes
    """The reading notes likewise."""
    edits_in: Callable[[ReadOptions], Edits] = lambda options: {}
    """The reading options that leave an item's key as it is, as edits for an item that is imported again."""
    preset: str = ""
    """The one that Generate opens on, if not that of the task's demo."""
    reading_options: tuple[str, ...] = ()
    """Those that the import preview offers first; by default all."""
    links: Callable[[Item], dict[str, str]] = lambda item: {}
    """Where to look its object up, by the archive's name."""

    @property
    def name(self) -> str:
        return self.data.kind


@dataclass(frozen=True)
class BuiltInTask:
    task: Task
    rule: Callable[[Any], Prediction]
    """The classical baseline."""
    demo_preset: str = ""
    demo_parameters: Mapping[str, Any] = field(default_factory=dict)
    veto: Callable[[Any, str], str] | None = None
    """The flag that says why an item cannot be of the class that a model has given it, or empty."""
    purpose: str = ""
    """What it tells, and of which data, in a sentence."""
    demo_title: str = ""
    """With one, the start page offers its demo."""


@dataclass(frozen=True)
class FileReader:
    """For files that are no plain tables."""

    recognises: Callable[[InputFile], bool]
    read: Callable[[InputFile], list[Item]]


class Rank(IntEnum):
    """The order in which the table readers of all sciences are tried."""

    PRODUCT = 0
    """Knows the table by a set of columns."""
    NAMED = 1
    """Finds a column of its own by name."""
    GUESS = 2
    FALLBACK = 3


@dataclass(frozen=True)
class TableReader:
    rank: Rank
    read: Callable[[InputFile, Table], list[Item] | None]
    """Gives None for a table that is not its own."""


@dataclass(frozen=True)
class Science:
    name: str
    kinds: tuple[Kind, ...]
    tasks: tuple[BuiltInTask, ...]
    analysis_version: int = 1
    """Raise it when measurements or a rule change. Projects then measure their items again."""
    likely_task: Callable[[Sequence[Item]], tuple[str, str]] = lambda items: ("", "")
    """The task that suits these items, by default the first, and what about them says so."""
    blur_arcsec: Callable[[str, str], float] | None = None
    """For a science of stars, which can be looked up. From an object's name and its file's format, the σ of the
    Gaussian by which a neighbour's light counts."""
    revealing_columns: tuple[str, ...] = ()
    """The measurements that follow from a class. The window leaves them empty during blind labelling."""
    options: type[ReadOptions] = ReadOptions
    file_readers: tuple[FileReader, ...] = ()
    table_readers: tuple[TableReader, ...] = ()
    companions: tuple[Callable[[str, frozenset[str]], bool], ...] = ()
    """Whether the file of this name, among these siblings, is read along with another and is no item itself."""
    summary_of: Callable[[Table], Summary | None] = lambda table: None
    """Recognises another program's table of classes."""
    encoders: tuple[Encoder, ...] = ()
    networks: Mapping[str, Network] = field(default_factory=dict)
    """The first that suits a task is its default."""
    generators: tuple[Generator, ...] = ()
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Recipes by name, as their TOML files would have them."""
    wording: Wording = Wording()
    models_folder: Path | None = None
    """Holds its bundled models."""
