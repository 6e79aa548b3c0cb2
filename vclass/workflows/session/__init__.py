"""An open project and a user's work on it, with no knowledge of Qt.

A front end calls the session's methods, connects callbacks to its signals, and supplies a `Scheduler`.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from vclass.workflows.project import Project
from vclass.workflows.session.errors_left import ErrorEstimate
from vclass.workflows.session.item_changes import ItemChanges
from vclass.workflows.session.labelling import Labelling
from vclass.workflows.session.learning import Learning
from vclass.workflows.session.models import Models
from vclass.workflows.session.online import Online
from vclass.workflows.session.outputs import Outputs
from vclass.workflows.session.project_jobs import ProjectJobs
from vclass.workflows.session.review import Review
from vclass.workflows.session.scheduler import Scheduler
from vclass.workflows.session.state import SessionState

if TYPE_CHECKING:
    from vclass.workflows.session.training import Training


class Session(SessionState):
    """The state of an open project, with the parts that act on it."""

    def __init__(self, project: Project, scheduler: Scheduler) -> None:
        super().__init__(project, scheduler)
        self.project_jobs = ProjectJobs(self)
        self.learning = Learning(self, self.project_jobs)
        self.review = Review(self, self.learning)
        self.labelling = Labelling(self, self.project_jobs, self.learning, self.review)
        self.estimate = ErrorEstimate(self, self.learning)
        self.items = ItemChanges(self, self.project_jobs)
        self.online = Online(self, self.project_jobs)
        self.models = Models(self.store)
        self.outputs = Outputs(self, self.project_jobs)

    @cached_property
    def training(self) -> "Training":
        """Imported on first use, which keeps the start quick."""
        from vclass.workflows.session.training import Training

        return Training(self)
