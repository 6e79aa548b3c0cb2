"""The table of the sciences' views. The rest of the window reaches a science only through it."""

from vclass.figures.thumbnails import checked_view
from vclass.gui.photometry.views import PhotometryViews
from vclass.gui.resonance.views import ResonanceViews
from vclass.gui.science_views import ScienceViews
from vclass.tasks import Task

VIEWS: dict[str, ScienceViews] = {"photometry": PhotometryViews(), "resonance": ResonanceViews()}
_GENERIC_VIEWS = ScienceViews()


def science_name(task: Task) -> str:
    """A science that is not known here is named after its first kind of item."""
    names = {"light_curve": "photometry", "angle_series": "resonance", "image": "resonance"}
    return names.get(task.kinds[0], task.kinds[0])


def science_views(task: Task) -> ScienceViews:
    return VIEWS.get(science_name(task), _GENERIC_VIEWS)


def preview_view(task: Task) -> str:
    """The name of the thumbnail view that Import and Generate show."""
    return checked_view(task, science_views(task).preview)


def hidden_fields(task: Task) -> set[str]:
    """The fields of forms that only other sciences use."""
    claimed = {name for views in VIEWS.values() for name in views.own_fields}
    return claimed - set(science_views(task).own_fields)
