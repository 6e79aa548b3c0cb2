"""Colours that colour-blind people can tell apart (Okabe and Ito's palette)."""

BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, YELLOW = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#D9C400",
)
GREY = "#8C8C8C"
# The last three are from Paul Tol's muted scheme.
_CLASSES = (BLUE, ORANGE, GREEN, PURPLE, VERMILION, SKY, YELLOW, "#882255", "#6655CC", "#777722")


def class_colour(position: int) -> str:
    """Grey for −1, no class."""
    return GREY if position < 0 else _CLASSES[position % len(_CLASSES)]
