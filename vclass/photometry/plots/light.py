"""The plots of brightness against time and against phase."""

from dataclasses import replace

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.figures.colours import BLUE, BROWN, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from vclass.core.figures.thumbnails import padded_range, range_about
from vclass.core.items import DAY_S, Array
from vclass.core.parameters import Range
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.star import wavelength_order
from vclass.photometry.data.times import ends_s
from vclass.photometry.data.units import CYCLES_PER_DAY, in_unit, period_text
from vclass.photometry.periods.fold import CURVE_PHASES, Fold, star_trend
from vclass.photometry.periods.points import in_magnitudes
from vclass.photometry.plots.inspection import Inspection, photometry_of
from vclass.photometry.plots.plot import Layer, Plot, spans
from vclass.photometry.spectrum.cleaning import clean

MAX_POINTS_FRAMED = 3000
"""A fold of more points is framed on its means."""
MAX_FOLDED = 15_000
RIVAL_WIDTH = 0.94
_COLOURS = (BLUE, GREEN, VERMILION, ORANGE, PURPLE, SKY, BROWN)
_USUAL_BANDS = {
    SKY: "u B c",
    GREEN: "g zg",
    BLUE: "V",
    VERMILION: "r zr R",
    ORANGE: "i zi I o",
    PURPLE: "z",
    BROWN: "y",
}
_USUAL_COLOURS = {band: colour for colour, bands in _USUAL_BANDS.items() for band in bands.split()}


def curve_plot(shown: Inspection, in_print: bool) -> Plot:
    layers, y_range = _magnitude_layers(shown) if shown.star else _flux_layers(shown)
    curves = shown.star.curves if shown.star else [shown.curve]
    counts = {"left out": sum(len(layer.x) for layer in layers if layer.label == "left out")}
    counts["masked"] = sum(len(curve.masked_s) for curve in curves if curve.masked_s is not None)
    remarks = [f"{count:,} {what}" for what, count in counts.items() if count]
    if shown.curve.trend_ppt is not None:
        remarks.append("detrended" if shown.star else "the green trend is taken out")
    if shown.has_modes and not (shown.star and shown.curve.difference_unit):
        layers.append(Layer("function", np.zeros(1), np.zeros(1), SKY, "fit", function=lambda x: _fit_at(shown, x)))
    layers.insert(0, spans(list(zip(*shown.axis.gaps, strict=True)), GREY, 0.25))
    remark = "" if in_print else ", ".join(remarks)
    return Plot(
        shown.axis.title, _title(shown), _time_range(shown), y_range, layers, remark, is_magnitude=bool(shown.star)
    )


def _title(shown: Inspection) -> str:
    if shown.star is None:
        return f"Flux ({shown.curve.flux_unit})"
    if all(curve.median_mag is not None for curve in shown.star.curves):
        return "Magnitude"
    return "Δ magnitude" if shown.points.has_amplitude else "Difference flux, scaled"


def _time_range(shown: Inspection) -> Range:
    ends = shown.axis.position(ends_s(photometry_of(shown.item)))
    if shown.star and shown.points.kept.sum() > 1 and not shown.star.edits.masks:  # stray dates would squeeze the rest
        ends = shown.axis.position((shown.points.time_d[shown.points.kept][[0, -1]] - shown.star.zero_d) * DAY_S)
    return float(ends[0] - 0.01 * np.ptp(ends)), float(ends[1] + 0.01 * np.ptp(ends))


def _flux_layers(shown: Inspection) -> tuple[list[Layer], Range]:
    """The flux has the user's trend still in it. The range has a little room for what is left out."""
    curve, kept = shown.curve, clean(shown.curve).kept(len(shown.curve.time_s))
    if shown.solved:
        kept = np.isin(np.arange(len(kept)), shown.solved.solution.index)
    time, flux = shown.axis.position(curve.time_s), curve.flux_ppt + _trend_at(curve, curve.time_s)
    layers = [
        Layer("dots", time[kept], flux[kept], errors=None if curve.error_ppt is None else curve.error_ppt[kept]),
        Layer("crosses", time[~kept], flux[~kept], VERMILION, "left out"),
    ]
    if curve.masked_s is not None and curve.masked_ppt is not None:
        layers.append(Layer("crosses", shown.axis.position(curve.masked_s), curve.masked_ppt, PURPLE, "masked"))
    if curve.trend_ppt is not None:

        def trend(x: Array) -> Array:
            time_s = shown.axis.times_s(x)
            between = np.isin(np.searchsorted(curve.time_s, time_s), [*curve.visit_starts, len(curve.time_s)])
            return np.where(between, np.nan, _trend_at(curve, time_s))

        layers.append(Layer("function", time[:1], flux[:1], GREEN, "trend", function=trend))
    low, high = padded_range(flux[kept], 0 if clean(curve).repeat_uhz else 0.1)
    room = (high - low) / 4
    return layers, (max(min(float(flux.min()), low), low - room), min(max(float(flux.max()), high), high + room))


