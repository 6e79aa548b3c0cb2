"""Choosing items for a table or a figure."""

from collections.abc import Sequence

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.progress import SILENT, Progress
from vclass.project.store import Store
from vclass.workflows.items.changes import rows_named
from vclass.workflows.models.predict import update_stale


def current_rows(store: Store, where: str = "", progress: Progress = SILENT) -> tuple[Array, list[str]]:
    """The rows that pass a filter once stale measurements are made again, and why some could not be."""
    store.select(where)  # a wrong filter is better refused before the work
    failures = update_stale(store, progress)
    return store.select(where), failures


def chosen_rows(store: Store, names: Sequence[str], where: str) -> list[int]:
    """The named items that pass the filter. One of the two must be given, so that nothing acts on all by mistake."""
    if not names and not where.strip():
        raise UsageError("Name the items, or choose them with a filter.")
    passing: list[int] = current_rows(store, where)[0].tolist() if where.strip() else []
    if not names:
        return passing
    return [row for row in rows_named(store, names) if not where.strip() or row in passing]
