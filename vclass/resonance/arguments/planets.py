"""The planets of the Solar System, and how planets are named."""

import re
import unicodedata
from collections.abc import Iterable

AXES_AU = {
    "Mercury": 0.38710,
    "Venus": 0.72333,
    "Earth": 1.0,
    "Mars": 1.52368,
    "Jupiter": 5.2026,
    "Saturn": 9.5549,
    "Uranus": 19.218,
    "Neptune": 30.110,
}
MASSES = dict(zip(AXES_AU, (1.66e-7, 2.45e-6, 3.02e-6, 3.23e-7, 9.55e-4, 2.86e-4, 4.37e-5, 5.15e-5), strict=True))
"""In units of the Sun's."""
PLANETS = tuple(AXES_AU)
PLANET_LETTERS = dict(zip("RVEMJSUN", PLANETS, strict=True))


def solar_planet(text: str) -> str:
    """The planet that integrators and their users call this, or empty."""
    name = re.sub(
        r"^planet[-_ ]|[-_ ]?barycent(er|re)$", "", unicodedata.normalize("NFKC", text).strip().lower()
    ).capitalize()
    if name in ("Earthmoo", "Earthmoon", "Earth-moon", "Emb"):
        return "Earth"
    return name if name in PLANETS else ""


def solar_planet_like(a_au: float, mass: float) -> str:
    """The planet with about this semi-major axis and this mass in units of the star's, or empty."""
    alike = (name for name in PLANETS if abs(a_au / AXES_AU[name] - 1) < 0.03 and abs(mass / MASSES[name] - 1) < 0.1)
    return next(alike, "")


def short_name(planet: str) -> str:
    """As in `3J-2`, `3b-2` or `3[Kepler-36 c]-2`."""
    if planet in PLANETS:
        return "RVEMJSUN"[PLANETS.index(planet)]
    return planet if re.fullmatch("[a-z]", planet) else f"[{planet}]"


def full_name(written: str) -> str:
    """The reverse of `short_name`, which also takes a planet's name in any letter case."""
    name = written.removeprefix("[").removesuffix("]")
    return PLANET_LETTERS.get(written) or solar_planet(name) or name


def find_planet(name: str, among: Iterable[str]) -> str | None:
    """`c` finds `Kepler-36 c`, and `n` finds Neptune where no planet is called that."""
    known = list(among)
    if name in known:
        return name
    ending = re.compile(
        rf"(.*[\d\W_])?{re.escape(name)}" if name.isalpha() else rf"\D*{re.escape(name)}", re.IGNORECASE
    )
    matches = [other for other in known if ending.fullmatch(other)]
    matches = matches or [other for other in known if other == PLANET_LETTERS.get(name.upper())]
    return matches[0] if len(matches) == 1 else None
