"""The things to judge: light curves, angle series and images of angles."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, ClassVar, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Cell = str | float | int | None
DAY_S = 86400.0
ASSUMED = " (assumed)"
"""The end of a reading note that states an assumption."""


@dataclass(frozen=True, eq=False)
class LightCurve:
    """Brightness against time, in one or many visits."""

    kind: ClassVar[str] = "light_curve"
    time_s: Array
    """Ascending seconds from the first point."""
    flux_ppt: Array
    """Departure from the typical flux, in parts per thousand."""
    visit_starts: Array = field(default_factory=lambda: np.zeros(1, np.int64))
    """Index of each visit's first point."""
    instrument: str = ""
    """`kepler`, `tess`, `galex` or empty; it decides which peaks are known artefacts."""
    start_jd: float | None = None
    """The Julian date of the first point, where the file tells it."""
    start_d: float | None = None
    """The time of the first point as the file counts it, in days."""
    error_ppt: Array | None = None
    band: str = ""
    median_mag: float | None = None
    """The magnitude at 0 ppt, where the file gives magnitudes."""
    difference_unit: str = ""
    """Set where the file gives no reference flux. `flux_ppt` and `error_ppt` are then in this unit, not in ppt."""
    time_precision_s: float = 0.0
    """The step to which the file's times are rounded, where that is coarse for their cadence."""

    @property
    def flux_unit(self) -> str:
        return self.difference_unit or "ppt"

    @property
    def time_jd(self) -> Array | None:
        return None if self.start_jd is None else self.start_jd + self.time_s / DAY_S

    @property
    def mag(self) -> Array | None:
        if self.median_mag is None:
            return None
        mag: Array = self.median_mag - 2.5 * np.log10(np.maximum(1 + self.flux_ppt.astype(float) / 1000, 1e-20))
        return mag

    @property
    def mag_error(self) -> Array | None:
        if self.median_mag is None or self.error_ppt is None:
            return None
        error: Array = 2.5 / np.log(10) * self.error_ppt / np.maximum(1000 + self.flux_ppt.astype(float), 1e-17)
        return error

    @cached_property
    def cadence_s(self) -> float:
        steps = np.diff(self.time_s)
        return float(np.median(steps[steps > 0]))

    @property
    def visit_slices(self) -> list[slice]:
        edges = [*self.visit_starts.tolist(), len(self.time_s)]
        return list(map(slice, edges, edges[1:]))

    def visits(self) -> Iterator["LightCurve"]:
        """Each visit as a light curve of its own."""
        if len(self.visit_starts) == 1:
            yield self
            return
        for visit in self.visit_slices:
            time_s = self.time_s[visit]
            yield replace(
                self,
                time_s=time_s - time_s[0],
                flux_ppt=self.flux_ppt[visit],
                visit_starts=np.zeros(1, np.int64),
                start_jd=None if self.start_jd is None else self.start_jd + time_s[0] / DAY_S,
                start_d=None if self.start_d is None else self.start_d + time_s[0] / DAY_S,
                error_ppt=None if self.error_ppt is None else self.error_ppt[visit],
            )

    def measurements(self) -> tuple[Array, ...]:
        return self.time_s.astype("<f8"), self.flux_ppt.astype("<f4")

    def summary(self) -> dict[str, Cell]:
        return {
            "points": len(self.time_s),
            "span_days": float(self.time_s[-1] - self.time_s[0]) / DAY_S,
            "cadence_s": self.cadence_s,
            "visits": len(self.visit_starts),
            "instrument": self.instrument,
            "start_jd": self.start_jd,
            "band": self.band,
            "flux_unit": self.flux_unit,
        }

    def __str__(self) -> str:
        span_s, visits = float(self.time_s[-1] - self.time_s[0]), len(self.visit_starts)
        span = f"{span_s / DAY_S:,.1f} d" if span_s > 2 * DAY_S else f"{span_s / 3600:.2f} h"
        return f"{len(self.time_s):,} points over {span} at {self.cadence_s:,.1f} s" + f", in {visits} visits" * (
            visits > 1
        )


@dataclass(frozen=True, eq=False)
class AngleSeries:
    """A resonant argument against time."""

    kind: ClassVar[str] = "angle_series"
    time_yr: Array
    angle_deg: Array
    """Wrapped to 0…360°."""

    def measurements(self) -> tuple[Array, ...]:
        return self.time_yr.astype("<f8"), self.angle_deg.astype("<f4")

    def summary(self) -> dict[str, Cell]:
        span_yr = float(self.time_yr[-1] - self.time_yr[0])
        return {
            "points": len(self.time_yr),
            "span_days": span_yr * 365.25,
            "cadence_s": float(np.median(np.diff(self.time_yr))) * 365.25 * DAY_S,
            "span_yr": span_yr,
        }

    def __str__(self) -> str:
        return f"{len(self.time_yr):,} points over {np.ptp(self.time_yr):,.0f} yr"


