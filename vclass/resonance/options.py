"""The reading options of angles."""

from dataclasses import dataclass

from vclass.core.parameters import parameter
from vclass.resonance.analysis.argument import parse_argument
from vclass.tables.options import ReadOptions


@dataclass(frozen=True)
class AngleOptions(ReadOptions):
    angle_unit: str = parameter("", "Angle unit", choices=("", "deg", "rad"), help="The unit of angles in tables")
    angle_range: str = parameter(
        "", "Plots run", choices=("", "0..360", "-180..180"), help="The angle axis of images; 0..360 if not given"
    )
    angle: str = parameter(
        "", "Argument", help="For orbital elements: m12, nu6, z1, z2, '2*lambda - lambda_Mars - varpi_Mars' or 4J-2S-1"
    )

    def __post_init__(self) -> None:
        # "-180", "-180,180" and "−180…180" all mean the same.
        text = str(self.angle_range).strip("( ").replace("−", "-")
        if text.startswith(("-180", "180", "±180")):
            text = "-180..180"
        elif text.startswith("0"):
            text = "0..360"
        object.__setattr__(self, "angle_range", text)
        super().__post_init__()

    def conflicts(self) -> dict[str, str]:
        if self.angle:
            parse_argument(self.angle)
        return super().conflicts()

    @property
    def warning(self) -> str:
        return (parse_argument(self.angle).dalembert_fault if self.angle else "") or super().warning
