"""What the task `periodic` adds to the science of photometry."""

from collections.abc import Sequence

import numpy as np

from vclass.core.items import Item
from vclass.photometry.archives import star_links
from vclass.photometry.curve import LightCurve
from vclass.photometry.periodic.analysis import MAX_FAST_CADENCE_S, skip_reason, veto
from vclass.photometry.periodic.choices import with_chosen_period
from vclass.photometry.periodic.features import FEATURES, encode_star
from vclass.photometry.periodic.gathering import gather_stars
from vclass.photometry.periodic.measurements import STAR_COLUMNS, measure_star, star_features
from vclass.photometry.periodic.rule import periodic_rule
from vclass.photometry.periodic.sampling import has_runs
from vclass.photometry.periodic.simulation import catalogue, variables
from vclass.photometry.periodic.star import Star
from vclass.photometry.periodic.task import PERIODIC
from vclass.photometry.periodic.thumbnails import STAR_VIEWS, star_thumbnail
from vclass.photometry.periodic.writing import write_star
from vclass.sciences.model_parts import Encoder, Generator, Network, for_each
from vclass.sciences.protocol import BuiltInTask, Kind


def task_for_cadence(items: Sequence[Item]) -> str:
    """`periodic` unless most of these light curves are fast enough for `pulsation`."""
    curves = [item.data for item in items if isinstance(item.data, LightCurve)]
    fast = [curve.cadence_s < MAX_FAST_CADENCE_S and has_runs(curve) for curve in curves]
    return PERIODIC.name if items and not (fast and np.mean(fast) >= 0.5) else ""


STAR = Kind(
    Star,
    "stars",
    STAR_VIEWS,
    star_thumbnail,
    write_star,
    columns=STAR_COLUMNS,
    measure=measure_star,
    features=star_features,
    base_model=PERIODIC.default_model,
    join=lambda stars: Star.of([curve for star in stars for curve in star.curves]),
    made_of=LightCurve.kind,
    gather=gather_stars,
    edited=with_chosen_period,
    links=star_links,
)
TASK = BuiltInTask(PERIODIC, periodic_rule, "survey", veto=veto)
ENCODERS = (
    Encoder(
        "fold",
        1,
        "period, amplitude and shape of the fold",
        PERIODIC.kinds,
        (FEATURES,),
        for_each(encode_star),
        skip_reason,
        min_channels=FEATURES,
    ),
)
NETWORKS = {
    "fold": Network(
        "Stars at any cadence",
        "fold",
        "vclass.photometry.networks.fold.fold",
        {"epochs": 30, "learning_rate": 3e-3},
        calibrated=True,
    )
}
GENERATORS = (
    Generator(
        "variables", "Variable stars in surveys", variables.VariableParameters, variables.generate, 32, PERIODIC.name
    ),
    Generator(
        "catalogue", "Catalogued stars, resampled", catalogue.CatalogueParameters, catalogue.generate, 64, PERIODIC.name
    ),
)
PRESETS = {
    "survey": {"generator": "variables", "n": 5000, "parameters": {"cadence": "ground", "points": (80, 600)}},
    "periodic": {"generator": "variables", "n": 5000},
}
