"""The generator `variables`: every class of the task `periodic`, at any cadence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from vclass.core.items import Sample
from vclass.core.parameters import Counts, Parameters, parameter
from vclass.photometry.simulation import geometric, others, pulsators
from vclass.photometry.simulation.cadences import BAND_POINTS, CADENCES, Survey, draw_survey
from vclass.photometry.simulation.noises import observe, sky_signal, spacecraft_signal, with_errors_of_faint_star
from vclass.photometry.simulation.pulsators import Signal
from vclass.photometry.simulation.signals import happens, log_uniform

ATTEMPTS = 12
SIGNALS: dict[str, Callable[[Survey, Generator], Signal]] = {
    "nov": lambda survey, rng: Signal(np.zeros(len(survey.time_d))),
    "eclipsing": geometric.eclipsing,
    "rrab": pulsators.rrab,
    "rrc": pulsators.rrc,
    "cepheid": pulsators.cepheid,
    "delta_scuti": pulsators.delta_scuti,
    "long_period": pulsators.long_period,
    "rotating": geometric.rotating,
    "compact_pulsator": pulsators.compact_pulsator,
    "other": others.other,
}
_SPARSE_SHARES = (3, 2.6, 1.6, 1, 1.8, 1.8, 1.8, 1.6, 0, 2.8)
# For each cadence, how often each class is drawn, in the order of SIGNALS.
CLASS_SHARES = {
    "ground": _SPARSE_SHARES,
    "scanning": _SPARSE_SHARES,
    "space": (1.4, 5, 0.6, 0.4, 0.4, 3, 0.3, 3, 0, 2.2),
    "space-fast": (2, 2, 0.3, 0.3, 0.2, 2, 0, 1.5, 3.5, 1.5),
    "nights": (2, 2, 1, 1, 0, 3, 0, 0, 3, 1),
}
SPARSE_CADENCES = ("ground", "scanning")
_MAY_BE_FAST = ("eclipsing", "delta_scuti")
CADENCE_SHARES = (0.48, 0.14, 0.21, 0.05, 0.12)


@dataclass(frozen=True)
class VariableParameters(Parameters):
    cadence: str = parameter(
        "any",
        "Cadence",
        choices=("any", *CADENCES),
        help="ground is as ZTF, scanning as Gaia, and space as TESS full frames",
    )
    variable: str = parameter("any", "Class", choices=("any", *SIGNALS))
    points: Counts = parameter((28, 900), "Points", 20, 20_000, help="For ground and scanning")
    noise_factor: float = parameter(1.0, "Noise factor", 0.01, 100, help="Multiplies the noise after the star is drawn")
    band_points: int = parameter(BAND_POINTS, "Points in a band", 4, 1000, help="The fewest, on average; for ground")
    sky_share: float = parameter(0.0, "With false signals", 0, 1, help="The Moon, airmass, seasons or spacecraft")
    fast_share: float = parameter(0.0, "With periods of minutes", 0, 1, help="Of binaries and δ Scuti stars in surveys")
    faint_share: float = parameter(0.0, "Near the limit", 0, 1, help="Their error bars follow the measured magnitude")
    transit_share: float = parameter(0.0, "With transits", 0, 1, help="Of the eclipsing stars")

    def conflicts(self) -> dict[str, str]:
        if self.variable == "compact_pulsator" and self.cadence not in ("any", "space-fast", "nights"):
            return {"cadence": "compact pulsators need space-fast or nights"}
        return {}

    @property
    def mean_bytes(self) -> float:
        return 16.0 * {"space": 4000, "space-fast": 12_000, "nights": 1200, "any": 2000}.get(
            self.cadence, np.mean(self.points)
        )


def generate(parameters: VariableParameters, seed: int, indices: Sequence[int]) -> list[Sample]:
    return [_sample(parameters, np.random.default_rng([seed, index])) for index in indices]


def _sample(parameters: VariableParameters, rng: Generator) -> Sample:
    cadence, label = _choose(parameters, rng)
    make = SIGNALS[label]
    if label == "eclipsing" and cadence != "nights" and happens(parameters.transit_share, rng):
        make = geometric.transits
    elif label in _MAY_BE_FAST and cadence in SPARSE_CADENCES and happens(parameters.fast_share, rng):
        make = partial(_faster, make)
    for _ in range(ATTEMPTS):
        survey = draw_survey(cadence, parameters.points, rng, parameters.band_points)
        if label == "other" and cadence == "ground" and rng.random() < 0.2:
            survey = _one_season(survey, rng)
        signal = make(survey, rng)
        limit = survey.noise_mag if label in ("nov", "compact_pulsator") else noise_limit(survey, signal)
        if survey.noise_mag <= limit and covers_period(survey, signal, label):
            break
    survey = replace(survey, noise_mag=max(min(survey.noise_mag, limit), 1e-5) * parameters.noise_factor)
    mag = signal.mag
    if cadence == "ground" and happens(parameters.sky_share * (1 if label == "nov" else 0.2), rng):
        mag = mag + sky_signal(survey.time_d, min(survey.noise_mag, 0.2 * mag.std() or np.inf), rng)
    elif survey.in_space and happens(parameters.sky_share * (1.5 if label == "nov" else 0.1), rng):
        mag = mag - min(survey.noise_mag, 0.1 * mag.std() or np.inf) * spacecraft_signal(survey.time_d, rng)
    truth = {**signal.truth, "true_cadence": cadence, "true_noise_mag": survey.noise_mag}
    star = observe(survey, mag, signal.colour, rng)
    if cadence == "ground" and happens(parameters.faint_share, rng):
        star = with_errors_of_faint_star(star, rng)
    return Sample(star, label, truth)


def _faster(make: Callable[[Survey, Generator], Signal], survey: Survey, rng: Generator) -> Signal:
    """The same shape at a period of 15 to 48 minutes, as in ultracompact binaries and the youngest δ Scuti stars."""
    seed, period_d = rng.integers(2**32), log_uniform(rng, 15, 48) / 1440
    stretch = (make(survey, np.random.default_rng(seed)).period_d or 1) / period_d
    signal = make(replace(survey, time_d=survey.time_d * stretch), np.random.default_rng(seed))
    return replace(signal, period_d=signal.period_d and signal.period_d / stretch)


def _choose(parameters: VariableParameters, rng: Generator) -> tuple[str, str]:
    shares = np.array([np.array(CLASS_SHARES[name]) / sum(CLASS_SHARES[name]) for name in CADENCES])
    shares *= np.array(CADENCE_SHARES)[:, None]
    allowed = np.outer(
        [parameters.cadence in ("any", name) for name in CADENCES],
        [parameters.variable in ("any", name) for name in SIGNALS],
    )
    shares = shares * allowed if (shares * allowed).any() else allowed.astype(float)
    cadence, label = divmod(int(rng.choice(shares.size, p=shares.ravel() / shares.sum())), len(SIGNALS))
    return CADENCES[cadence], list(SIGNALS)[label]


def _one_season(survey: Survey, rng: Generator) -> Survey:
    """Transients are often followed only while they last."""
    return replace(survey, time_d=survey.time_d * rng.uniform(30, 400) / survey.span_d)


def noise_limit(survey: Survey, signal: Signal) -> float:
    """The noise above which the star could not be told from a constant one. Two extreme points do not count."""
    ordered = np.sort(signal.mag)
    scatter = float(np.clip(signal.mag, ordered[2], ordered[-3]).std())
    if signal.period_d is None:
        departure = np.abs(signal.mag - ordered[len(ordered) // 2])
        return max(scatter / 1.7, float(sliding_window_view(departure, 3).min(axis=1).max()) / 12)
    return scatter * min(np.sqrt(len(ordered) / 130), 3)


def covers_period(survey: Survey, signal: Signal, label: str) -> bool:
    if signal.period_d is None:
        return True
    if survey.cadence == "nights":
        return len(survey.time_d) * survey.exposure_d > 1.5 * signal.period_d
    return survey.span_d > signal.period_d * (1.3 if label != "eclipsing" else 1.8 if survey.in_space else 2.5)
