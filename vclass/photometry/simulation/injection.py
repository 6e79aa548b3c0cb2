"""Adding known signals to real light curves."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vclass.core.items import Cell, Sample
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.star import Photometry, as_star
from vclass.photometry.simulation import signals
from vclass.photometry.simulation.sky import SkyParameters
from vclass.photometry.spectrum.periodogram import Periodogram, periodogram


def local_noise_ppt(found: Periodogram, frequency_uhz: float) -> float:
    return float(np.interp(frequency_uhz, found.frequency_uhz, found.mean_noise_ppt))


def with_sine(data: Photometry, frequency_uhz: float, amplitude_ppt: float, rng: Generator) -> Photometry:
    """The amplitude is the observed one, after any smearing by the exposures, and the same in all bands."""
    star = as_star(data)
    time_s = np.concatenate([curve.time_s + offset for curve, offset in zip(star.curves, star.offsets_s, strict=True)])
    wave = np.float32(amplitude_ppt) * signals.sine(time_s, frequency_uhz, rng)
    waves = np.split(wave, np.cumsum([len(curve.time_s) for curve in star.curves]))
    curves = tuple(replace(c, flux_ppt=c.flux_ppt + own) for c, own in zip(star.curves, waves, strict=False))
    return curves[0] if isinstance(data, LightCurve) else replace(star, curves=curves)


def with_modes(curve: LightCurve, p: SkyParameters, rng: Generator) -> tuple[LightCurve, dict[str, Cell]]:
    """Pressure modes as the realistic generator makes them, scaled to this curve's own noise."""
    main_uhz = p.draw_main_uhz(*periodogram(curve).band_uhz, rng)
    snr, count = signals.log_between(rng, *p.snr), int(rng.integers(p.modes[0], p.modes[1] + 1))
    amplitude = snr * local_noise_ppt(periodogram(curve), main_uhz)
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
