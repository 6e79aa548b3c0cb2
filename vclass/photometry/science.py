"""Photometry, as the rest of vclass sees it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vclass.photometry.archives import star_links
from vclass.photometry.curve import LightCurve
from vclass.photometry.edits import edit_notes, edited_curve
from vclass.photometry.encoders.paper_inputs import paper_statistics
from vclass.photometry.encoders.table import ENCODERS
from vclass.photometry.figures.thumbnails import CURVE_VIEWS, curve_thumbnail
from vclass.photometry.joining import join_curves
from vclass.photometry.measurements import CURVE_COLUMNS, curve_features, measure_curve
from vclass.photometry.networks.table import NETWORKS
from vclass.photometry.options import CurveOptions
from vclass.photometry.periodic import parts as periodic
from vclass.photometry.readers.dispatch import COMPANIONS, FILE_READERS, TABLE_READERS
from vclass.photometry.readers.exported import write_curve
from vclass.photometry.rule import pulsation_rule, variability_rule
from vclass.photometry.shared_peaks import has_shared_peak
from vclass.photometry.simulation.table import GENERATORS, PRESETS
from vclass.photometry.tasks import PULSATION, VARIABILITY
from vclass.photometry.vetoes import pulsation_veto, variability_veto
from vclass.photometry.wording import WORDING
from vclass.sciences.protocol import BuiltInTask, Kind, Science


def _paper_figures(evaluation: Any) -> Iterable[Any]:
    from vclass.photometry.figures.paper import TITLES, paper_figure  # matplotlib is slow to import

    return (paper_figure(evaluation, number) for number in TITLES)


LIGHT_CURVE = Kind(
    LightCurve,
    "light curves",
    CURVE_VIEWS,
    curve_thumbnail,
    write_curve,
    columns=CURVE_COLUMNS,
    measure=measure_curve,
    features=curve_features,
    base_model="variability",
    statistics=paper_statistics,
    figures=_paper_figures,
    join=join_curves,
    edited=edited_curve,
    edited_notes=edit_notes,
    shared_flags={"peak_shared_with_other_stars": has_shared_peak},
    links=star_links,
)

SCIENCE = Science(
    "photometry",
    kinds=(LIGHT_CURVE, periodic.STAR),
    tasks=(
        BuiltInTask(PULSATION, pulsation_rule, "sky", {"run_share": (0.1, 0.3), "variable_share": 0.5}, pulsation_veto),
        BuiltInTask(
            VARIABILITY,
            variability_rule,
            "variability",
            {"run_share": (0.3, 0.6), "instrument": "tess", "snr": (10, 150)},
            variability_veto,
        ),
        periodic.TASK,
    ),
    analysis_version=3,
    likely_task=periodic.task_for_cadence,
    options=CurveOptions,
    file_readers=FILE_READERS,
    table_readers=TABLE_READERS,
    companions=COMPANIONS,
    encoders=(*ENCODERS, *periodic.ENCODERS),
    networks={**NETWORKS, **periodic.NETWORKS},
    generators=(*GENERATORS, *periodic.GENERATORS),
    presets={**PRESETS, **periodic.PRESETS},
    wording=WORDING,
    models_folder=Path(__file__).with_name("bundled"),
)
