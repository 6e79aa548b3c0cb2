"""Resonant arguments as users type them. They are parsed, never evaluated as code."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import log

from vclass.core.errors import UsageError
from vclass.resonance.arguments.argument import PRESETS, Argument, Terms, mean_motion_argument
from vclass.resonance.arguments.planets import find_planet, full_name

SPELLINGS = {
    "lambda": ("lambda", "λ", "l", "lam", "longitude", "mean_longitude"),
    "varpi": ("varpi", "ϖ", "pomega"),
    "Omega": ("Omega", "Ω", "node", "raan"),
    "omega": ("omega", "ω", "peri", "argperi"),
    "M": ("M", "mean_anomaly"),
}
# Each element in terms of the three longitudes.
LONGITUDES = {
    "lambda": {"lambda": 1},
    "varpi": {"varpi": 1},
    "Omega": {"Omega": 1},
    "omega": {"varpi": 1, "Omega": -1},
    "M": {"lambda": 1, "varpi": -1},
}
_BRACKETS = r"\[[^\[\]]+\]"
_TOKEN = re.compile(rf"\d{{1,6}}|[^\W\d]\w*(?:{_BRACKETS})?|\S")
_PLANET_TERM = rf"([+-]?\d{{1,3}})([RVEMJSUNa-z]|{_BRACKETS})"
_SHORTHAND = re.compile(rf"(?P<planets>(?:{_PLANET_TERM})+)(?P<numbers>(?:[+-]\d{{1,3}})+)")
_PLANETS_ALONE = re.compile(rf"(?:{_PLANET_TERM})(?:(?=[+-]){_PLANET_TERM}){{2,}}")
_NAME = rf"[^\W\d]+|{_BRACKETS}"
_RATIO = re.compile(rf"({_NAME})?\s*(-?[1-9]\d{{0,2}})\s*[:/]\s*(-?[1-9]\d{{0,2}})\s*(?:with\s+)?({_NAME})?")


@dataclass(frozen=True)
class Ratio:
    """`3:2` or `3:2N`. It becomes an argument once the body's semi-major axis is known."""

    larger: int
    smaller: int
    planet: str = ""
    retrograde: bool = False

    def argument(self, a_au: float, axes_au: Mapping[str, float]) -> Argument:
        """With the planet and on the side of it where the resonance lies nearest to `a_au`."""
        choices = []
        for planet, axis_au in axes_au.items():
            for p, q in ((self.larger, self.smaller), (self.smaller, self.larger)):
                choices.append((abs(log(axis_au * (q / p) ** (2 / 3) / a_au)), planet, p, q))
        _, planet, p, q = min(choices)
        return retrograde_argument(planet, p, q) if self.retrograde else mean_motion_argument({planet: p}, -q)


def retrograde_argument(planet: str, p: int, q: int) -> Argument:
    """The strongest argument of p:q for an orbit inclined by nearly 180°: all that is left goes into (p + q) ω."""
    return mean_motion_argument({planet: p}, -q, (0, p + q), (0, -2 * p))


def element_named(word: str) -> str | None:
    """Only a capital O tells the node from the argument of perihelion."""
    for element, spellings in SPELLINGS.items():
        if word in spellings or (word.lower() in spellings and word.lower() not in ("omega", "ω")):
            return element
    return None


def parse_argument(text: str) -> Argument | Ratio:
    """A preset, a ratio such as `3:2N`, shorthand such as `4J-2S-1`, or a sum such as `varpi - varpi_Saturn`."""
    text = text.strip()
    source = text.replace("−", "-")
    preset = source.lower().replace("ν", "nu").removeprefix("lidov-").removesuffix("-lidov")
    if preset in PRESETS:
        return Argument(PRESETS[preset])
    try:
        if len(source) > 300:
            raise ValueError("it is too long")
        if ratio := _RATIO.fullmatch(source):
            return _ratio(*ratio.groups())
        if shorthand := _SHORTHAND.fullmatch(compact := re.sub(r" (?![^\[]*\])", "", source)):
            terms = _shorthand(shorthand["planets"], shorthand["numbers"])
        elif _PLANETS_ALONE.fullmatch(compact):  # a Laplace angle, such as 2b-5c+3d
            terms = {term: k for term, k in _shorthand(compact, "+0").items() if term[0] == "lambda"}
        else:
            tokens = _TOKEN.findall(source)[::-1]
            terms = _sum(tokens)
            if tokens:
                raise ValueError(f"'{tokens[-1]}' is out of place")
        if not any(terms.values()):
            raise ValueError("its terms cancel")
    except ValueError as error:
        raise UsageError(
            f"Cannot read the argument '{text}': {error}. Give a ratio like 3:2 or 3:2N, a preset "
            f"({', '.join(PRESETS)}), shorthand like 4J-2S-1, or a sum like '2*lambda - lambda_Mars - varpi_Mars'."
        ) from None
    return Argument({term: k for term, k in terms.items() if k})


