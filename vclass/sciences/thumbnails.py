"""Thumbnails of any kind of item."""

from collections.abc import Mapping

from vclass.core.errors import UsageError
from vclass.core.figures.thumbnails import Thumbnail, caption
from vclass.core.items import Cell, Data, Item, Question
from vclass.core.tasks import Task
from vclass.sciences.table import get_kind, science_of


def views_for(task: Task) -> Mapping[str, tuple[str, str]]:
    return {name: axes for kind in task.kinds for name, axes in get_kind(kind).views.items()}


def checked_view(task: Task, view: str | None) -> str:
    views = views_for(task)
    if view and view not in views:
        raise UsageError(f"There is no view '{view}' for {task.name}; choose from {', '.join(views)}.")
    return view or next(iter(views))


def thumbnail(data: Data, view: str, shape: tuple[int, int]) -> Thumbnail:
    """`shape` is rows and columns of pixels."""
    return get_kind(data.kind).thumbnail(data, view, shape, Question())


def item_thumbnail(item: Item, view: str, shape: tuple[int, int]) -> Thumbnail:
    """As its task and class have it."""
    return get_kind(item.kind).thumbnail(item.data, view, shape, item.question)


def tile_caption(task: Task, record: Mapping[str, Cell]) -> tuple[str, str, str]:
    return caption(record, science_of(task).wording.on_tile(record))
