"""A plot's edits `angle_range` and `panel`, a series' `filter_yr` and `stretches`, and an orbit's `argument`."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array, Item
from vclass.core.notes import topic_of
from vclass.core.parameters import ParameterError, Range
from vclass.resonance.analysis.judgement import MIN_MARKED_POINTS, Finding
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.axis_range import AXIS, axis_note, parse_range
from vclass.resonance.options import AngleOptions
from vclass.resonance.orbit import Orbit
from vclass.sciences.protocol import Edits
from vclass.tables.options import ReadOptions


def checked_edits(names: Sequence[str], edits: Edits, item: Callable[[], Item] | None) -> Edits:
    """The values are checked by applying them."""
    if item is None:
        raise UsageError("Angles have no settings for a whole project.")
    if unknown := [name for name in edits if name not in names]:
        raise ParameterError(dict.fromkeys(unknown, f"no such edit (there are {', '.join(names)})"))
    return edits


def checked_angle_edits(names: Sequence[str], edits: Edits, item: Callable[[], Item] | None) -> Edits:
    """An orbit's stretches are stored by the name of their argument, and a series' as one list."""
    edits = dict(checked_edits(names, edits, item))
    filter_yr, stretches = edits.get("filter_yr"), edits.get("stretches")
    if filter_yr is not None and not (isinstance(filter_yr, Real) and 0 <= float(filter_yr) < math.inf):
        raise ParameterError({"filter_yr": "must be a number of years, or 0 for no filter"})
    if stretches is None or item is None:
        return edits
    data = item().data
    assert isinstance(data, AngleSeries | Orbit)
    if isinstance(data, AngleSeries):
        return edits | {"stretches": _spans(stretches, data.time_yr)}
    if not isinstance(stretches, Mapping):
        raise ParameterError({"stretches": "those of an orbit need their argument, as in {'7:4': [(0, 2e6)]}"})
    return edits | {"stretches": {_name(data, text): _spans(own, data.time_yr) for text, own in stretches.items()}}


def _spans(given: Any, time_yr: Array) -> list[list[float]]:
    try:
        spans = [(float(start), float(end)) for start, end in given]
    except (TypeError, ValueError):
        raise ParameterError({"stretches": "must be pairs of a start and an end in years"}) from None
    for start, end in spans:
        if np.count_nonzero((time_yr >= start) & (time_yr <= end)) < MIN_MARKED_POINTS:
            run = f"the times run from {time_yr[0]:g} to {time_yr[-1]:g} yr"
            raise ParameterError(
                {"stretches": f"{start:g} to {end:g} yr holds under {MIN_MARKED_POINTS} points; {run}"}
            )
    return joined([(max(start, time_yr[0]), min(end, time_yr[-1])) for start, end in spans])


def joined(spans: Iterable[Sequence[float]]) -> list[list[float]]:
    """In order, and with those that overlap as one."""
    merged: list[list[float]] = []
    for start, end in sorted(map(tuple, spans)):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = float(max(end, merged[-1][1]))
        else:
            merged.append([float(start), float(end)])
    return merged


def redrawn(finding: Finding, span_yr: Range, librates: bool) -> list[list[float]]:
    """The stretches of a finding, once the user has said whether it librates in this span."""
    (low, high), time_yr = sorted(span_yr), finding.series.time_yr
    spans = [(stretch.start_yr, stretch.end_yr) for stretch in finding.libration.stretches]
    parts = [part for start, end in spans for part in ((start, min(end, low)), (max(start, high), end))]
    spans = [*spans, (low, high)] if librates else parts
    return joined(
        own for own in spans if np.count_nonzero((time_yr >= own[0]) & (time_yr <= own[1])) >= MIN_MARKED_POINTS
    )


def carried_edits(old: AngleSeries | Orbit, new: AngleSeries | Orbit, edits: Edits) -> Edits:
    """All hold for another reading of the same times."""
    return edits if np.allclose(old.time_yr[[0, -1]], new.time_yr[[0, -1]]) else {}


def edited_image(image: AngleImage, edits: Edits) -> AngleImage:
    """An empty range, or panel 0, leaves it to the analysis even if the import gave one."""
    stated = AngleOptions(angle_range=edits.get("angle_range", ""), panel=str(edits.get("panel") or ""))
    if "angle_range" in edits:
        bottom_deg, top_deg = parse_range(stated.angle_range) if stated.angle_range else (0.0, None)
        image = replace(image, bottom_deg=bottom_deg, top_deg=top_deg)
    return replace(image, panel=int(stated.panel or 0)) if "panel" in edits else image


def edited_image_notes(notes: Sequence[str], edits: Edits) -> Sequence[str]:
    if "angle_range" not in edits:
        return notes
    return [*(note for note in notes if topic_of(note) != AXIS), axis_note(edits["angle_range"])]


def image_edits_in(options: ReadOptions) -> Edits:
    stated = options.as_type(AngleOptions)
    edits = {"angle_range": stated.angle_range, "panel": int(stated.panel or 0)}
    return {name: value for name, value in edits.items() if value}


def edited_series(series: AngleSeries, edits: Edits) -> AngleSeries:
    marks = None if edits.get("stretches") is None else {series.argument: edits["stretches"]}
    return replace(series, filter_yr=edits.get("filter_yr"), marks=marks)


def edited_orbit(orbit: Orbit, edits: Edits) -> Orbit:
    """An empty argument leaves it to the search."""
    argument = edits.get("argument", orbit.argument)
    marks = {_name(orbit, name): spans for name, spans in (edits.get("stretches") or {}).items()}
    return replace(
        orbit, argument=argument and _name(orbit, argument), filter_yr=edits.get("filter_yr"), marks=marks or None
    )


def _name(orbit: Orbit, argument: str) -> str:
    try:
        return orbit.resolve(argument).name
    except ValueError as error:
        raise UsageError(f"The orbit cannot be judged by '{argument}': {error}.") from None
