"""Resonant arguments as users type them. They are parsed, never evaluated as code."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array

PLANETS = ("Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune")
PLANET_LETTERS = dict(zip("RVEMJSUN", PLANETS, strict=True))
PRESETS = {
    "m12": "2*lambda - lambda_Mars - varpi_Mars",
    "nu6": "varpi - varpi_Saturn",
    "z1": "(varpi - varpi_Saturn) + Omega - Omega_Saturn",
    "z2": "2*(varpi - varpi_Saturn) + Omega - Omega_Saturn",
}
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
Terms = dict[tuple[str, str], int]
_TOKEN = re.compile(r"\d{1,6}|[^\W\d]\w*|\S")
_SHORTHAND = re.compile(r"((?:[+-]?\d{1,3}[RVEMJSUN])+)((?:[+-]\d{1,3})+)")


@dataclass(frozen=True)
class Argument:
    text: str
    terms: Terms
    """The coefficient of each (longitude, planet); the small body's planet is empty."""

    def angle_deg(self, longitude_deg: Callable[[str, str], Array]) -> Array:
        angle: Array = np.sum([k * longitude_deg(*term) for term, k in self.terms.items()], axis=0) % 360
        return angle

    @property
    def dalembert_fault(self) -> str:
        """How a mean-motion argument breaks the d'Alembert rule, if it does."""
        if all(longitude != "lambda" for longitude, _ in self.terms):
            return ""
        if total := sum(self.terms.values()):
            return f"'{self.text}' breaks the d'Alembert rule: its coefficients add up to {total}, not 0."
        if sum(k for (longitude, _), k in self.terms.items() if longitude == "Omega") % 2:
            return f"'{self.text}' breaks the d'Alembert rule: the coefficients of the nodes add up to an odd number."
        return ""


def split_element(word: str) -> tuple[str, str] | None:
    """`varpi_Mars` as ("varpi", "Mars"). Only a capital O tells the node from the argument of perihelion."""
    head, _, tail = word.rpartition("_")
    planet = PLANET_LETTERS.get(tail) or (tail.capitalize() if tail.capitalize() in PLANETS else "")
    name = head if head and planet else word
    for element, spellings in SPELLINGS.items():
        if name in spellings or (name.lower() in spellings and name.lower() not in ("omega", "ω")):
            return element, planet if head else ""
    return None


def parse_argument(text: str) -> Argument:
    """A preset, a sum such as `2*lambda - lambda_Mars - varpi_Mars`, or shorthand such as `4J-2S-1`."""
    text = text.strip()
    source = PRESETS.get(text.lower(), text).replace("−", "-")
    try:
        if len(source) > 300:
            raise ValueError("it is too long")
        if shorthand := _SHORTHAND.fullmatch(source.replace(" ", "")):
            terms = _shorthand(*shorthand.groups())
        else:
            tokens = _TOKEN.findall(source)[::-1]
            terms = _sum(tokens)
            if tokens:
                raise ValueError(f"'{tokens[-1]}' is out of place")
        if not any(terms.values()):
            raise ValueError("its terms cancel")
    except ValueError as error:
        raise UsageError(
            f"Cannot read the argument '{text}': {error}. Give a preset ({', '.join(PRESETS)}), "
            f"a sum like '{PRESETS['m12']}', or shorthand like '4J-2S-1'."
        ) from None
    return Argument(text, {term: k for term, k in terms.items() if k})


def _shorthand(planets_text: str, numbers_text: str) -> Terms:
    planets = [(int(k), PLANET_LETTERS[letter]) for k, letter in re.findall(r"([+-]?\d+)(\w)", planets_text)]
    own, *perihelia = map(int, re.findall(r"[+-]\d+", numbers_text))
    if not perihelia:  # the small body's perihelion makes up the sum
        perihelia = [0] * len(planets) + [-own - sum(k for k, _ in planets)]
    if len(perihelia) != len(planets) + 1:
        raise ValueError("it needs one perihelion coefficient per body, or none")
    terms: Counter[tuple[str, str]] = Counter()
    for (k, body), perihelion in zip([*planets, (own, "")], perihelia, strict=True):
        terms.update({("lambda", body): k, ("varpi", body): perihelion})
    return dict(terms)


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
        elif element := split_element(word):
            inner = {(longitude, element[1]): k for longitude, k in LONGITUDES[element[0]].items()}
        else:
            raise ValueError(f"'{word}' is not one of {', '.join(SPELLINGS)}, alone or with a planet's name")
        terms.update({term: factor * k for term, k in inner.items()})
    return dict(terms)
