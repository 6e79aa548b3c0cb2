"""A small synthetic project to try the app on."""

from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from vclass.core.progress import SILENT, Progress
from vclass.learning.recipes import load_recipe
from vclass.project.store import Store
from vclass.sciences.table import built_in_tasks, get_task
from vclass.workflows.models.predict import predict_with
from vclass.workflows.training.synth import add_to_project, generate

ITEMS = 60


def demo_project(task: str, progress: Progress = SILENT) -> Path:
    """It is kept in the user's data folder, with whatever labels they give it."""
    path = user_data_path("vclass", appauthor=False, ensure_exists=True) / f"demo-{get_task(task).name}.vclass"
    entry = built_in_tasks()[task]
    with Store(path) if path.exists() else Store.create(path, get_task(task)) as store:
        if store.items.last_row < ITEMS:
            batches = generate(load_recipe(entry.demo_preset).changed(ITEMS, 12, entry.demo_parameters), progress)
            # The truth is left out, so that there is something to find.
            add_to_project(
                store, ([(replace(item, catalogue={}), "") for item, _ in b] for b in batches), labelled=False
            )
        predict_with(store, None, progress)
    return path
