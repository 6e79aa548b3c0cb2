"""The rows of a classification, kept on disk until they are written."""

from array import array
from collections.abc import Iterator

import numpy as np

from vclass.core.items import Array, Cell
from vclass.core.names import name_items
from vclass.core.prediction import RULE_DIFFERS
from vclass.core.spill import Spill

Record = dict[str, Cell]


class SpilledRecords:
    """Records come in with a `key`, and go out with an `id`, which depends on the other items of their object."""

    def __init__(self) -> None:
        self._spill: Spill[list[Record]] = Spill()
        self._objects = array("q")
        self.names: set[str] = set()
        """Of the columns that any record has."""
        self.more_flags: dict[str, Array] = {}
        """For each flag that is known only when all are in, a mask of the records that get it."""
        self.refusals: dict[str, Array] = {}
        """Likewise, for those that take the place of a class."""

    def extend(self, records: list[Record]) -> None:
        self._spill.add(records)
        self.names.update(*records)
        self._objects.extend(hash(record["object"]) for record in records)

    def __len__(self) -> int:
        return len(self._objects)

    def __iter__(self) -> Iterator[Record]:
        _, inverse, counts = np.unique(self._objects, return_inverse=True, return_counts=True)
        has_siblings = counts[inverse] > 1
        siblings = [
            (str(record["object"]), str(record["part"]), str(record["source"]), str(record["key"]))
            for record, wanted in zip(self._stored(), has_siblings, strict=True)
            if wanted
        ]
        names = iter(name_items(siblings))
        for n, record in enumerate(self._stored()):
            del record["key"]
            id, part = next(names) if has_siblings[n] else (record["object"], record["part"])
            flags = [str(record["flags"]), *(flag for flag, mask in self.more_flags.items() if mask[n])]
            if refused := [flag for flag, mask in self.refusals.items() if mask[n]]:
                flags, record["predicted"] = [*refused, *" ".join(flags).replace(RULE_DIFFERS, "").split()], None
            yield record | {"id": id, "part": part, "flags": " ".join(flags).strip()}

    def _stored(self) -> Iterator[Record]:
        return (record for records in self._spill.values() for record in records)
