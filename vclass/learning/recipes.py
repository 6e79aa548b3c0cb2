"""Recipes: the parameters and seed of synthetic sets, and how to train on them, as TOML."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w

from vclass.core.errors import UsageError
from vclass.core.files import StrPath, atomic_write
from vclass.core.items import Item, Sample
from vclass.core.parameters import ParameterError, Spec
from vclass.core.tasks import Task
from vclass.sciences.model_parts import Generator
from vclass.sciences.table import all_generators, all_presets, built_in_tasks, get_kind, get_task

RECIPE_FORMAT = 1
COUNT = Spec(1, "Items", 1, 100_000_000)
SEED = Spec(0, "Seed", 0, 2**31 - 1)


@dataclass(frozen=True)
class SyntheticSet:
    name: str
    generator: Generator
    parameters: Any
    n: int
    seed: int = 0

    @property
    def task(self) -> Task:
        return get_task(getattr(self.parameters, "task", self.generator.task))

    @property
    def stream(self) -> str:
        """Sets with one generator and seed share their random numbers, and so count as the same items."""
        return f"synthetic:{self.generator.name}:{self.seed}"

    def samples(self, indices: Sequence[int]) -> list[Sample]:
        return self.generator.generate(self.parameters, self.seed, indices)

    def items(self, indices: Sequence[int]) -> list[tuple[Item, str]]:
        """Items with their true classes. Item k is the same whatever else is asked for."""
        return [
            (
                Item(
                    sample.real_object or f"{self.name}-{self.seed}-{index:06d}",
                    sample.data,
                    source=f"{self.stream}:{index}",
                    format="resampled" if sample.real_object else "synthetic",
                    catalogue=sample.truth,
                ),
                sample.label,
            )
            for index, sample in zip(indices, self.samples(indices), strict=True)
        ]

    def as_table(self) -> dict[str, Any]:
        head = {"name": self.name, "generator": self.generator.name, "n": self.n, "seed": self.seed}
        return {**head, "parameters": asdict(self.parameters)}


@dataclass(frozen=True)
class Recipe:
    sets: tuple[SyntheticSet, ...]
    training: Mapping[str, Any] = field(default_factory=dict)
    """Training settings that go with these sets."""
    files: tuple[Path, ...] = field(default=(), compare=False)
    """The file that it was read from, if any."""

    @property
    def size_bytes(self) -> float:
        """About what its items take in a project."""
        return float(sum(entry.n * (entry.parameters.mean_bytes + 1000) for entry in self.sets))

    def changed(self, n: int | None = None, seed: int | None = None, values: Mapping[str, Any] = {}) -> "Recipe":
        """Sets share `n` in proportion, take seeds that count up from `seed`, and each the values that it has."""
        known = {name for entry in self.sets for name in entry.parameters.specs()}
        total = sum(entry.n for entry in self.sets)
        n = total if n is None else _checked("n", COUNT, n)
        ends = [round(n * sum(entry.n for entry in self.sets[:k]) / total) for k in range(len(self.sets) + 1)]
        sets = [
            replace(
                entry,
                n=ends[k + 1] - ends[k],
                seed=entry.seed if seed is None else _checked("seed", SEED, seed) + k,
                parameters=entry.parameters.changed(
                    {name: values[name] for name in values if name not in known or name in entry.parameters.specs()}
                ),
            )
            for k, entry in enumerate(self.sets)
        ]
        return replace(self, sets=tuple(entry for entry in sets if entry.n))

    def as_table(self) -> dict[str, Any]:
        tables = [entry.as_table() for entry in self.sets]
        sets = tables[0] if len(tables) == 1 else {"sets": tables}
        return {"format": RECIPE_FORMAT, **sets, **({"training": dict(self.training)} if self.training else {})}

    def save(self, path: Path) -> None:
        """Every parameter is written out, so that a later change of a default does not change the set."""
        with atomic_write(path) as draft:
            draft.write_text(tomli_w.dumps(self.as_table()), encoding="utf-8")


def presets_for(task: Task) -> list[str]:
    return [name for name in all_presets() if load_recipe(name).sets[0].task.name == task.name]


def likely_preset(task: Task, kind: str) -> str:
    """The one whose items are most like real ones of this kind; empty for a task that has none."""
    presets, entry = presets_for(task), built_in_tasks().get(task.name)
    wanted = (get_kind(kind).preset if kind else "", entry.demo_preset if entry else "", *presets)
    return next((name for name in wanted if name in presets), "")


def load_recipe(name: StrPath) -> Recipe:
    """A preset by its name, or a TOML file."""
    if preset := next((key for key in all_presets() if key.lower() == str(name).lower()), None):
        return recipe_from_table(all_presets()[preset], preset)
    path = Path(name)
    if not path.is_file():
        raise UsageError(f"'{name}' is neither a recipe file nor a preset ({', '.join(all_presets())}).")
    try:
        recipe = recipe_from_table(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.stem)
        return replace(recipe, files=(path,))
    except (OSError, ValueError, UsageError) as error:
        raise UsageError(f"The recipe {path} cannot be used: {error}") from error


def recipe_from_table(table: Mapping[str, Any], name: str) -> Recipe:
    table = dict(table)
    if table.pop("format", RECIPE_FORMAT) != RECIPE_FORMAT:
        raise UsageError("it was written by a newer vclass")
    training = table.pop("training", {})
    tables = table.pop("sets") if list(table) == ["sets"] else [table]
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in (training, *tables))):
        raise UsageError("'sets' must be a list of tables, and 'training' a table")
    sets = tuple(_set_from_table(entry, name) for entry in tables)
    if len({entry.task for entry in sets}) > 1:
        raise UsageError("its sets belong to different tasks")
    return Recipe(sets, training)


def _set_from_table(table: Mapping[str, Any], name: str) -> SyntheticSet:
    keys = ("name", "preset", "generator", "n", "seed", "parameters")
    if unknown := [key for key in table if key not in keys]:
        raise UsageError(f"unknown key '{unknown[0]}' (there are {', '.join(keys)})")
    if str(table.get("preset")) in all_presets():
        base = load_recipe(table["preset"]).sets[0]
    elif str(table.get("generator")) in all_generators() and "preset" not in table:
        generator = all_generators()[table["generator"]]
        base = SyntheticSet(name, generator, generator.parameters(), 1000)
    else:
        raise UsageError(
            f"it needs a generator ({', '.join(all_generators())}) or a preset ({', '.join(all_presets())})"
        )
    if not isinstance(table.get("parameters", {}), dict):
        raise UsageError("'parameters' must be a table")
    return SyntheticSet(
        str(table.get("name", base.name)),
        base.generator,
        base.parameters.changed(table.get("parameters", {})),
        _checked("n", COUNT, table.get("n", base.n)),
        _checked("seed", SEED, table.get("seed", 0)),
    )


def _checked(name: str, spec: Spec, value: Any) -> int:
    try:
        return int(spec.convert(value))
    except ValueError as error:
        raise ParameterError({name: str(error)}) from None