@dataclass(frozen=True, eq=False)
class AngleImage:
    """Somebody's plot of a resonant argument against time."""

    kind: ClassVar[str] = "image"
    pixels: Array
    """Bytes, shaped (rows, columns) or (rows, columns, RGB)."""
    bottom_deg: float = 0.0
    """The angle at the bottom of the plot: 0 or −180."""

    def measurements(self) -> tuple[Array, ...]:
        return np.array(self.pixels.shape, "<i8"), self.pixels

    def summary(self) -> dict[str, Cell]:
        height, width = self.pixels.shape[:2]
        return {"points": height * width, "span_days": None, "cadence_s": None, "width": width, "height": height}

    def __str__(self) -> str:
        return f"a plot from {self.bottom_deg:g}° to {self.bottom_deg + 360:g}°"


Data = LightCurve | AngleSeries | AngleImage
KINDS: dict[str, type[Data]] = {kind.kind: kind for kind in (LightCurve, AngleSeries, AngleImage)}
KIND_TITLES = {"light_curve": "light curves", "angle_series": "angle series", "image": "images"}


@dataclass(frozen=True, eq=False)
class Item:
    """One thing to judge, with where it came from."""

    object: str
    data: Data
    part: str = ""
    source: str = ""
    format: str = ""
    reading: tuple[str, ...] = ()
    """How the file was read: columns, assumed units, dropped rows."""
    catalogue: Mapping[str, Cell] = field(default_factory=dict)
    id: str = ""
    """The object's name, or `object/part` among several items of one object."""
    fixed_key: str = ""
    """The key of an item that has been given another name since it was read."""

    def __post_init__(self) -> None:
        if not self.id:
            super().__setattr__("id", self.object)

    @property
    def kind(self) -> str:
        return self.data.kind

    @property
    def assumed(self) -> tuple[str, ...]:
        """What was assumed in reading the file."""
        return assumptions_in(self.reading)

    @cached_property
    def key(self) -> str:
        """The hash of object and data, which tells items apart wherever their files lie."""
        if self.fixed_key:
            return self.fixed_key
        digest = hashlib.sha256(f"{self.object}\0{self.kind}\0".encode())
        for array in self.data.measurements():
            digest.update(array.tobytes())
        return digest.hexdigest()[:32]


def assumptions_in(reading: Iterable[str]) -> tuple[str, ...]:
    """The notes marked as assumed, without their columns' names, so that files which share one say it alike."""
    marked = (note.removesuffix(ASSUMED) for note in reading if note.endswith(ASSUMED))
    return tuple(re.sub(r"^(\w+): .*, (in|as) ", r"\1 \2 ", note) for note in marked)


def name_items(items: Sequence[tuple[str, str, str, str]]) -> list[tuple[str, str]]:
    """The `(id, part)` of each `(object, part, source, key)`. They do not depend on the order of the items.

    Among the items of one object, the file's name stands in for a missing part. Where parts are equal, what differs
    between the files' paths tells them apart, and failing that the key.
    """
    siblings = defaultdict(list)
    for n, (name, _, _, _) in enumerate(items):
        siblings[name].append(n)
    named = [(name, part) for name, part, _, _ in items]
    for name, numbers in siblings.items():
        if len(numbers) > 1:
            for n, part in zip(numbers, _distinct_parts([items[n][1:] for n in numbers]), strict=True):
                named[n] = (f"{name}/{part}", part)
    return named


def _distinct_parts(items: Sequence[tuple[str, str, str]]) -> list[str]:
    paths = [re.split(r"[/\\]", unicodedata.normalize("NFC", source)) for _, source, _ in items]
    parts = [part or path[-1] or "1" for (part, _, _), path in zip(items, paths, strict=True)]
    sharing = defaultdict(list)
    for n, part in enumerate(parts):
        sharing[part].append(n)
    for numbers in (numbers for numbers in sharing.values() if len(numbers) > 1):
        common = set.intersection(*(set(paths[n]) for n in numbers))
        for n in numbers:
            differing = [word for word in paths[n] if word not in common]
            parts[n] = "/".join(filter(None, [*differing, items[n][0]])) or parts[n]
    counts = Counter(parts)
    return [part if counts[part] == 1 else f"{part}-{key[:6]}" for part, (_, _, key) in zip(parts, items, strict=True)]


def natural_order(name: str) -> str:
    """A key under which `star9` sorts before `star10`."""
    return re.sub(r"0*(\d+)", lambda digits: f"{len(digits[1]):02d}{digits[1]}", name.casefold())


D = TypeVar("D", bound=Data)
R = TypeVar("R")


def once_per_item(analyse: Callable[[D], R]) -> Callable[[D], R]:
    """Keep an analysis for as long as its data lives, so that evidence, encoder and plots share it."""
    results: WeakKeyDictionary[D, R] = WeakKeyDictionary()

    @wraps(analyse)
    def remembered(data: D) -> R:
        if data not in results:
            results[data] = analyse(data)
        return results[data]

    return remembered


@dataclass(frozen=True)
class Sample:
    """What a generator makes: data, its true class and the parameters behind it."""

    data: Data
    label: str
    truth: Mapping[str, Cell]
