"""A small synthetic project to try the app on."""

from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from vclass.progress import SILENT, Progress
from vclass.project.store import Store
from vclass.recipes import load_recipe
from vclass.tasks import get_task
from vclass.workflows.predict import find_model, predict
from vclass.workflows.synth import add_to_project, generate

ITEMS = 60
_RECIPES: dict[str, tuple[str, dict[str, object]]] = {
    "pulsation": ("sky", {"run_share": (0.1, 0.3), "variable_share": 0.5}),
    "variability": ("variability", {"run_share": (0.3, 0.6), "instrument": "tess", "snr": (10, 150)}),
    "resonance": ("m12", {"speed": (0, 1.6)}),
    "secular": ("nu6", {}),
}


def demo_project(task: str, progress: Progress = SILENT) -> Path:
    """It is kept in the user's data folder, with whatever labels they give it."""
    path = user_data_path("vclass", appauthor=False, ensure_exists=True) / f"demo-{get_task(task).name}.vclass"
    preset, values = _RECIPES[task]
    with Store(path) if path.exists() else Store.create(path, get_task(task)) as store:
        if len(store.items) < ITEMS:
            batches = generate(load_recipe(preset).changed(ITEMS, 12, values), progress)
            # The truth is left out, so that there is something to find.
            add_to_project(
                store, ([(replace(item, catalogue={}), "") for item, _ in b] for b in batches), labelled=False
            )
        predict(store, find_model(store), progress)
    return path
