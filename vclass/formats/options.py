"""The answers that a user can give about how to read files."""

from dataclasses import dataclass

from vclass.items import DAY_S
from vclass.parameters import Parameters, parameter
from vclass.resonance.argument import parse_argument

YEAR_S = 365.25 * DAY_S
TIME_UNITS_S = {
    "ms": 1e-3,
    "s": 1.0,
    "ks": 1e3,
    "min": 60.0,
    "h": 3600.0,
    "d": DAY_S,
    "yr": YEAR_S,
    "kyr": 1e3 * YEAR_S,
    "Myr": 1e6 * YEAR_S,
}
# Parts per thousand in one unit of each kind of value that is already relative.
RELATIVE_PPT = {"relative": 1000.0, "percent": 10.0, "ppt": 1.0, "ppm": 1e-3}
VALUE_KINDS = ("flux", "mag", "mmag", *RELATIVE_PPT, "difference")


@dataclass(frozen=True)
class ReadOptions(Parameters):
    """An empty field is left to the file."""

    time_column: str = parameter("", "Time column", help="Its name, or its number from 1")
    time_unit: str = parameter("", "Time unit", choices=("", *TIME_UNITS_S), help="The unit of the time column")
    value_column: str = parameter("", "Value column", help="The brightness or angle: its name, or its number from 1")
    value_kind: str = parameter(
        "",
        "Values are",
        choices=("", *VALUE_KINDS),
        help="What the brightness is; 'relative' is a fraction about 0, and 'difference' a flux less an unknown one",
    )
    id_column: str = parameter("", "Id column", help="The column that tells the objects of one table apart")
    angle_unit: str = parameter("", "Angle unit", choices=("", "deg", "rad"), help="The unit of angles in tables")
    angle_range: str = parameter(
        "", "Plots run", choices=("", "0..360", "-180..180"), help="The angle axis of images; 0..360 if not given"
    )
    angle: str = parameter(
        "", "Argument", help="For orbital elements: m12, nu6, z1, z2, '2*lambda - lambda_Mars - varpi_Mars' or 4J-2S-1"
    )
    object: str = parameter("", "Object name", help="One name for everything read, such as the nights of one star")
    join: bool = parameter(False, "Join an object's light curves", help="Make one item of its sectors or nights")

    def __post_init__(self) -> None:
        # "-180", "-180,180" and "−180…180" all mean the same.
        text = str(self.angle_range).strip("( ").replace("−", "-")
        spelled = "-180..180" if text.startswith(("-180", "180", "±180")) else "0..360" if text[:1] == "0" else text
        vars(self)["angle_range"] = spelled
        super().__post_init__()

    def conflicts(self) -> dict[str, str]:
        if self.angle:
            parse_argument(self.angle)
        return {}

    @property
    def warning(self) -> str:
        return parse_argument(self.angle).dalembert_fault if self.angle else ""
