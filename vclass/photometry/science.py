"""Photometry, as the rest of vclass sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vclass.core.items import Item
from vclass.photometry.archives import star_links
from vclass.photometry.classes import PERIODIC, PULSATION, VARIABILITY
from vclass.photometry.data import editing, overlaps, stored
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.edits import checked_edits, edit_notes
from vclass.photometry.data.gathering import gather_stars, unsure_place
from vclass.photometry.data.joining import join_curves, join_stars
from vclass.photometry.data.sampling import is_fast
from vclass.photometry.data.star import Star
from vclass.photometry.known import blur_arcsec
from vclass.photometry.plots.thumbnails import CURVE_VIEWS, STAR_VIEWS, thumbnail
from vclass.photometry.readers.dispatch import COMPANIONS, FILE_READERS, TABLE_READERS
from vclass.photometry.readers.exported import write_curve, write_star
from vclass.photometry.readers.options import CurveOptions
from vclass.photometry.simulation.table import GENERATORS, PRESETS
from vclass.photometry.tasks.encoders.paper_inputs import paper_statistics
from vclass.photometry.tasks.encoders.table import ENCODERS
from vclass.photometry.tasks.networks.table import NETWORKS
from vclass.photometry.tasks.peak_columns import CURVE_COLUMNS, curve_features, measure_curve
from vclass.photometry.tasks.peak_rules import pulsation_rule, variability_rule
from vclass.photometry.tasks.period_columns import STAR_COLUMNS, measure_star, star_features
from vclass.photometry.tasks.period_rule import periodic_rule
from vclass.photometry.tasks.refusals import periodic_veto, pulsation_veto, variability_veto
from vclass.photometry.tasks.shared_signals import has_instruments_signal, has_shared_peak, has_shared_period
from vclass.photometry.wording import WORDING
from vclass.sciences.protocol import BuiltInTask, Kind, Science


def _task_for_cadence(items: Sequence[Item]) -> tuple[str, str]:
    """`periodic` unless most of these light curves are fast enough for `pulsation`."""
    fast = [is_fast(item.data) for item in items if isinstance(item.data, LightCurve)]
    if items and 2 * sum(fast) < max(len(fast), 1):
        return PERIODIC.name, "the points are sparse, or over 5 minutes apart"
    return PULSATION.name, "the points come in runs, under 5 minutes apart" if items else ""


def _paper_figures(evaluation: Any) -> Iterable[Any]:
    from vclass.photometry.plots.paper import TITLES, paper_figure  # matplotlib is slow to import

    return (paper_figure(evaluation, number) for number in TITLES)


_SHARED = Kind(
    LightCurve,
    "light curves",
    CURVE_VIEWS,
    thumbnail,
    write_curve,
    alike=overlaps.alike,
    checked_edits=checked_edits,
    edited=editing.edited,
    carried_edits=editing.carried_edits,
    edited_notes=edit_notes,
    reading_options=("time_column", "time_unit", "value_column", "value_kind"),
    links=star_links,
)
LIGHT_CURVE = replace(
    _SHARED,
    to_arrays=stored.curve_to_arrays,
    from_arrays=stored.curve_from_arrays,
    columns=CURVE_COLUMNS,
    measure=measure_curve,
    features=curve_features,
    base_model=VARIABILITY.default_model,
    statistics=paper_statistics,
    figures=_paper_figures,
    join=join_curves,
    reading_options=(*_SHARED.reading_options, "join"),
    extend=overlaps.extended_curve,
    shared_flags={"peak_shared_with_other_stars": has_shared_peak},
    shared_refusals={"shared_with_other_stars": has_instruments_signal},
)
STAR = replace(
    _SHARED,
    data=Star,
    title="stars",
    views=STAR_VIEWS,
    write=write_star,
    to_arrays=stored.star_to_arrays,
    from_arrays=stored.star_from_arrays,
    columns=STAR_COLUMNS,
    measure=measure_star,
    follows_class=True,
    features=star_features,
    base_model=PERIODIC.default_model,
    join=join_stars,
    extend=overlaps.extended_star,
    made_of=LightCurve.kind,
    gather=gather_stars,
    unsure_place=unsure_place,
    shared_refusals={"shared_with_other_stars": has_shared_period},
)

SCIENCE = Science(
    "photometry",
    kinds=(LIGHT_CURVE, STAR),
    tasks=(
        BuiltInTask(
            PULSATION,
            pulsation_rule,
            "sky",
            {"run_share": (0.1, 0.3), "variable_share": 0.5},
            pulsation_veto,
            "Finds pulsations of 1 to 20 minutes, as in hot subdwarfs and white dwarfs.",
            "Fast light curves",
        ),
        BuiltInTask(
            VARIABILITY,
            variability_rule,
            "variability",
            {"run_share": (0.3, 0.6), "instrument": "tess", "snr": (10, 150)},
            variability_veto,
            "Sorts hot subdwarfs by their modes and eclipses, in fast light curves from space.",
        ),
        BuiltInTask(
            PERIODIC,
            periodic_rule,
            "survey",
            veto=periodic_veto,
            purpose="Finds the period and the class of any variable star, in all its bands together.",
            demo_title="Survey stars",
        ),
    ),
    analysis_version=5,
    blur_arcsec=blur_arcsec,
    likely_task=_task_for_cadence,
    revealing_columns=("subclass", "seen", "r21", "phi31_deg", "depth_mag", "second_depth_mag", "second_mode_d"),
    options=CurveOptions,
    file_readers=FILE_READERS,
    table_readers=TABLE_READERS,
    companions=COMPANIONS,
    encoders=ENCODERS,
    networks=NETWORKS,
    generators=GENERATORS,
    presets=PRESETS,
    wording=WORDING,
    models_folder=Path(__file__).parent / "tasks" / "bundled",
)
