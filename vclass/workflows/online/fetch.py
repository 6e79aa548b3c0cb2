"""Downloading the light curves of named targets. A plan says how much that is before anything is written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vclass.core.errors import UsageError
from vclass.core.names import catalogue_name
from vclass.core.progress import SILENT, Progress
from vclass.services import mast
from vclass.services.calls import ServiceError

PRIVACY = "The names go to MAST (mast.stsci.edu and mastresolver.stsci.edu, USA), the latter unencrypted."


@dataclass
class FetchPlan:
    folder: Path
    products: dict[str, list[mast.Product]] = field(default_factory=dict)
    """By target."""
    failures: list[str] = field(default_factory=list)

    @property
    def missing(self) -> dict[Path, mast.Product]:
        """The files that the folder does not hold yet."""
        paths = {self.folder / own.file_name: own for products in self.products.values() for own in products}
        return {path: product for path, product in paths.items() if not path.is_file()}

    @property
    def summary(self) -> str:
        missing, count = self.missing, len({own.file_name for products in self.products.values() for own in products})
        if not missing:
            return f"All {count:,} files are in {self.folder} already." if count else "There is nothing to download."
        there = f" The other {count - len(missing):,} are there already." if count > len(missing) else ""
        megabytes = sum(product.size for product in missing.values()) / 1e6
        return f"{len(missing):,} files of {megabytes:,.1f} MB in all go to {self.folder}.{there}"

    @property
    def lines(self) -> list[str]:
        """What there is of each target."""
        lines = []
        for name, products in self.products.items():
            counts = Counter((product.mission, round(product.cadence_s)) for product in products)
            kinds = (f"{count} from {mission} at {cadence_s:,} s" for (mission, cadence_s), count in counts.items())
            lines.append(f"{name}: {', '.join(kinds)}")
        return lines

    def download(self, progress: Progress = SILENT) -> int:
        """Returns how many files came. After a fault or a stop, those that are whole stay."""
        missing = self.missing
        if missing:
            self.folder.mkdir(parents=True, exist_ok=True)
        for done, path in enumerate(progress.each("Downloading", list(missing))):
            try:
                mast.download(missing[path], path, progress)
            except ServiceError as error:
                kept = f"{done:,} of {len(missing):,} files have come; fetch again to go on."
                raise ServiceError(f"{error} {kept}") from error
        return len(missing)


def split_names(text: str) -> list[str]:
    """Names hold blanks, so commas, semicolons or lines part them."""
    return [name for part in re.split(r"[,;\n]", text) if (name := part.strip())]


def plan_fetch(names: Sequence[str], folder: Path, progress: Progress = SILENT) -> FetchPlan:
    names = list(dict.fromkeys(catalogue_name(name) for name in names if name.strip()))
    if not names:
        raise UsageError("Name a target, such as TIC 261136679 or RR Lyr.")
    if bare := [name for name in names if name.isdecimal()]:
        raise UsageError(f"Say which catalogue {bare[0]} is from, as in 'TIC {bare[0]}', with the quotes in a shell.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is no folder.")
    plan, places = FetchPlan(folder), mast.resolve(names, progress)
    for name in progress.each("Searching MAST", names):
        if name not in places:
            plan.failures.append(f"{name}: MAST knows no such name")
        elif products := mast.light_curves(name, places[name], progress):
            plan.products[name] = products
        else:
            plan.failures.append(f"{name}: MAST has no light curve of it from TESS, K2 or Kepler")
    return plan