def _trend_at(curve: LightCurve, time_s: Array) -> Array | float:
    return 0 if curve.trend_ppt is None else np.interp(time_s, curve.time_s, curve.trend_ppt)


def _fit_at(shown: Inspection, positions: Array) -> Array:
    assert shown.solved
    curve, time_s = shown.curve, shown.axis.times_s(positions)
    fit = shown.solved.solution.model_at(time_s)
    return in_magnitudes(curve, fit) + _shift_of(shown, curve) if shown.star else fit + _trend_at(curve, time_s)


def _shift_of(shown: Inspection, curve: LightCurve) -> float:
    return float(dict(zip(shown.points.bands, shown.shifts, strict=True)).get(curve.band, 0))


def _magnitude_layers(shown: Inspection) -> tuple[list[Layer], Range]:
    assert shown.star
    star, points = shown.star, shown.points
    time, mag = shown.axis.position((points.time_d - star.zero_d) * DAY_S), points.mag + shown.shifts[points.band]
    drawn = points.kept if points.kept.any() else np.isfinite(mag)
    layers = [*_band_layers(shown, time, mag, drawn), Layer("crosses", time[~drawn], mag[~drawn], GREY, "left out")]
    for curve, offset_s in zip(star.curves, star.offsets_s, strict=True):
        if curve.masked_s is not None and curve.masked_ppt is not None:
            masked = in_magnitudes(curve, curve.masked_ppt) + _shift_of(shown, curve)
            layers.append(Layer("crosses", shown.axis.position(curve.masked_s + offset_s), masked, PURPLE, "masked"))
    if shown.period and (trend := star_trend(star, shown.period)) is not None:
        main = drawn & (points.band == np.bincount(points.band, points.kept).argmax())
        level = shown.period.fit.series.zero_points[points.band[main]]
        layers.append(Layer("line", time[main], trend[main] + level, label="trend"))
    return layers, padded_range(mag[drawn]) if drawn.any() else (0, 1)


def _band_colours(bands: tuple[str, ...]) -> list[str]:
    """Beyond seven, they repeat."""
    chosen: dict[str, str] = {}
    for name in sorted(set(bands), key=lambda name: (name not in _USUAL_COLOURS, name)):
        free = [colour for colour in _COLOURS if colour not in chosen.values()] or [_COLOURS[len(chosen) % 7]]
        chosen[name] = _USUAL_COLOURS[name] if _USUAL_COLOURS.get(name) in free else free[0]
    return [chosen[name] for name in bands]


def _band_layers(shown: Inspection, x: Array, mag: Array, drawn: Array) -> list[Layer]:
    points, layers, colours = shown.points, [], _band_colours(shown.points.bands)
    for n in sorted(range(len(points.bands)), key=lambda n: wavelength_order(points.bands[n])):
        shift, members = shown.shifts[n], drawn & (points.band == n)
        label = f"{points.bands[n]} {shift:+.2f}".replace(" -", " −") if abs(shift) >= 0.005 else points.bands[n]
        layers.append(Layer("dots", x[members], mag[members], colours[n], label.strip(), points.error[members]))
    return layers


def residual_plot(shown: Inspection, in_print: bool) -> Plot:
    if not shown.has_modes:
        raise UsageError(f"{shown.item.id} has no fitted frequencies, and so no residuals.")
    time_s, left = shown.residuals()
    layers, title = [Layer("dots", shown.axis.position(time_s), left)], f"Residual ({shown.curve.flux_unit})"
    return Plot(shown.axis.title, title, _time_range(shown), padded_range(left), layers, f"RMS {left.std():.3g}")


