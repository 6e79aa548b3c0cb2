"""Resonant dynamics, as the rest of vclass sees it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.archives import small_body_links
from vclass.resonance.edits import (
    carried_edits,
    checked_angle_edits,
    checked_edits,
    edited_image,
    edited_image_notes,
    edited_orbit,
    edited_series,
    image_edits_in,
)
from vclass.resonance.encoders import ENCODERS
from vclass.resonance.measurements import ANGLE_COLUMNS, angle_features, measure_angle, measure_plot
from vclass.resonance.networks.table import NETWORKS
from vclass.resonance.options import AngleOptions
from vclass.resonance.orbit import Orbit, SecularOrbit
from vclass.resonance.readers.dispatch import COMPANIONS, FILE_READERS, TABLE_READERS
from vclass.resonance.readers.resonances_summary import summary_of
from vclass.resonance.rule import libration_rule, secular_veto
from vclass.resonance.simulation.table import GENERATORS, PRESETS
from vclass.resonance.tasks import RESONANCE, SECULAR
from vclass.resonance.thumbnails import ANGLE_VIEWS, angle_thumbnail
from vclass.resonance.wording import WORDING
from vclass.resonance.writers import write_image, write_orbit, write_series
from vclass.sciences.protocol import BuiltInTask, Kind, Science

SERIES = Kind(
    AngleSeries,
    "angle series",
    ANGLE_VIEWS,
    angle_thumbnail,
    write_series,
    columns=ANGLE_COLUMNS,
    measure=measure_angle,
    follows_class=True,
    follows_prediction=False,
    checked_edits=partial(checked_angle_edits, ("filter_yr", "stretches")),
    edited=edited_series,
    carried_edits=carried_edits,
    reading_options=("time_column", "time_unit", "value_column", "angle_unit"),
    features=angle_features,
    base_model="resonance",
    links=small_body_links,
)
IMAGE = Kind(
    AngleImage,
    "images",
    ANGLE_VIEWS,
    angle_thumbnail,
    write_image,
    suffix=".png",
    compressed=True,
    columns=ANGLE_COLUMNS,
    measure=measure_plot,
    features=angle_features,
    base_model="resonance",
    checked_edits=partial(checked_edits, ("angle_range", "panel")),
    edited=edited_image,
    edited_notes=edited_image_notes,
    edits_in=image_edits_in,
    reading_options=("panel", "angle_range"),
    links=small_body_links,
)
ORBIT = replace(
    SERIES,
    data=Orbit,
    title="orbits",
    write=write_orbit,
    checked_edits=partial(checked_angle_edits, ("argument", "filter_yr", "stretches")),
    edited=edited_orbit,
    preset="tno",
    reading_options=("time_unit", "angle_unit", "angle", "planets"),
)

SCIENCE = Science(
    "resonance",
    kinds=(SERIES, IMAGE, ORBIT, replace(ORBIT, data=SecularOrbit)),
    tasks=(
        BuiltInTask(
            RESONANCE,
            partial(libration_rule, RESONANCE),
            "m12",
            {"speed": (0, 1.6)},
            purpose="Tells whether a resonant argument librates, and finds the resonance of an orbit.",
            demo_title="Asteroids",
        ),
        BuiltInTask(
            SECULAR,
            partial(libration_rule, SECULAR),
            "nu6",
            veto=secular_veto,
            purpose="Tells libration about 0° from libration about 180°, as in the ν6 resonance.",
        ),
    ),
    analysis_version=4,
    likely_task=lambda items: (RESONANCE.name, "the data are angles or orbits" if items else ""),
    revealing_columns=(
        "libration_kind",
        "centre_deg",
        "amplitude_deg",
        "librating_fraction",
        "stretches_yr",
        "other_arguments",
    ),
    options=AngleOptions,
    file_readers=FILE_READERS,
    table_readers=TABLE_READERS,
    companions=COMPANIONS,
    summary_of=summary_of,
    encoders=ENCODERS,
    networks=NETWORKS,
    generators=GENERATORS,
    presets=PRESETS,
    wording=WORDING,
    models_folder=Path(__file__).with_name("bundled"),
)