def concerns(text: str, planet: str, planets: Iterable[str]) -> bool:
    """Whether one of a system's planets takes part in an argument, as the body or else by its name."""
    parsed = parse_argument(text)
    names = parsed.planets if isinstance(parsed, Argument) else [parsed.planet]
    has_body = not isinstance(parsed, Argument) or any(not name for _, name in parsed.terms)
    return has_body != any(name and find_planet(name, planets) == planet for name in names)


def resolve_argument(text: str, a_au: float | None, axes_au: Mapping[str, float | None], own: str = "") -> Argument:
    """The argument for a body at `a_au`, in terms of its run's planets. Raises ValueError with the reason.

    `own` is the body's name, if it is one of the planets itself.
    """
    parsed, everyone = parse_argument(text), [*axes_au, *filter(None, [own])]

    def present(name: str) -> str:
        if (planet := find_planet(name, everyone)) is None:
            raise ValueError(f"the argument needs {name}, but the planets are: {', '.join(everyone) or 'none'}")
        return "" if planet == own else planet

    if isinstance(parsed, Argument):
        return Argument({(longitude, name and present(name)): k for (longitude, name), k in parsed.terms.items()})
    wanted = [present(parsed.planet)] if parsed.planet else axes_au
    known = {name: axis for name in wanted if (axis := axes_au[name])}
    if not a_au or not known:
        raise ValueError(f"'{text}' needs the semi-major axes of the body and a planet; use shorthand like 3J-2")
    return parsed.argument(a_au, known)


def _ratio(before: str | None, first: str, second: str, after: str | None) -> Ratio:
    if before and after:
        raise ValueError("it names two planets")
    smaller, larger = sorted(abs(int(number)) for number in (first, second))
    return Ratio(larger, smaller, full_name(before or after or ""), retrograde="-" in first + second)


def _shorthand(planets_text: str, numbers_text: str) -> Terms:
    listed = re.findall(_PLANET_TERM, planets_text)
    planets = {full_name(name): int(k) for k, name in listed}
    if len(planets) < len(listed):
        raise ValueError("it names a planet twice")
    own, *slow = map(int, re.findall(r"[+-]\d+", numbers_text))
    bodies = len(planets) + 1
    if len(slow) not in (0, bodies, 2 * bodies):
        raise ValueError("it needs one perihelion coefficient per body or none, and after those one node each or none")
    return mean_motion_argument(planets, own, slow[:bodies], slow[bodies:]).terms


def _element(word: str) -> tuple[str, str]:
    """`varpi_Mars` as ("varpi", "Mars")."""
    for split in (len(word), *(n for n, letter in enumerate(word) if letter == "_")):
        if element := element_named(word[:split]):
            return element, full_name(word[split + 1 :])
    raise ValueError(f"'{word}' is not one of {', '.join(SPELLINGS)}, alone or with a planet's name")


def _sum(tokens: list[str]) -> Terms:
    """Consume terms from the end of `tokens` until something else comes."""
    terms: Counter[tuple[str, str]] = Counter()
    while not terms or (tokens and tokens[-1] in "+-"):
        factor = -1 if tokens and tokens[-1] in "+-" and tokens.pop() == "-" else 1
        if tokens and tokens[-1].isdecimal():
            factor *= int(tokens.pop())
            if tokens and tokens[-1] == "*":
                tokens.pop()
        if not tokens:
            raise ValueError("it ends too early")
        word = tokens.pop()
        if word == "(":
            inner = _sum(tokens)
            if not tokens or tokens.pop() != ")":
                raise ValueError("a bracket is not closed")
        else:
            element, planet = _element(word)
            inner = {(longitude, planet): k for longitude, k in LONGITUDES[element].items()}
        terms.update({term: factor * k for term, k in inner.items()})
    return dict(terms)
