"""Adding known signals to real light curves."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vclass.core.items import Cell, Sample
from vclass.photometry.analysis.periodogram import periodogram
from vclass.photometry.curve import LightCurve
from vclass.photometry.simulation import signals
from vclass.photometry.simulation.sky import SkyParameters


def local_noise_ppt(curve: LightCurve, frequency_uhz: float) -> float:
    found = periodogram(curve)
    return float(np.interp(frequency_uhz, found.frequency_uhz, found.mean_noise_ppt))


def with_sine(curve: LightCurve, frequency_uhz: float, amplitude_ppt: float, rng: Generator) -> LightCurve:
    """The amplitude is the observed one, after any smearing by the exposures."""
    return replace(
        curve, flux_ppt=curve.flux_ppt + np.float32(amplitude_ppt) * signals.sine(curve.time_s, frequency_uhz, rng)
    )


def with_modes(curve: LightCurve, p: SkyParameters, rng: Generator) -> tuple[LightCurve, dict[str, Cell]]:
    """Pressure modes as the realistic generator makes them, scaled to this curve's own noise."""
    main_uhz = signals.log_uniform(rng, *periodogram(curve).band_uhz)
    snr, count = signals.log_uniform(rng, *p.snr), int(rng.integers(p.modes[0], p.modes[1] + 1))
    amplitude = snr * local_noise_ppt(curve, main_uhz)
    wave = p.draw_modes(
        curve.time_s, signals.p_mode_frequencies(main_uhz, count, rng), curve.cadence_s, len(curve.visit_starts), rng
    )
    truth: dict[str, Cell] = {"true_p_modes": count, "true_p_uhz": main_uhz, "true_p_ppt": amplitude, "true_p_snr": snr}
    return replace(curve, flux_ppt=curve.flux_ppt + np.float32(amplitude) * wave), truth


def injected_sample(parameters: SkyParameters, host: LightCurve, rng: np.random.Generator) -> Sample | None:
    """A quiet star with modes added, unless its sampling cannot show them."""
    if periodogram(host).skip_reason:
        return None
    curve, truth = with_modes(host, parameters, rng)
    return Sample(curve, "pulsator" if parameters.task == "pulsation" else "p_mode", truth)
