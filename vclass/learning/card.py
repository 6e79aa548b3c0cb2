"""A model's card: what it takes, what it says, and what it has seen."""

import base64
import json
import re
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.names import object_key

CARD_FORMAT = 1
CARD_KEY = "vclass.card"
WEIGHTS_KEY = "vclass.weights"
_SYNTHETIC_NAME = re.compile(r"(.+)-(\d+)-(\d{6,})")
"""The set, seed and number in the name of a generated item."""


@dataclass(frozen=True)
class TrainingItems:
    """The items that a model was trained on, so that it is never scored on them."""

    keys: tuple[str, ...] = ()
    synthetic: Mapping[str, str] = field(default_factory=dict)
    """For each synthetic stream, a compressed bit per item number."""
    objects: tuple[str, ...] = ()
    """The names of the items' objects, so that other data of them is known too. A card may lack them."""

    def numbers(self, stream: str) -> Array:
        if stream not in self.synthetic:
            return np.zeros(0, np.int64)
        packed = zlib.decompressobj().decompress(base64.b64decode(self.synthetic[stream]), 2**24)
        return np.flatnonzero(np.unpackbits(np.frombuffer(packed, np.uint8)))

    def plus(
        self, keys: Iterable[str], synthetic: Iterable[tuple[str, Array]], objects: Iterable[str] = ()
    ) -> "TrainingItems":
        streams = dict(self.synthetic)
        for stream, numbers in synthetic:
            numbers = np.r_[numbers, TrainingItems(synthetic=streams).numbers(stream)]
            if len(numbers):
                streams[stream] = base64.b64encode(
                    zlib.compress(np.packbits(np.bincount(numbers) > 0).tobytes())
                ).decode()
        return TrainingItems(tuple(sorted({*self.keys, *keys})), streams, tuple(sorted({*self.objects, *objects})))

    @cached_property
    def _lookup(self) -> frozenset[str]:
        return frozenset([*self.keys, *(f"{stream}:{n}" for stream in self.synthetic for n in self.numbers(stream))])

    @cached_property
    def _object_keys(self) -> frozenset[str]:
        return frozenset(map(object_key, self.objects))

    def includes(self, key: str, source: str, name: str = "") -> bool:
        """Whether the item with this key or source, or any item of the object `name`, was trained on."""
        if key in self._lookup or source in self._lookup:
            return True
        return bool(self.objects) and object_key(name) in self._object_keys


@dataclass(frozen=True)
class Card:
    task: str
    classes: tuple[str, ...]
    """In the order of the model's outputs."""
    encoder: str = ""
    encoder_version: int = 1
    description: str = ""
    created: str = ""
    training: Mapping[str, Any] = field(default_factory=dict)
    """The settings, with the network under `arch`."""
    recipes: tuple[Mapping[str, Any], ...] = ()
    metrics: Mapping[str, Any] = field(default_factory=dict)
    history: tuple[Mapping[str, float], ...] = ()
    seen: TrainingItems = field(default_factory=TrainingItems)

    @cached_property
    def _streams(self) -> dict[tuple[str, str], str]:
        sets = [entry for recipe in self.recipes for entry in recipe.get("sets", [recipe])]
        return {(s["name"], str(s["seed"])): f"synthetic:{s['generator']}:{s['seed']}" for s in sets}

    def trained_objects(self, identities: Iterable[tuple[int, str, str, str]]) -> set[str]:
        """Of items given by row, key, object and source, the objects that the model was trained on."""
        trained = set()
        for _, key, name, source in identities:
            # A generated item that went through a file has only its name left.
            if (parts := _SYNTHETIC_NAME.fullmatch(name)) and not source.startswith("synthetic:"):
                source = f"{self._streams.get((parts[1], parts[2]))}:{int(parts[3])}"
            if self.seen.includes(key, source, name):
                trained.add(name)
        return trained

    def to_json(self) -> str:
        return json.dumps({"format": CARD_FORMAT, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "Card":
        try:
            stored = json.loads(text)
            if stored["format"] > CARD_FORMAT:
                raise UsageError("The model was made by a newer vclass.")
            values = {entry.name: stored[entry.name] for entry in fields(cls) if entry.name in stored}
            values |= {name: tuple(values[name]) for name in ("classes", "recipes", "history") if name in values}
            seen = stored.get("seen", {})
            values["seen"] = TrainingItems(
                tuple(seen.get("keys", ())), seen.get("synthetic", {}), tuple(seen.get("objects", ()))
            )
            return cls(**values)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UsageError(f"The model's card is damaged ({error}).") from error