def fold_plot(shown: Inspection, in_print: bool) -> Plot:
    if (folded := shown.folded) is None:
        return Plot("Phase", _title(shown), (0, 2), remark="too few points for a period")
    phase, kept, value, shift = folded.phase, folded.kept, folded.value, np.zeros(1)
    if shown.star:
        shift, colours = shown.shifts[shown.points.band], _band_colours(shown.points.bands)
        layers = [_twice(layer) for layer in _band_layers(shown, phase, value + shift, kept)]
        for band, curve in folded.curves.items():
            layers.append(
                Layer(
                    "line", CURVE_PHASES, curve + shown.shifts[band], colours[band] if len(folded.curves) > 1 else None
                )
            )
        y_range = padded_range(mag := (value + shift)[kept])
        if fitted := [curve + shown.shifts[band] for band, curve in folded.curves.items()]:
            y_range = range_about(mag, np.concatenate(fitted))
            beyond = (mag < y_range[0]) | (mag > y_range[1])
            layers.append(_twice(Layer("crosses", phase[kept][beyond], mag[beyond], ORANGE, "off the scale")))
    else:
        # Every nth point could fall at a few phases only.
        drawn = kept & (np.random.default_rng(0).random(len(kept)) < (1 if in_print else MAX_FOLDED / len(kept)))
        layers = [
            _twice(Layer("dots", phase[drawn], value[drawn], GREY)),
            _twice(Layer("crosses", phase[~kept], value[~kept], VERMILION)),
        ]
        y_range = _fold_range(shown.curve, folded)
    if shown.bins or not shown.star:
        means, errors = folded.binned(shift)
        layers.append(_twice(Layer("line", folded.centres, means, None if shown.star else BLUE, errors=errors)))
    unit = {"period": "s", "cycles/day": "c/d"}.get(shown.unit, shown.unit)
    title = f"Phase at {in_unit(folded.frequency_uhz, shown.unit):.8g} {unit}"
    if in_print or shown.star:
        title = f"Phase at {period_text(folded.frequency_uhz, 8)}"
        title += f"\nfrom {shown.clock.quoted(folded.epoch_s)}" if in_print else ""
    return Plot(title, _title(shown), (0, 2), y_range, layers, folded.remark, is_magnitude=bool(shown.star))


def _twice(layer: Layer) -> Layer:
    errors = None if layer.errors is None else np.tile(layer.errors, 2)
    return replace(layer, x=np.r_[layer.x, layer.x + 1], y=np.tile(layer.y, 2), errors=errors)


def _fold_range(curve: LightCurve, folded: Fold) -> Range:
    """In a long curve the wave may be far smaller than the scatter, and still be clear in the means."""
    flux = folded.value[folded.kept]
    if len(flux) <= MAX_POINTS_FRAMED or clean(curve).repeat_uhz:
        return padded_range(flux)
    (low, high), means = padded_range(flux, 0.1), folded.binned()[0]
    middle = float(np.nanmedian(means))
    reach = 2.5 * float(np.nanmax(np.abs(means - middle))) or 1
    return max(low, middle - reach), min(high, middle + reach)


def rivals_plot(shown: Inspection, in_print: bool) -> Plot:
    """The fold on the period that was found, and beside it those on the runners-up."""
    periods_d = [choice.period_d for choice in shown.choices() if choice.title not in ("×2", "÷2")]
    layers, y_range, names = [], (0.0, 1.0), []
    for n, period_d in enumerate(periods_d):
        look = replace(shown, frequency_uhz=1 / (period_d * CYCLES_PER_DAY), everything=True)
        plot = fold_plot(look, in_print)
        y_range = y_range if n else plot.y_range
        for layer in (layer for layer in plot.layers if layer.style in ("dots", "line")):
            first = layer.x <= 1
            layers.append(Layer(layer.style, layer.x[first] * RIVAL_WIDTH + n, layer.y[first], layer.colour))
        names.append(f"{period_d:.6g}")
    layers.append(spans([(n + RIVAL_WIDTH, n + 1) for n in range(len(periods_d))], GREY, 0.25))
    title = f"One cycle each at {', '.join(names)} d" if names else "Phase"
    return Plot(
        title, _title(shown), (0, max(len(names), 1) - 1 + RIVAL_WIDTH), y_range, layers, is_magnitude=bool(shown.star)
    )
