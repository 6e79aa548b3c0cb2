"""Times in the unit that suits them."""

import re

from vclass.core.errors import UsageError

UNITS_YR = {"Gyr": 1e9, "Myr": 1e6, "kyr": 1e3, "yr": 1.0}


def time_unit(span_yr: float) -> tuple[str, float]:
    """The name of a unit that suits the span, and its length in years."""
    name = "Myr" if span_yr > 1.5e6 else "kyr" if span_yr > 2e3 else "yr"
    return name, UNITS_YR[name]


def years_text(value_yr: float) -> str:
    """To three digits, as in 12.2 Myr."""
    rounded = float(f"{value_yr:.3g}")
    name = next((name for name, years in UNITS_YR.items() if abs(rounded) >= years), "yr")
    return f"{rounded / UNITS_YR[name]:g} {name}"


def typed_years(text: str) -> float:
    """From `60000`, `60 kyr` or `0.06 Myr`."""
    match = re.fullmatch(r"\s*(\d+\.?\d*(?:e\d{1,2})?|\.\d+)\s*([gmk]?yr)?\s*", text, re.IGNORECASE)
    if not match:
        raise UsageError(f"Cannot read the time '{text}'. Give years, or a number with its unit, such as 60 kyr.")
    return float(match[1]) * {name.lower(): years for name, years in UNITS_YR.items()}[(match[2] or "yr").lower()]
