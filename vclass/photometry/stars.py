"""From a light curve or a star to its table and figure. The window, the commands and the Python API all come here."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.items import Item
from vclass.core.parameters import Range
from vclass.core.progress import SILENT, Progress
from vclass.photometry.data.band import DETECTION_FAP
from vclass.photometry.data.edits import checked_band
from vclass.photometry.data.times import TimeAxis, to_seconds
from vclass.photometry.data.units import CYCLES_PER_DAY, typed_frequency
from vclass.photometry.periods.analysis import analyse
from vclass.photometry.plots.inspection import Inspection, photometry_of
from vclass.photometry.sines.choices import with_typed
from vclass.photometry.sines.frequency_table import TABLE_TYPES, StarSolution
from vclass.photometry.sines.naming import with_combinations_tied
from vclass.photometry.sines.plan import Plan
from vclass.photometry.sines.prewhitening import FitError, prewhiten, prewhiten_automatically
from vclass.photometry.spectrum.periodogram import search_band
from vclass.sciences.targets import check_figure_output
from vclass.tables.writers import to_astropy

if TYPE_CHECKING:
    from astropy.table import Table
    from matplotlib.figure import Figure


def solve(
    shown: Inspection,
    plan: Plan,
    typed: Sequence[str] = (),
    search: bool = False,
    tie: bool = False,
    progress: Progress = SILENT,
) -> StarSolution:
    """Fit the plan with the `typed` components added; then `search` for more, and `tie` the combinations."""
    curve = shown.curve
    if not (plan.band_uhz or plan.components):
        plan = replace(plan, band_uhz=search_band(curve, shown.with_slow))
    if typed:
        found = prewhiten(curve, plan, progress).residual
        for text in typed:
            plan = with_typed(plan, text, found)
    solution = (prewhiten_automatically if search else prewhiten)(curve, plan, progress)
    if search and not solution.modes and (seeded := _with_main_period(shown, plan)):
        with suppress(FitError):
            solution = prewhiten_automatically(curve, seeded, progress)
    if tie:
        solution = replace(prewhiten(curve, with_combinations_tied(solution), progress), notes=solution.notes)
    return StarSolution(shown.item.id, solution)


def _with_main_period(shown: Inspection, plan: Plan) -> Plan | None:
    """Among few points, a star's own signal is most of the noise in its spectrum. The period search allows for that."""
    if not (
        shown.star and shown.period and shown.period.is_periodic and shown.period.fap < DETECTION_FAP and plan.band_uhz
    ):
        return None
    frequency_uhz = analyse(shown.star).fit.frequency_per_d / CYCLES_PER_DAY
    return plan.adding([frequency_uhz]) if plan.band_uhz[0] <= frequency_uhz <= plan.band_uhz[1] else None


@dataclass(frozen=True)
class FigureChoices:
    """What the window's controls set, for a figure that is made without it."""

    period: str = ""
    """In days, unless it names its unit."""
    epoch_d: float | None = None
    bins: int | None = None
    dates: bool = False
    unit: str = "µHz"
    range_uhz: Range | None = None
    time_d: tuple[float | None, float | None] | None = None
    window_h: float | None = None
    spacing_s: float | None = None

    def __post_init__(self) -> None:
        if self.bins is not None and not 2 <= self.bins <= 10_000:
            raise UsageError("A fold has from 2 to 10,000 bins.")
        if not all(0 < value < 1e12 for value in (self.window_h, self.spacing_s) if value is not None):
            raise UsageError("A window length and a period spacing must be positive.")

    def applied_to(self, shown: Inspection) -> Inspection:
        shown = replace(
            shown,
            frequency_uhz=typed_frequency(self.period, "d")[0] if self.period else None,
            everything=bool(self.period),
            epoch_s=None if self.epoch_d is None else shown.clock.seconds(self.epoch_d),
            window_s=self.window_h and 3600 * self.window_h,
            **{name: getattr(self, name) for name in ("bins", "dates", "unit", "spacing_s")},
        )
        ranges, extent = {"spectrum": (self.range_uhz, None)} if self.range_uhz else {}, None
        if self.time_d:
            ends_s = to_seconds(photometry_of(shown.item), *self.time_d)
            ranges |= dict.fromkeys(("curve", "residuals"), (shown.axis.range_of(ends_s), None))
            extent = TimeAxis.elapsed(shown.curve).range_of(ends_s)
        return replace(shown, ranges=ranges, sliding_ranges=(extent, self.range_uhz))


