"""What the numbers of a brightness column are, and the same in ppt."""

from dataclasses import dataclass

import numpy as np

from vclass.core.errors import OpenQuestion
from vclass.core.items import Array
from vclass.photometry.data.robust import median, robust_sigma
from vclass.photometry.readers.options import RELATIVE_PPT, VALUE_KINDS

MAX_FRACTION_NOISE = 0.04
"""Values about 0 that are noisier than this are as likely to be per cent as a fraction."""
_PLACEHOLDERS = (0, 9.999, 99, 99.9, 99.99, 99.999, 999, 999.9, 999.99, 9999, 99999)


@dataclass(frozen=True)
class Brightness:
    flux_ppt: Array
    error_ppt: Array | None
    median_mag: float | None = None


def point_to_point(values: Array) -> float:
    """The noise, as the differences between neighbours show it."""
    steps = np.diff(values)
    return (robust_sigma(steps) or float(steps.std())) / np.sqrt(2)


def _about_zero(values: Array) -> bool:
    """Eclipses or flares draw the median away from a mean of 0."""
    if not values.min() < 0 < values.max():
        return False
    scatter = robust_sigma(values) or float(values.std())
    return bool(abs(median(values)) < 0.5 * scatter or abs(values.mean()) < 0.1 * min(values.std(), 20 * scatter))


def infer_value_kind(values: Array, named: str, physical: bool) -> str:
    """`named` is what the column's name says, if anything, and `physical` whether it has a unit such as e⁻/s."""
    if named == "flux" and physical:
        return "flux"
    middle, scatter = float(median(values)), robust_sigma(values) or float(values.std())
    about_zero = _about_zero(values)
    if named == "flux" and not about_zero:
        # A small number that noise takes below 0 may as well be a fraction, a little off its centre.
        if middle > 0 and (middle > 0.3 or middle < 1e-6 or np.mean(values < 0) < 0.005):
            return "flux"
    elif named == "mag":
        if not (about_zero and point_to_point(values) > 1):  # then it is likely mmag
            return "mag"
    elif named not in ("", "flux"):
        return named
    elif about_zero:
        if 1e-6 < point_to_point(values) < MAX_FRACTION_NOISE and scatter < 0.3 and np.percentile(values, 1) > -1:
            return "relative"
    elif 0.8 < middle < 1.2 or (middle > 30 and np.mean(values < 0) < 0.05):
        return "flux"
    elif 3 < abs(middle) < 25 and scatter < 3 and np.mean(values * middle < 0) < 0.01:
        return "mag"
    raise OpenQuestion(
        f"What are the values? They lie about {middle:.4g} with a scatter of {scatter:.3g}. "
        f"Answer with --value-kind ({', '.join(VALUE_KINDS)})."
    )


def has_no_scale(flux: Array) -> bool:
    """Whether a flux lies so near 0 that no share of it can be given."""
    middle = median(flux)
    return bool(middle <= 0 or np.mean(flux < 0) > 0.25 or (abs(flux.mean()) < middle and _about_zero(flux)))


def to_ppt(values: Array, errors: Array | None, kind: str) -> Brightness:
    """A difference flux stays as it is."""
    middle = float(median(values))
    median_mag = None
    scale: float | Array
    if kind == "difference":
        flux, scale = values, 1.0
    elif kind in RELATIVE_PPT:
        flux, scale = (values - middle) * RELATIVE_PPT[kind], RELATIVE_PPT[kind]
    elif kind == "flux":
        flux, scale = (values / middle - 1) * 1000, 1000 / middle
    else:
        per_mag = 1000 if kind == "mmag" else 1
        flux = (10 ** (-0.4 * np.clip((values - middle) / per_mag, -50, 50)) - 1) * 1000
        scale, median_mag = (flux + 1000) * 0.4 * np.log(10) / per_mag, middle / per_mag
    return Brightness(
        flux.astype(np.float32), None if errors is None else (errors * scale).astype(np.float32), median_mag
    )


def placeholders(values: Array, kind: str) -> Array:
    """Round stand-in values far from the real ones; no magnitude is above 90."""
    suspects = np.isin(np.abs(values), _PLACEHOLDERS)
    if suspects.any() and len(real := values[np.isfinite(values) & ~suspects]) > 2:
        suspects &= np.abs(values - np.median(real)) > 10 * (robust_sigma(real) or float(real.std()))
    else:
        suspects[:] = False
    found: Array = suspects | (np.abs(values) > 90) if kind == "mag" else suspects
    return found
