"""Which of a run's bodies are its planets."""

from collections.abc import Sequence
from dataclasses import replace

from vclass.core.errors import ReadError
from vclass.resonance.arguments.planets import find_planet, full_name, solar_planet, solar_planet_like
from vclass.resonance.readers.bodies import Body

STARS = ("sun", "star", "sol")
MIN_MASS_SHARE = 1e-4
"""A body lighter than this share of the heaviest planet is no planet, though it may have been given a mass."""


def split_planets(everything: Sequence[Body], answers: Sequence[str]) -> tuple[list[Body], dict[str, Body]]:
    """The small bodies, and the planets by name: those that the user named, else the Sun's, else those with a mass."""
    bodies = [body for body in everything if body.name.lower() not in STARS and (body.a_au or "a" not in body.given)]
    names = {solar_planet(body.name) or body.name: body for body in bodies}
    if answers:
        chosen = [name for answer in answers if (name := find_planet(full_name(answer), names))]
    else:
        heaviest = max((body.mass for body in bodies), default=0.0)
        chosen = [name for name in names if solar_planet(name)]
        chosen = chosen or [name for name, body in names.items() if body.mass > MIN_MASS_SHARE * heaviest]
    if len(names) == 1 and not solar_planet(bodies[0].name):
        chosen = []
    planets = {}
    for name in chosen:
        body = names[name]
        # A numbered body that has Jupiter's mass and place is Jupiter, unless the user calls it otherwise.
        alike = solar_planet_like(body.a_au, body.mass) if body.a_au and name.isdecimal() and not answers else ""
        planets[alike or name] = replace(body, name=alike or name)
    return [body for name, body in names.items() if name not in chosen], planets


def bodies_to_judge(small: list[Body], planets: dict[str, Body]) -> list[Body]:
    """In a system of exoplanets alone, each is judged against the others."""
    if small:
        return small
    if len(planets) < 2 or all(map(solar_planet, planets)):
        raise ReadError("it holds only planets; choose the small bodies' files, or their folder")
    return list(planets.values())
