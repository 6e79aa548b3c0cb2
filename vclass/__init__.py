"""Look at, label and classify light curves and resonant arguments.

The names are loaded on first use, so that `import vclass` is quick and brings neither Qt nor TensorFlow.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vclass.core.errors import VclassError
    from vclass.spectra.fast import spectrum
    from vclass.workflows.models.classify import classify
    from vclass.workflows.project import Project
    from vclass.workflows.reading.read import read

__version__ = "0.2.0"
__all__ = ["Project", "VclassError", "classify", "read", "spectrum"]
_HOMES = {
    "Project": "workflows.project",
    "VclassError": "core.errors",
    "classify": "workflows.models.classify",
    "read": "workflows.reading.read",
    "spectrum": "spectra.fast",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vclass' has no attribute '{name}'")
    return getattr(import_module(f"vclass.{_HOMES[name]}"), name)
