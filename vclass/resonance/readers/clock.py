"""The unit of a run's time where its file names none, from how far the bodies move between rows."""

from dataclasses import replace

import numpy as np

from vclass.core.errors import OpenQuestion
from vclass.core.notes import column_note
from vclass.resonance.arguments.planets import AXES_AU, solar_planet
from vclass.resonance.readers.bodies import Body
from vclass.tables.input_file import MIN_ITEM_POINTS

UNITS_YR = {"yr": 1.0, "d": 1 / 365.25, "yr/2π": 1 / (2 * np.pi), "kyr": 1e3, "Myr": 1e6}
"""REBOUND's own unit, with G = 1, is yr/2π."""
MAX_DOUBT_DEG = 60.0
MAX_PLANET_DOUBT_DEG = 12.0
"""Of the advance in one step. Two planets keep within this of a wrong unit's by chance in one run of 200."""


def swift_in_years(bodies: list[Body], title: str) -> tuple[list[Body], str]:
    """For bodies whose times were taken as years, and are in days or years: the same in years, and a note."""
    bound = [body for body in bodies if _can_tell(body)]
    if not bound:
        return bodies, column_note("time", title, "in yr", True)
    steadiest = min(bound, key=lambda body: np.nanstd(body.given["a"]) / (body.a_au or 1))
    verdicts = {unit: _keeps_keplers_law(steadiest, unit, MAX_DOUBT_DEG) for unit in ("d", "yr")}
    units = [unit for unit in verdicts if verdicts[unit]] or [unit for unit in verdicts if verdicts[unit] is None]
    if len(units) != 1:
        raise OpenQuestion(
            "Is its time in days or in years? SWIFT does not say, and the motion from row to row does not show it. "
            "Answer with --time-unit."
        )
    return _from_unit(bodies, units[0], title)


def by_planets(bodies: list[Body], title: str) -> tuple[list[Body], str] | None:
    """Likewise, if the Sun's planets among them show that the unit is not the year."""
    planets = [
        body
        for body in bodies
        if _can_tell(body) and abs((body.a_au or 0) / AXES_AU.get(solar_planet(body.name), np.inf) - 1) < 0.03
    ]
    kept = {unit: [_keeps_keplers_law(own, unit, MAX_PLANET_DOUBT_DEG) for own in planets] for unit in UNITS_YR}
    needed = 1 if False in kept["yr"] else 2
    units = [unit for unit, verdicts in kept.items() if False not in verdicts and verdicts.count(True) >= needed]
    return _from_unit(bodies, units[0], title) if len(units) == 1 and True not in kept["yr"] else None


def _can_tell(body: Body) -> bool:
    return bool(body.a_au) and len(body.time_yr) >= MIN_ITEM_POINTS and "lambda" in body.elements


def _from_unit(bodies: list[Body], unit: str, title: str) -> tuple[list[Body], str]:
    scaled = [replace(body, time_yr=body.time_yr * UNITS_YR[unit]) for body in bodies]
    return scaled, column_note("time", title, f"in {unit}, by Kepler's third law", True)


def _keeps_keplers_law(body: Body, unit: str, max_doubt_deg: float) -> bool | None:
    """Whether λ advances from row to row as it does about the Sun. None if it makes too many turns to tell."""
    with np.errstate(all="ignore"):
        expected_deg = 360 * np.diff(body.time_yr) * UNITS_YR[unit] / body.given["a"][1:] ** 1.5
    # An osculating a gives the mean motion to about half a per cent.
    usual_deg = np.nanmedian(np.abs(expected_deg))
    allowed_deg = 3 + 0.005 * usual_deg
    miss_deg = (np.diff(body.elements["lambda"]) - expected_deg + 180) % 360 - 180
    if allowed_deg > max_doubt_deg:
        return None
    return bool(np.nanmedian(np.abs(miss_deg)) < min(allowed_deg, 0.5 * usual_deg))
