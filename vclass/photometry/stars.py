"""From a light curve to its table and figure. The window, the commands and the Python API all come here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.items import Item
from vclass.core.parameters import Range
from vclass.core.progress import SILENT, Progress
from vclass.photometry.analysis.folding import BINS, fold
from vclass.photometry.analysis.sliding import sliding_ft
from vclass.photometry.analysis.times import Clock, TimeAxis, to_seconds
from vclass.photometry.curve import LightCurve
from vclass.photometry.fitting.choices import with_typed
from vclass.photometry.fitting.naming import with_combinations_tied
from vclass.photometry.fitting.plan import Plan, checked_band
from vclass.photometry.fitting.prewhitening import prewhiten, prewhiten_automatically
from vclass.photometry.frequency_table import TABLE_TYPES, StarSolution
from vclass.photometry.inspection import Inspection
from vclass.photometry.units import typed_frequency
from vclass.sciences.targets import check_output
from vclass.tables.writers import to_astropy

if TYPE_CHECKING:
    from astropy.table import Table
    from matplotlib.figure import Figure

FIGURE_SUFFIXES = (".pdf", ".png", ".svg")


def curve_of(item: Item) -> LightCurve:
    if not isinstance(item.data, LightCurve):
        raise UsageError(f"{item.id} is not a light curve in one band.")
    return item.data


def solve(
    item: Item,
    plan: Plan,
    typed: Sequence[str] = (),
    search: bool = False,
    tie: bool = False,
    progress: Progress = SILENT,
) -> StarSolution:
    """Fit the plan with the `typed` components added; then `search` for more, and `tie` the combinations."""
    curve = curve_of(item)
    if typed:
        found = prewhiten(curve, plan, progress).residual
        for text in typed:
            plan = with_typed(plan, text, found)
    solution = (prewhiten_automatically if search else prewhiten)(curve, plan, progress)
    if tie:
        solution = replace(prewhiten(curve, with_combinations_tied(solution), progress), notes=solution.notes)
    return StarSolution(item.id, Clock.of_item(item), solution)


@dataclass(frozen=True)
class FigureChoices:
    """What the window's controls set, for a figure that is made without it."""

    period: str = ""
    """In days, unless it names its unit."""
    epoch_d: float | None = None
    bins: int = BINS
    dates: bool = False
    unit: str = "µHz"
    range_uhz: Range | None = None
    time_d: tuple[float | None, float | None] | None = None
    window_h: float | None = None
    spacing_s: float | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.bins <= 10_000:
            raise UsageError("A fold has from 2 to 10,000 bins.")
        if not all(0 < value < 1e12 for value in (self.window_h, self.spacing_s) if value is not None):
            raise UsageError("A window length and a period spacing must be positive.")


def inspection_of(item: Item, choices: FigureChoices, star: StarSolution | None, with_slow_peaks: bool) -> Inspection:
    curve, shown = curve_of(item), Inspection.of(item, with_slow_peaks)
    shown = replace(shown, star=star, unit=choices.unit, spacing_s=choices.spacing_s)
    if choices.dates:
        shown = replace(shown, axis=TimeAxis.dated(curve, shown.clock))
    frequency = typed_frequency(choices.period, "d")[0] if choices.period else shown.folded.frequency_uhz
    epoch_s = None if choices.epoch_d is None else shown.clock.seconds(choices.epoch_d)
    folded = fold(curve, frequency, epoch_s, choices.bins, everything=bool(choices.period))
    ranges, extent = {}, None
    if choices.time_d:
        ends_s = to_seconds(curve, *choices.time_d)
        ranges["curve"], extent = (shown.axis.range_of(ends_s), shown.flux_range), shown.elapsed.range_of(ends_s)
    if choices.range_uhz:
        found = star.original if star else shown.periodogram
        ranges["spectrum"] = choices.range_uhz, shown.spectrum_ranges(replace(found, band_uhz=choices.range_uhz))[1]
    window_s = None if choices.window_h is None else 3600 * choices.window_h
    sliding = sliding_ft(curve, shown.elapsed, window_s, choices.range_uhz, extent)
    return replace(shown, folded=folded, sliding=sliding, ranges=ranges)


def check_figure_output(path: Path, inputs: Iterable[StrPath]) -> None:
    from vclass.core.figures.pages import check_figure_path  # matplotlib is slow to import

    check_figure_path(path, *FIGURE_SUFFIXES)
    check_output(path, inputs)


def save_figure(
    path: Path, shown: Inspection, view: str, inputs: Iterable[StrPath] = (), last: str = "sliding"
) -> None:
    from vclass.core.figures.pages import save_print_figure
    from vclass.photometry.figures.star import star_figure

    check_figure_output(path, inputs)
    save_print_figure(path, star_figure(shown, view, last))


def frequencies(
    item: Item, fit: Sequence[float | str] = (), band_uhz: Range | None = None, tie: bool = False
) -> "Table":
    """Prewhiten a light curve, and list its frequencies with their errors.

    All sines are fitted together by weighted least squares, and their errors are scaled to the noise that is left near
    each (Schwarzenberg-Czerny 1991, MNRAS 253, 198).

    Parameters
    ----------
    item : Item
        A light curve, from `vclass.read` or `Project.item`.
    fit : sequence of float or str, optional
        What to fit: a frequency in µHz to start from, ``"=2900.5"`` for a fixed one, or ``"2f1"`` for a tied one.
        By default, peaks are fitted until none has a false-alarm probability under 0.1 %.
    band_uhz : (float, float), optional
        Where to search. By default from 833 µHz to the Nyquist frequency.
    tie : bool, optional
        Tie the harmonics and combinations that are found to their parents.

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
    band = checked_band(f"{band_uhz[0]},{band_uhz[1]}") if band_uhz else None
    star = solve(item, Plan((), band), [str(entry) for entry in fit], search=not len(fit), tie=tie)
    table = to_astropy(TABLE_TYPES, star.frequency_records())
    table.meta["notes"] = star.notes
    return table


def figure(item: Item, view: str = "inspect", fit: Sequence[float | str] = (), **choices: Any) -> "Figure":
    """Draw a light curve for print.

    Parameters
    ----------
    item : Item
        A light curve, from `vclass.read` or `Project.item`.
    view : str, optional
        ``inspect`` for four plots, or one of ``curve``, ``residuals``, ``spectrum``, ``fold``, ``sliding``, ``window``
        and ``echelle``.
    fit : sequence of float or str, optional
        Sines to fit and to show, as for `frequencies`.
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
    from vclass.photometry.figures.star import star_figure

    star = solve(item, Plan(), [str(entry) for entry in fit]) if len(fit) else None
    chosen = FigureChoices(period=str(choices.pop("period", "")), **choices)
    return star_figure(inspection_of(item, chosen, star, with_slow_peaks=False), view)
