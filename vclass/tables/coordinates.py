"""A star's place on the sky, from its file's header or columns, as catalogue values."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from vclass.core.items import Array, Cell
from vclass.core.parameters import Range
from vclass.tables.table import Table, plain_name

_HEADER_KEYS = (("RA_OBJ", "DEC_OBJ"), ("RA_TARG", "DEC_TARG"), ("CEN_RA", "CEN_DEC"), ("RA", "DEC"))
RA_KEYS = ("ra_deg", "ra", "raj2000", "ra_j2000", "ra_icrs", "radeg", "ra_obj", "objra", "coord_ra")
DEC_KEYS = (
    *("dec_deg", "dec", "decl", "dej2000", "decj2000", "dec_j2000", "de_icrs", "dec_icrs", "dedeg"),
    *("dec_obj", "objdec", "coord_dec", "de"),
)
MOTION_KEYS = (
    ("pmra", "pm_ra", "pm_ra_cosdec", "pmra_mas_yr", "gaia_pmra_mas_yr"),
    ("pmdec", "pmde", "pm_dec", "pm_de", "pmdec_mas_yr", "gaia_pmdec_mas_yr"),
)
MAX_YEARS_APART = 30.0
"""Tables seldom say the epoch of their positions. Hipparcos, 2MASS, Gaia and today's surveys lie within this."""
SAME_STAR_ARCSEC = 1.0
"""Nearer than this, two entries of one survey are one star."""
SAME_PLACE_ARCSEC = 10.0
"""Further apart than this, two stars are not one."""
Place = tuple[float, float]
_plain_name = lru_cache(maxsize=1024)(plain_name)
Name = TypeVar("Name", str, int)
_COMMENT = re.compile(r"[#%!\s]*(?:Requested input )?(R\.?A\.?|Dec\.?)\s*[=:]\s*([-+\d:.]+)", re.IGNORECASE)


def header_position(table: Table) -> dict[str, Cell]:
    """From FITS keywords, or from comments such as `#RA = 12:49:37.7`."""
    matches = filter(None, map(_COMMENT.match, table.preamble))
    comments = {match[1].replace(".", "").upper(): match[2] for match in matches}
    for keys in _HEADER_KEYS:
        ra, dec = (table.meta.get(key, comments.get(key)) for key in keys)
        if ra is not None and dec is not None and (position := _position(to_degrees(ra, 15), to_degrees(dec, 1))):
            return position
    return {}


def row_positions(table: Table) -> Callable[[Array], dict[str, Cell]]:
    """A function from an object's rows to its position."""
    first, second = table.find(*RA_KEYS), table.find(*DEC_KEYS)
    if first is None or second is None or table.unit(first) not in ("", "deg", "degrees"):
        return lambda rows: {}
    ra, dec = table.numbers(first), table.numbers(second)

    def position(rows: Array) -> dict[str, Cell]:
        known = rows[np.isfinite(ra[rows] + dec[rows])]
        return _position(float(ra[known[0]]), float(dec[known[0]])) if len(known) else {}

    return position


def place_in(cells: Mapping[str, Cell]) -> Place | None:
    """RA and Dec among an item's catalogue values, in degrees."""
    numbers = _numbers(cells)
    ra, dec = (next((numbers[key] for key in keys if key in numbers), np.nan) for keys in (RA_KEYS, DEC_KEYS))
    return (ra, dec) if np.isfinite(ra) and abs(dec) <= 90 else None


def _directions(places: Sequence[Place] | Array) -> Array:
    ra, dec = np.radians(np.array(places, float).T)
    return np.column_stack([np.cos(ra) * np.cos(dec), np.sin(ra) * np.cos(dec), np.sin(dec)])


def separation_arcsec(first: Mapping[str, Cell], second: Mapping[str, Cell]) -> float:
    """Along the chord; NaN unless both sets of catalogue values hold a position."""
    places = [place for place in map(place_in, (first, second)) if place]
    return (
        float(np.degrees(np.linalg.norm(np.diff(_directions(places), axis=0))) * 3600) if len(places) == 2 else np.nan
    )


def offsets_arcsec(origins: ArrayLike, places: ArrayLike) -> Array:
    """East and north in the tangent plane. All are shaped (2, …), with RA and Dec first."""
    (ra0, dec0), (ra, dec) = np.radians(origins), np.radians(places)
    north = np.sin(dec) * np.cos(dec0) - np.cos(dec) * np.sin(dec0) * np.cos(ra - ra0)
    return np.asarray(np.degrees([np.cos(dec) * np.sin(ra - ra0), north]) * 3600)


