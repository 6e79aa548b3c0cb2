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
GREY, BROWN = "#8C8C8C", "#8C510A"
# The first ten classes each have a hue of their own. Twenty cannot all be told apart by colour alone.
_CLASSES = (BLUE, ORANGE, GREEN, PURPLE, "#D7263D", SKY, BROWN, "#6655CC", "#99CC33", "#882255")
_MORE = ("#44CCBB", "#FFAA88", "#777722", "#EE3377", "#222288", YELLOW, "#004444", "#BB99FF", VERMILION, "#445566")


def class_colour(position: int) -> str:
    """Grey for −1, no class."""
    return GREY if position < 0 else (*_CLASSES, *_MORE)[position % 20]
