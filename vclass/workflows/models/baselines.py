"""A new model beside what it has to beat: the model in use, the rule, and always giving the commonest class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vclass.core.progress import SILENT, Progress
from vclass.learning.evaluation import Evaluation
from vclass.learning.metrics import Scores
from vclass.learning.model import Model
from vclass.learning.recipes import Recipe
from vclass.learning.rule import Rule
from vclass.project.store import Store
from vclass.workflows.models.evaluate import NothingToScore, evaluate_project, evaluate_recipe
from vclass.workflows.models.predict import find_model

MAX_ITEMS = 300
MIN_TEST_LABELS = 20
"""With fewer unseen labels, the recipe is the better test, if there is one."""
NEW, IN_USE, RULE, COMMONEST = "new", "in use", "rule", "commonest"
_IN_WORDS = {IN_USE: "the model in use", RULE: "the rule", COMMONEST: "always giving the commonest class"}


@dataclass(frozen=True)
class Baselines:
    scores: dict[str, Scores]
    """All on the same items."""
    items: str
    """What those are, in words."""

    @property
    def is_best(self) -> bool:
        return not self._as_good()

    def _as_good(self) -> list[str]:
        """Those that reach the lower end of the new model's 95 % interval."""
        least = self.scores[NEW].interval[0]
        return [name for name in _IN_WORDS if name in self.scores and self.scores[name].accuracy >= least]

    def __str__(self) -> str:
        new = self.scores[NEW]
        if better := [n for n in _IN_WORDS if n in self.scores and self.scores[n].interval[0] > new.accuracy]:
            text = f"On {new.n:,} {self.items} it is worse than {_IN_WORDS[better[0]]}."
        elif as_good := self._as_good():
            text = f"On {new.n:,} {self.items} it is not clearly better than {_IN_WORDS[as_good[-1]]}."
        else:
            text = f"On {new.n:,} {self.items} it is ahead of the others."
        missed = [
            name for name, n, recall in zip(new.classes, new.support, new.recall, strict=True) if n and not recall
        ]
        return f"{text} It finds no {', '.join(missed)}." if missed else text

    def rows(self) -> list[list[str]]:
        """A header, the accuracy, and the recall of each class that the items have."""
        new, all_scores = self.scores[NEW], self.scores.values()
        recalls = [
            [name, *(f"{scores.recall[n]:.0%}" for scores in all_scores)]
            for n, name in enumerate(new.classes)
            if new.support[n]
        ]
        return [["", *self.scores], ["Accuracy", *(f"{scores.accuracy:.0%}" for scores in all_scores)], *recalls]


def compare_with_baselines(
    store: Store, model: Model, recipe: Recipe | None, progress: Progress = SILENT
) -> Baselines | None:
    """On labels that neither model was trained on, or else on new items of the recipe. None if there are neither."""
    in_use = find_model(store) if store.models.active else None
    rivals = [in_use] if in_use and in_use.name != Rule.name and in_use.key != model.key else []
    # A model in use that has learnt from all the labels cannot be scored on them, and is left out.
    on_labels = _on_labels(store, [model, *rivals], progress) or _on_labels(store, [model], progress)
    if recipe and (not on_labels or on_labels[0].scores.n < MIN_TEST_LABELS):
        models = [model, *rivals]
        found = [evaluate_recipe(recipe, each, MAX_ITEMS, progress=progress, unseen_by=models) for each in models]
        return _baselines(found, "new items of the recipe")
    return _baselines(on_labels, "labels that it has not seen") if on_labels else None


def _on_labels(store: Store, models: Sequence[Model], progress: Progress) -> list[Evaluation]:
    try:
        return [evaluate_project(store, each, MAX_ITEMS, progress=progress, unseen_by=models) for each in models]
    except NothingToScore:
        return []


def _baselines(evaluations: Sequence[Evaluation], items: str) -> Baselines:
    first = evaluations[0]
    scores = dict(zip((NEW, IN_USE), (evaluation.scores for evaluation in evaluations), strict=False))
    if first.rule:
        scores[RULE] = first.rule
    true = first.true.tolist()
    scores[COMMONEST] = Scores.of(first.scores.classes, true, [Counter(true).most_common(1)[0][0]] * len(true))
    return Baselines(scores, items)
