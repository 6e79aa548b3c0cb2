"""REBOUND's Simulationarchive: an orbit for each body of each run in it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array, Item
from vclass.core.notes import assumption, note
from vclass.resonance.options import AngleOptions
from vclass.resonance.readers import rebound_package
from vclass.resonance.readers.bodies import Body
from vclass.resonance.readers.kepler import AU_KM, elements_from_state
from vclass.resonance.readers.orbits import each_body_items
from vclass.resonance.readers.planet_choice import bodies_to_judge, split_planets
from vclass.resonance.readers.snapshots import Run, split_runs
from vclass.resonance.readers.tracking import Track, follow_bodies
from vclass.tables.input_file import MIN_ITEM_POINTS, InputFile
from vclass.tables.time_units import TIME_UNITS_S, YEAR_S

INTERIOR = 0.8
"""A planet belongs to the centre of a body's orbit if it keeps within this share of the body's distance."""


def recognises(file: InputFile) -> bool:
    return file.content.startswith(b"REBOUND Binary")


def read(file: InputFile) -> list[Item]:
    archive = rebound_package.load(file.content)
    snapshots = [snapshot for snapshot in archive.snapshots if len(snapshot.masses)]
    if not any(len(snapshot.masses) > 1 and snapshot.masses[0] > 0 for snapshot in snapshots):
        raise ReadError("the archive has no star with bodies about it")
    runs = dict(enumerate(split_runs(snapshots), 1))
    long_runs = {number: run for number, run in runs.items() if len(run) >= MIN_ITEM_POINTS}
    if not long_runs:
        raise ReadError(
            f"no run in the archive has {MIN_ITEM_POINTS} snapshots; the longest has {max(map(len, runs.values()))}"
        )
    notes = ["elements about the centre of mass of the star and the planets within each orbit"]
    if archive.is_damaged:
        text = f"the archive is cut off or damaged, and was read up to t = {snapshots[-1].time:g}"
        notes.append(note(text, assumed="the archive ends where it is cut off or damaged"))
    if len(long_runs) < len(runs):
        notes.append(assumption(f"runs of fewer than {MIN_ITEM_POINTS} snapshots are false starts, and are left out"))
    items = []
    for number, run in long_runs.items():
        found = _run_items(file, archive, run, notes)
        items += found if len(long_runs) == 1 else [_as_of_run(item, number, len(runs)) for item in found]
    return items


def _as_of_run(item: Item, number: int, count: int) -> Item:
    short = "where the archive's time starts again, another run begins, whose bodies are items of their own"
    reading = (*item.reading, assumption(f"run {number} of {count} in the archive", short))
    return replace(item, part=" ".join(filter(None, (f"run{number}", item.part))), reading=reading)


def _run_items(file: InputFile, archive: rebound_package.Archive, run: Run, notes: list[str]) -> list[Item]:
    year, unit_note = _year(archive, next(iter(run)).g, file.options.time_unit)
    au = archive.length_m / (1000 * AU_KM) if archive.length_m else 1.0
    everything = _bodies(follow_bodies(run, rebound_package.Replay), year, au)
    small, planets = split_planets(everything, file.options.as_type(AngleOptions).planet_names)
    return each_body_items(file, "rebound", bodies_to_judge(small, planets), planets, [unit_note, *notes])


def _year(archive: rebound_package.Archive, g: float, stated: str) -> tuple[float, str]:
    """The simulation's unit of time in years, and a note."""
    if stated:
        return TIME_UNITS_S[stated] / YEAR_S, f"time in {stated}"
    if archive.time_s:
        return archive.time_s / YEAR_S, f"time in {archive.time_unit}"
    return float(np.sqrt(g)) / (2 * np.pi), assumption("lengths in au and masses in solar masses")


def _names(tracks: list[Track]) -> list[str]:
    """Its own name, else its first index. The time of its arrival is added where that could mean another body."""
    names, start = [], tracks[0].snapshots[0]
    seen: Counter[str] = Counter()
    for track in tracks:
        first, index = track.snapshots[0], track.indices[0]
        own = rebound_package.name_of(first.identities[index])
        if own and not seen[own]:
            names.append(own)
        else:
            names.append(str(index) if first is start else f"{own or index}@{first.time:.10g}")
        seen[own] += 1
    return names


def _notes(track: Track, star: Track, time_yr: Array) -> tuple[str, ...]:
    notes: list[str] = []
    span = f"from {time_yr[0]:,.6g} to {time_yr[-1]:,.6g} yr"
    if track.by_orbit:
        notes.append(assumption("particles without a name are known by their orbits where others come or go"))
    if track.in_doubt:
        short = "a particle without a name that cannot be followed with certainty ends there, and another item begins"
        notes.append(assumption(f"read {span}: {short}", short))
    elif len(track.snapshots) < len(star.snapshots):
        notes.append(f"in the run {span}")
    return tuple(notes)


def _series(track: Track) -> tuple[Array, Array]:
    """Its times and states, in the order of saving."""
    states = [snapshot.states[n] for snapshot, n in zip(track.snapshots, track.indices, strict=True)]
    return np.array([snapshot.time for snapshot in track.snapshots]), np.array(states)


def _bodies(tracks: list[Track], year: float, au: float) -> list[Body]:
    """Heliocentric in the main belt and barycentric beyond Neptune, as a(t) is quietest so."""
    star = tracks[0]
    row_of = {snapshot: row for row, snapshot in enumerate(star.snapshots)}
    rows = [np.array([row_of[snapshot] for snapshot in track.snapshots]) for track in tracks]
    times, states = zip(*map(_series, tracks), strict=True)
    masses = np.array([track.snapshots[0].masses[track.indices[0]] for track in tracks])
    if len(tracks) < 2 or not masses[0] > 0:
        raise ReadError("the archive has a run with no star, or no bodies about it")
    offsets = (own[:, :3] - states[0][at, :3] for own, at in zip(states, rows, strict=True))
    distances = np.array([np.median(np.nan_to_num(np.linalg.norm(offset, axis=1), nan=np.inf)) for offset in offsets])
    lasting = (masses > 0) & [len(own) == len(row_of) and np.isfinite(own).all() for own in states]
    bodies = []
    for n, name in list(enumerate(_names(tracks)))[1:]:
        inner = np.union1d([0], np.flatnonzero(lasting & (distances < INTERIOR * distances[n])))
        centre = np.average(np.stack([states[k][rows[n]] for k in inner], axis=1), axis=1, weights=masses[inner])
        order = np.argsort(times[n], kind="stable")
        gm = star.snapshots[0].g * (masses[inner].sum() + masses[n])
        with np.errstate(all="ignore"):
            given = elements_from_state((states[n] - centre)[order], gm)
        time_yr = times[n][order] * year
        notes = _notes(tracks[n], star, time_yr)
        bodies.append(Body(name, time_yr, {**given, "a": given["a"] * au}, masses[n] / masses[0], notes))
    return bodies
