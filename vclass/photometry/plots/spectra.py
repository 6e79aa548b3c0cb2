"""The plots against frequency and against period."""

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.figures.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from vclass.core.figures.thumbnails import padded_range
from vclass.core.parameters import Range
from vclass.photometry.data.band import DETECTION_FAP
from vclass.photometry.data.star import as_star
from vclass.photometry.data.times import TimeAxis
from vclass.photometry.data.units import CYCLES_PER_DAY, UNITS
from vclass.photometry.periods.analysis import has_enough_points
from vclass.photometry.periods.choices import log_periodogram
from vclass.photometry.plots.inspection import Inspection, photometry_of
from vclass.photometry.plots.plot import Image, Layer, Plot, spans
from vclass.photometry.spectrum.cleaning import clean
from vclass.photometry.spectrum.periodogram import Periodogram
from vclass.photometry.spectrum.sliding import sliding_ft, spectral_window

PERIODOGRAM_BINS = 6000


def amplitude_title(shown: Inspection) -> str:
    band = f" in {shown.curve.band}" if shown.star and len(shown.star.bands) > 1 else ""
    return f"Amplitude{band} ({shown.curve.flux_unit})"


def spectrum_ranges(found: Periodogram, x_range: Range | None = None) -> tuple[Range, Range]:
    low, high = x_range or found.band_uhz
    band = slice(*np.searchsorted(found.frequency_uhz, [low, high]))
    line = float(np.median(found.detection_ppt[:: 1 + len(found.frequency_uhz) // 200]))
    top = max(float(found.amplitude_ppt[band].max(initial=0)), line, 1e-6)
    return x_range or (low if low > 0.25 * high else 0, 1.02 * high), (0, 1.15 * top)


def spectrum_plot(shown: Inspection, in_print: bool) -> Plot:
    """The screen shows what the fitted peaks leave, and print those too."""
    left = shown.remaining
    found = shown.periodogram if in_print else left
    frequency, (low, high), modes = (
        left.frequency_uhz,
        found.band_uhz,
        shown.solved.solution.modes if shown.solved else (),
    )
    nodes = np.unique(np.r_[np.geomspace(1, len(frequency), 100), np.linspace(1, len(frequency), 300)].astype(int)) - 1
    layers = [
        spans([(a.low_uhz, a.high_uhz) for a in found.artefacts if a.high_uhz > low], ORANGE, 0.2, "artefacts"),
        *_amplitude_layers(found),
        Layer("dashed", frequency[nodes], left.detection_ppt[nodes], VERMILION, f"{DETECTION_FAP:.1%} false alarms"),
    ]
    peaks = np.array([(mode.peak.frequency_uhz, mode.peak.amplitude_ppt) for mode in modes]).reshape(-1, 2).T
    if in_print and modes:
        layers.insert(-1, Layer("spectrum", frequency, left.amplitude_ppt, SKY, "prewhitened"))
        layers.append(Layer("names", peaks[0], peaks[1], names=[f"$f_{{{mode.component.number}}}$" for mode in modes]))
    if not in_print:
        folded = [shown.folded.frequency_uhz] if shown.folded else []
        layers[:0] = [
            spans([(-high, low), (high, 100 * high)], GREY, 0.18, "outside the band"),
            spans([(f, f) for f in peaks[0]], SKY, 0.45),
            spans([(found.nyquist_uhz, found.nyquist_uhz)], PURPLE, 1, "Nyquist"),
            spans([(f, f) for f in folded], GREEN, 0.9, "folded peak"),
        ]
        layers.append(Layer("line", frequency[nodes], left.mean_noise_ppt[nodes], SKY, "mean noise"))
    ranges = spectrum_ranges(found, shown.ranges["spectrum"][0] if "spectrum" in shown.ranges else None)
    remark = "" if in_print else _spectrum_remark(shown, len(modes))
    return Plot(UNITS[shown.unit], amplitude_title(shown), *ranges, layers, remark, (shown.unit, "µHz"))


def _amplitude_layers(found: Periodogram) -> list[Layer]:
    """Known artefacts are orange, so that they do not pass for modes."""
    frequency, amplitude, known = found.frequency_uhz, found.amplitude_ppt, found.instrumental
    if not known.any():
        return [Layer("spectrum", frequency, amplitude)]
    stellar = np.where(known, np.minimum(amplitude, found.noise_ppt), amplitude)
    return [Layer("spectrum", frequency, amplitude * known, ORANGE), Layer("spectrum", frequency, stellar)]


def _spectrum_remark(shown: Inspection, fitted: int) -> str:
    cleaned, points, remarks = clean(shown.curve), shown.solved.solution.points if shown.solved else None, []
    if any(weights is not None for weights in points.weights) if points else shown.periodogram.gain > 1:
        remarks.append("weighted")
    if campaigns := cleaned.visits[-1].campaign:
        remarks.append(f"{campaigns + 1} spectra averaged in power")
    elif len(cleaned.visits) > 1:
        remarks.append(f"{len(cleaned.visits)} visits transformed together")
    is_folded_out = any(visit.repeating_ppt is not None for visit in cleaned.visits)
    if cleaned.repeat_uhz and is_folded_out and (points is None or points.in_band):
        remarks.append(f"the fold at {cleaned.repeat_uhz:.4g} µHz taken out above 833 µHz")
    if fitted:
        remarks.append("1 peak taken out" if fitted == 1 else f"{fitted} peaks taken out")
    return "; ".join(remarks)


def periods_plot(shown: Inspection, in_print: bool) -> Plot:
    star = as_star(photometry_of(shown.item))
    if not has_enough_points(star):
        return Plot("Period (d)", "Power", (0.1, 100), remark="too few points for a period", is_log_x=True)
    log_period, power = log_periodogram(star, PERIODOGRAM_BINS)
    marked = [1 / (shown.folded.frequency_uhz * CYCLES_PER_DAY)] if shown.folded else []
    layers = [
        spans([(p, p) for p in (shown.period.runners_up_d if shown.period else ())], GREY, 0.5),
        spans([(p / 1.01, p * 1.01) for p in marked], VERMILION, 0.8),
        Layer("spectrum", 10**log_period, power, BLUE),
    ]
    ends = np.r_[star.edits.period_range_d or 10 ** log_period[[0, -1]], np.outer(marked, [0.9, 1.1]).ravel()]
    ranges = (float(ends.min()), float(ends.max())), (0, 1.05 * max(float(power.max()), 1e-9))
    return Plot("Period (d)", "Power", *ranges, layers, is_log_x=True)


def sliding_plot(shown: Inspection, in_print: bool) -> Plot:
    """Its ranges are the whole ones, also where it is computed for a part of them."""
    curve, axis, (extent, band) = shown.curve, TimeAxis.elapsed(shown.curve), shown.sliding_ranges
    whole = axis.range_of((curve.time_s[0], curve.time_s[-1])), (0.0, shown.periodogram.band_uhz[1])
    extent, band = _within(extent, whole[0]), _within(band, (0, 2 * whole[1][1]))
    sliding = sliding_ft(curve, axis, shown.window_s, band or whole[1], extent)
    image = Image(
        sliding.amplitude_ppt, (sliding.extent, sliding.band_uhz), sliding.ceiling_ppt, amplitude_title(shown)
    )
    title, remark = f"Sliding FT: {axis.short_title.lower()}", f"windows of {sliding.window_text}"
    return Plot(title, UNITS[shown.unit], *whole, remark=remark, units=("µHz", shown.unit), image=image)


def _within(chosen: Range | None, limits: Range) -> Range | None:
    """None if nothing of it is."""
    low, high = (max(chosen[0], limits[0]), min(chosen[1], limits[1])) if chosen else (0, 0)
    return (low, high) if high - low > 1e-6 * (limits[1] - limits[0]) else None


def window_plot(shown: Inspection, in_print: bool) -> Plot:
    reach = max(4 * shown.periodogram.lobe_uhz, 12 * shown.periodogram.resolution_uhz, 30 if shown.star else 150)
    layers = [Layer("spectrum", *spectral_window(shown.curve, reach))]
    return Plot("Spectral window: offset (µHz)", "Relative amplitude", (-reach, reach), (0, 1.05), layers)


def echelle_plot(shown: Inspection, in_print: bool) -> Plot:
    """Each period modulo the spacing, with the ridge in the middle."""
    found = shown.solved.patterns.spacing if shown.solved else None
    spacing = shown.spacing_s or (found.spacing_s if found else None)
    if shown.solved is None or spacing is None or not len(period_s := shown.solved.patterns.period_s):
        if in_print:
            raise UsageError(f"{shown.item.id} has too few independent modes to find a period spacing; give one.")
        return Plot("Period modulo the spacing (s)", "Period (s)", remark="needs 5 fitted modes, or a typed spacing")
    zero = np.angle(np.exp(2j * np.pi * period_s / spacing).sum()) / (2 * np.pi) * spacing
    offsets = (period_s - zero + spacing / 2) % spacing - spacing / 2
    layers = [spans([(0, 0)], GREY, 0.5), Layer("large dots", offsets, period_s, BLUE)]
    remark = "" if shown.spacing_s or (found and found.is_significant) else "this spacing is not significant"
    return Plot(
        f"Period modulo {spacing:.5g} s",
        "Period (s)",
        (-spacing / 2, spacing / 2),
        padded_range(period_s),
        layers,
        remark,
    )