def moved(places: Array, offsets: Array) -> Array:
    """The reverse of `offsets_arcsec`, for small offsets."""
    ra = places[0] + offsets[0] / 3600 / np.maximum(np.cos(np.radians(places[1])), 1e-6)
    return np.array([ra % 360, np.clip(places[1] + offsets[1] / 3600, -90, 90)])


def nearest_on_track(offsets: Array, arcsec_per_yr: Array, years: Range) -> Array:
    """How near stars at these offsets come to the origin, within so many years of their epoch."""
    when = np.clip(-np.sum(offsets * arcsec_per_yr, axis=0) / (np.sum(arcsec_per_yr**2, axis=0) + 1e-30), *years)
    return np.asarray(np.hypot(*(offsets + when * arcsec_per_yr)))


def rivals_of_nearest(apart_arcsec: Mapping[int, float]) -> list[int]:
    """The nearest, and any that is too nearly as near to be ruled out."""
    limit = 2 * min(apart_arcsec.values(), default=0) + 0.5
    return sorted((key for key in apart_arcsec if apart_arcsec[key] <= limit), key=apart_arcsec.__getitem__)


def matches_on_sky(
    ours: Array, our_motions: Array, theirs: Array, their_motions: Array, radius_arcsec: float
) -> dict[int, dict[int, float]]:
    """For each of our places, theirs within the radius with the distances. All are shaped (2, stars).

    Motions are in arcseconds a year, and NaN where unknown. Theirs count, or else ours, over `MAX_YEARS_APART`.
    """
    from scipy.spatial import KDTree

    def near(places: Array, motions: Array, others: Array) -> Iterator[tuple[int, int]]:
        reach = np.radians((radius_arcsec + MAX_YEARS_APART * np.nan_to_num(np.hypot(*motions))) / 3600)
        found = KDTree(_directions(others.T)).query_ball_point(_directions(places.T), reach)
        return ((n, k) for n, own in enumerate(found) for k in own)

    pairs = {*near(ours, our_motions, theirs), *((n, k) for k, n in near(theirs, their_motions, ours))}
    first, second = np.array(sorted(pairs), int).reshape(-1, 2).T
    motions = np.nan_to_num(
        np.where(np.isfinite(their_motions[:, second]), their_motions[:, second], our_motions[:, first])
    )
    apart = nearest_on_track(
        offsets_arcsec(ours[:, first], theirs[:, second]), motions, (-MAX_YEARS_APART, MAX_YEARS_APART)
    )
    matches: dict[int, dict[int, float]] = defaultdict(dict)
    for n in np.flatnonzero(apart <= radius_arcsec).tolist():
        matches[int(first[n])][int(second[n])] = float(apart[n])
    return matches


def motion_in(cells: Mapping[str, Cell]) -> tuple[float, float]:
    """The proper motion among an item's catalogue values, in mas a year; NaN if there is none."""
    numbers = _numbers(cells)
    east, north = (next((numbers[key] for key in keys if key in numbers), np.nan) for keys in MOTION_KEYS)
    return east, north


def _numbers(cells: Mapping[str, Cell]) -> dict[str, float]:
    return {_plain_name(name): float(cell) for name, cell in cells.items() if isinstance(cell, int | float)}


def first_names_nearby(places: Mapping[Name, Place], radius_arcsec: float) -> dict[Name, Name]:
    """For each name, the first of those that lie at its place."""
    from scipy.spatial import KDTree

    if len(places) < 2:
        return {}
    names = sorted(places)
    tree, first = KDTree(_directions([places[name] for name in names])), dict[Name, Name]()
    for name, near in zip(names, tree.query_ball_point(tree.data, np.radians(radius_arcsec / 3600)), strict=True):
        first[name] = first.get(names[min(near)], name)
    return first


def _position(ra_deg: float, dec_deg: float) -> dict[str, Cell]:
    return {"ra_deg": ra_deg, "dec_deg": dec_deg} if 0 <= ra_deg <= 360 and abs(dec_deg) <= 90 else {}


def to_degrees(value: object, sexagesimal_deg: float) -> float:
    """A plain number is in degrees. In `12:49:37.7` the first part counts `sexagesimal_deg`."""
    text = str(value).strip().replace("−", "-")
    try:
        parts = [abs(float(part)) for part in re.split(r"[:\s]+", text)]
    except ValueError:
        return np.nan
    size = parts[0] if len(parts) == 1 else sexagesimal_deg * sum(part / 60**n for n, part in enumerate(parts))
    return -size if text.startswith("-") else size
