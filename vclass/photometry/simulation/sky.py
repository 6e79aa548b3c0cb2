"""Light curves with the faults of real ones, for models that hold outside simulations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vclass.core.items import DAY_S, Array, Cell, Sample
from vclass.core.parameters import Counts, Parameters, Range, parameter
from vclass.photometry.data.band import BAND_UHZ
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import point_to_point_sigma
from vclass.photometry.data.visits import find_visit_starts
from vclass.photometry.simulation import cadences, noises, signals
from vclass.photometry.simulation.backgrounds import draw_background
from vclass.photometry.simulation.cadences import IN_SPACE, INSTRUMENTS, Sampling
from vclass.photometry.simulation.noises import RedNoise
from vclass.photometry.simulation.signals import log_between

MIXTURES = {
    "mixed": {"tess": 0.27, "tess-20s": 0.03, "kepler": 0.08, "k2": 0.17, "galex": 0.25, "ground": 0.2},
    "space": {"tess": 0.6, "tess-20s": 0.04, "kepler": 0.16, "k2": 0.2},
}
VARIABLES = ("p_mode", "g_mode", "hybrid", "eclipsing", "other_variable")


@dataclass(frozen=True)
class SkyParameters(Parameters):
    task: str = parameter("pulsation", "Task", choices=("pulsation", "variability"))
    instrument: str = parameter("mixed", "Instrument", choices=(*MIXTURES, *INSTRUMENTS))
    run_share: Range = parameter((0.15, 1.0), "Share of a run", 0.02, 13, help="Of a sector, month or campaign")
    variable_share: float = parameter(0.4, "Share not nov", 0, 1)
    frequency_uhz: Range = parameter(
        (833.0, 16670.0), "Frequency (µHz)", 833, 16670, help="Of the main p-mode, as far as the cadence allows"
    )
    snr: Range = parameter((4.5, 50.0), "S/N", 0.1, 1e4, help="Main peak over the local mean noise; log-uniform")
    modes: Counts = parameter((1, 8), "Modes", 1, 100, help="A g-mode star has three more")
    noise_ppt: Range = parameter((1.0, 60.0), "Noise σ (ppt)", 0.001, 300, help="Log-uniform")
    split_share: float = parameter(0.3, "With split modes", 0, 1, help="Triplets from rotation")
    changing_share: float = parameter(0.3, "With changing modes", 0, 1)
    eclipse_share: float = parameter(0.15, "With eclipses", 0, 1, help="For pulsation, in either class")
    spot_share: float = parameter(0.2, "With spots", 0, 1, help="For pulsation, in either class")
    slow_mode_share: float = parameter(0.0, "With g-modes", 0, 1, help="For pulsation from space, in either class")
    skewed_share: float = parameter(0.0, "With skewed noise", 0, 1, help="As pipelines leave it that clip one side")
    red_noise_share: float = parameter(0.6, "With red noise", 0, 1)
    flare_share: float = parameter(0.25, "With flares", 0, 1)
    flares: Counts = parameter((1, 1), "Flares", 1, 1000, help="In a star that has any; long runs get more")
    outlier_share: float = parameter(0.8, "With outliers", 0, 1)
    artefact_share: float = parameter(0.9, "With false peaks", 0, 1, help="Kepler's comb, GALEX's dither")
    campaign_share: float = parameter(0.0, "Campaigns", 0, 1, help="Nights or GALEX visits that follow each other")
    combination_share: float = parameter(0.0, "With combinations", 0, 1, help="Pulses, with sums and differences")
    large_share: float = parameter(
        0.0, "With large changes", 0, 1, help="Deep eclipses, radial pulsation or an outburst, below the band"
    )
    reflection: Range = parameter((0.0, 0.15), "Reflection", 0, 2, help="Its amplitude over that of a deep eclipse")
    spacecraft_share: float = parameter(0.0, "With spacecraft signals", 0, 1, help="Momentum dumps, steps and drifts")
    companion_share: float = parameter(
        0.0, "With a companion", 0, 1, help="Pulsators that also show a reflection effect"
    )
    fast_wave_share: float = parameter(
        0.0, "With fast waves", 0, 1, help="Of the other variables: fast spots, superhumps or flickering"
    )
    backgrounds: str = parameter(
        "", "Quiet stars", help="A folder of real curves in files/, which expected.csv calls nov, in place of the noise"
    )

    @property
    def mixture(self) -> dict[str, float]:
        return MIXTURES.get(self.instrument, {self.instrument: 1.0})

    @property
    def mean_bytes(self) -> float:
        share = float(np.sqrt(np.prod(self.run_share)))
        points = {name: share * days * 86400 / cadence for name, (cadence, days, _) in IN_SPACE.items()}
        return 12 * sum(weight * points.get(name, 500) for name, weight in self.mixture.items())

    def draw_main_uhz(self, lowest: float, highest: float, rng: Generator) -> float:
        """Log-uniform in the chosen range, or at the nearer limit if that lies outside them."""
        low, high = (min(max(end, lowest), highest) for end in self.frequency_uhz)
        return log_between(rng, *((low, high) if lowest < highest else (lowest, highest)))

    def draw_modes(
        self, time_s: Array, frequencies_uhz: Array, exposure_s: float, visits: int, rng: Generator
    ) -> Array:
        # Splitting that the run cannot resolve would only change the amplitude at random.
        splitting = log_between(rng, 0.1, 15) * (rng.random() < self.split_share)
        splitting *= splitting * time_s[-1] > 2e6 and visits == 1
        change = rng.uniform(0.1, 0.9) * (rng.random() < self.changing_share)
        return signals.modes(time_s, frequencies_uhz, exposure_s, splitting, change, rng)


def generate(parameters: SkyParameters, seed: int, indices: Sequence[int]) -> list[Sample]:
    return [_Star(parameters, np.random.default_rng([seed, index])).observe() for index in indices]


class _Star:
    """One simulated star, whose flux is built up in units of its white noise."""

    def __init__(self, p: SkyParameters, rng: Generator) -> None:
        self.p, self.rng = p, rng
        self.instrument = str(rng.choice(list(p.mixture), p=list(p.mixture.values())))
        campaign = self._has(p.campaign_share)
        self.background: LightCurve | None
        self.host, self.background = draw_background(p.backgrounds, p.run_share, rng) if p.backgrounds else ("", None)
        if real := self.background:
            self.observed = Sampling(real.time_s, real.cadence_s, real.cadence_s, real.instrument)
            self.sigma_ppt = point_to_point_sigma(real.flux_ppt)
        else:
            self.observed = cadences.sampling(self.instrument, p.run_share, rng, campaign)
            self.sigma_ppt = log_between(rng, *p.noise_ppt)
        self.time_s = self.observed.time_s
        self.starts = find_visit_starts(self.time_s)
        knee = log_between(rng, 10, 300 if self.instrument in IN_SPACE else 3000)
        self.red = RedNoise(knee * (rng.random() < p.red_noise_share), rng.uniform(1, 2.2))
        # Visits are added in power, so the noise in the spectrum is that of a typical visit.
        points = np.diff(np.r_[self.starts, len(self.time_s)]).astype(float)
        self.floor = float(np.sqrt(np.pi * points.sum() / np.sum(points**2)))
        self.gain = float(points.sum() / points.max()) ** 0.25
        if campaign and self.instrument == "ground":  # nights are transformed together
            self.gain *= self.gain
        self.truth: dict[str, Cell] = {"true_instrument": self.instrument, "true_noise_ppt": self.sigma_ppt}

    def _noise(self) -> Array:
        p, rng, time_s = self.p, self.rng, self.time_s
        if self.background:
            return self.background.flux_ppt.astype(float) / self.sigma_ppt
        flux = rng.standard_normal(len(time_s))
        if self._has(p.skewed_share):
            flux += rng.uniform(-0.07, 0.07) * (flux * flux - 1)
        if self.red.knee_uhz:
            flux += self.red.draw(self.observed, rng)
        if rng.random() < p.outlier_share:
            flux += noises.outliers(len(time_s), rng)
        if rng.random() < p.flare_share:
            flux += signals.flares(time_s, int(rng.integers(p.flares[0], p.flares[1] + 1)), rng)
        if rng.random() < p.artefact_share:
            flux += self.floor * noises.false_peaks(self.instrument, time_s, rng)
        if self.instrument in IN_SPACE and self._has(p.spacecraft_share):
            flux += noises.spacecraft_signal(time_s / DAY_S, rng)
        return flux

    def observe(self) -> Sample:
        p, rng, time_s = self.p, self.rng, self.time_s
        flux, label, large = self._noise(), "nov", ""
        if self._has(p.large_share):
            large, change = self._large_change()
            flux += change / self.sigma_ppt
        if not (large and p.task == "variability") and rng.random() < p.variable_share:
            # A single night or half an hour cannot show the slower kinds.
            slow_kinds = p.task == "variability" and self.instrument in IN_SPACE
            label = str(rng.choice(VARIABLES)) if slow_kinds else "p_mode"
        if label in ("p_mode", "hybrid"):
            flux += self._modes("p", p.draw_main_uhz(1.03 * BAND_UHZ[0], min(BAND_UHZ[1], self._highest_uhz()), rng))
        if label in ("g_mode", "hybrid"):
            flux += self._modes("g", log_between(rng, 110, 600))
        # For `pulsation`, slow signals are a nuisance of any size.
        nuisance = (3.0, 1000.0) if p.task == "pulsation" else None
        if label == "eclipsing" or (nuisance and rng.random() < p.eclipse_share):
            orbit = (
                log_between(rng, max(4, 4e6 / time_s[-1]), 200) if self.instrument in IN_SPACE else rng.uniform(30, 200)
            )
            flux += self._amplitude("orbit", orbit, nuisance) * signals.eclipses(time_s, orbit, rng)
        if label in ("p_mode", "g_mode", "hybrid") and self.instrument in IN_SPACE and self._has(p.companion_share):
            orbit = log_between(rng, 8, 160)
            flux += self._amplitude("orbit", orbit, (10.0, 1500.0)) * signals.spots(time_s, orbit, rng)
        if label == "other_variable" and self._has(p.fast_wave_share):
            flux += self._fast_change()
        elif label == "other_variable" or (nuisance and rng.random() < p.spot_share):
            spin = log_between(rng, min(max(2, 4e6 / time_s[-1]), 60), 400 if nuisance else 120)
            flux += self._amplitude("spin", spin, nuisance) * signals.spots(time_s, spin, rng)
        if nuisance and self.instrument in IN_SPACE and self._has(p.slow_mode_share):
            flux += self._modes("g", rng.uniform(110, 795))

        if large and not nuisance:
            label = large
        curve = LightCurve(time_s, (flux * self.sigma_ppt).astype(np.float32), self.starts, self.observed.family)
        return Sample(curve, "pulsator" if label == "p_mode" and nuisance else label, self.truth, self.host)

    def _has(self, share: float) -> bool:
        return signals.happens(share, self.rng)

    def _fast_change(self) -> Array:
        """A fast wave, flickering or both."""
        rng, kind, change = self.rng, self.rng.random(), np.zeros(len(self.time_s))
        if kind < 0.7:
            frequency = log_between(rng, 100, 0.23e6 / self.observed.cadence_s)
            change += self._amplitude("wave", frequency, (30.0, 300.0)) * signals.fast_wave(self.time_s, frequency, rng)
        if kind > 0.45:
            size = log_between(rng, 0.8 if kind > 0.7 else 0.3, 5)
            memory = np.exp(-self.observed.cadence_s / log_between(rng, 100, 3000))
            change += size * signals.autoregressive(len(change), memory, rng)
        return change

    def _large_change(self) -> tuple[str, Array]:
        """Its class under `variability`, and the flux in ppt."""
        rng, time_s, kind = self.rng, self.time_s, self.rng.random()
        in_space = self.instrument in IN_SPACE
        if kind < 0.45:
            orbit = log_between(rng, max(1, 3e6 / time_s[-1]) if in_space else 40, 400)
            depth = log_between(rng, min(4 * self.sigma_ppt, 300), 900)
            self.truth |= {"true_orbit_uhz": orbit, "true_orbit_ppt": depth}
            return "eclipsing", depth * signals.deep_eclipses(
                time_s, orbit, self.observed.exposure_s, self.p.reflection, rng
            )
        amplitude = log_between(rng, min(max(30, 2 * self.sigma_ppt), 300), 400)
        if kind < 0.85:
            frequency = log_between(rng, 10 if in_space else 30, 400)
            self.truth |= {"true_radial_uhz": frequency, "true_radial_ppt": amplitude}
            return "other_variable", amplitude * signals.radial_modes(time_s, frequency, rng)
        return "other_variable", 8 * amplitude * signals.outburst(time_s, rng)

    def _highest_uhz(self) -> float:
        """Modes a little above Nyquist show as their mirrors."""
        return 0.65e6 / self.observed.cadence_s

    def _amplitude(self, name: str, frequency_uhz: float, snr: Range | None = None) -> float:
        ratio = log_between(self.rng, *(snr or self.p.snr))
        amplitude = ratio * self.floor / self.gain * float(np.hypot(1, self.red.amplitude(frequency_uhz)))
        self.truth |= {f"true_{name}_uhz": frequency_uhz, f"true_{name}_ppt": amplitude * self.sigma_ppt}
        self.truth[f"true_{name}_snr"] = ratio
        return amplitude

    def _modes(self, kind: str, main_uhz: float) -> Array:
        p, rng = self.p, self.rng
        count = int(rng.integers(p.modes[0], p.modes[1] + 1))
        if kind == "p":
            frequencies = signals.p_mode_frequencies(main_uhz, count, rng)
        else:
            frequencies = signals.g_mode_frequencies(main_uhz, count + 3, rng)
        self.truth[f"true_{kind}_modes"] = len(frequencies)
        wave = p.draw_modes(self.time_s, frequencies, self.observed.exposure_s, len(self.starts), rng)
        if kind == "p" and self._has(p.combination_share):
            wave = signals.distorted(wave, log_between(rng, 0.05, 1))
        return self._amplitude(kind, main_uhz) * wave