def save_figure(
    path: Path, shown: Inspection, view: str, inputs: Iterable[StrPath] = (), rows: Sequence[Sequence[str]] = ()
) -> None:
    from vclass.core.figures.pages import save_print_figure
    from vclass.photometry.plots.figure import star_figure

    check_figure_output(path, inputs)
    save_print_figure(path, star_figure(shown, view, rows))


def frequencies(
    item: Item,
    fit: Sequence[float | str] = (),
    band_uhz: Range | None = None,
    tie: bool = False,
    filter: str | None = None,
) -> "Table":
    """Prewhiten a light curve, and list its frequencies with their errors.

    All sines are fitted together by weighted least squares, and their errors are scaled to the noise that is left near
    each (Schwarzenberg-Czerny 1991, MNRAS 253, 198).

    Parameters
    ----------
    item : Item
        A light curve or a star, from `vclass.read` or `Project.item`.
    fit : sequence of float or str, optional
        What to fit: a frequency in µHz to start from, ``"=2900.5"`` for a fixed one, or ``"2f1"`` for a tied one.
        By default, peaks are fitted until none has a false-alarm probability under 0.1 %.
    band_uhz : (float, float), optional
        Where to search. By default the item's band, or that of the task that it was read for.
    tie : bool, optional
        Tie the harmonics and combinations that are found to their parents.
    filter : str, optional
        Which of a star's bands, such as ``"g"``. By default the one with most points.

    Returns
    -------
    astropy.table.Table
        One row per sine. ``meta["notes"]`` tells of peaks that could not be fitted, rotation and period spacing.

    Raises
    ------
    VclassError
        If the data cannot tell the given frequencies apart.

    Examples
    --------
    >>> (item,) = vclass.read("star.csv")
    >>> frequencies(item, fit=[3000, "2f1"])["frequency_uhz", "amplitude_ppt"]
    """
    plan = Plan((), checked_band(band_uhz or ""))
    star = solve(Inspection.of(item, filter), plan, [str(entry) for entry in fit], search=not len(fit), tie=tie)
    table = to_astropy(TABLE_TYPES, star.frequency_records())
    table.meta["notes"] = star.notes
    return table


def figure(
    item: Item, view: str = "inspect", fit: Sequence[float | str] = (), filter: str | None = None, **choices: Any
) -> "Figure":
    """Draw a light curve or a star for print.

    Parameters
    ----------
    item : Item
        A light curve or a star, from `vclass.read` or `Project.item`.
    view : str, optional
        ``inspect`` for the plots that lead, or one of ``curve``, ``residuals``, ``spectrum``, ``fold``,
        ``rivals``, ``periodogram``, ``sliding``, ``window`` and ``echelle``.
    fit : sequence of float or str, optional
        Sines to fit and to show, as for `frequencies`.
    filter : str, optional
        Likewise.
    **choices
        ``period`` (text, in days unless it names its unit), ``epoch_d`` and ``bins`` for the fold; ``dates`` and
        ``time_d`` for the time axis; ``unit`` and ``range_uhz`` for the frequency axis; ``window_h`` for the sliding
        transform; ``spacing_s`` for the échelle diagram.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> figure(item, "fold", period="333.3 s").savefig("fold.pdf")
    """
    from vclass.photometry.plots.figure import star_figure

    shown = Inspection.of(item, filter)
    shown = replace(shown, solved=solve(shown, Plan(), [str(entry) for entry in fit]) if len(fit) else None)
    chosen = FigureChoices(period=str(choices.pop("period", "")), **choices)
    return star_figure(chosen.applied_to(shown), view)
