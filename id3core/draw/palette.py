"""The colours of classes, rates and amounts, the same in every chart and picture."""

import colorsys
from typing import NamedTuple

# After Okabe and Ito's colour-blind safe set, kept to middle lightness so that each shows on white and on black.
_FIRST = ("#2b7bc8", "#e69f00", "#009e73", "#cc79a7", "#6cc3ee", "#cf4f0a", "#d9cf45", "#7655b5")
RATE_COLOURS = ("#2b7bc8", "#b9bcc4", "#d5321e")  # none, as in all rows, and many
# From low to high. Lightness falls all along it, so its order also shows in grey and to colour-blind readers.
ORDERED_COLOURS = ("#edc948", "#7fbf5f", "#26a08f", "#2f73b8", "#7a45b8")
INK, MUTED, LINE, TRACK = "#262b36", "#5b6372", "#b4b9c3", "#e1e3e7"  # of a picture, which is always on white
_STRONGEST_LIFT = 3
_GOLDEN_TURN = 0.381966
_LIGHTNESS_AND_SATURATION = ((0.38, 0.5), (0.7, 0.6), (0.52, 0.35))


def class_colours(n: int) -> list[str]:
    """Hex colours. A class keeps its colour when more are added.

    Only the first eight are safe for colour-blind readers, so a view must always name the class as well.
    """
    return [*_FIRST[:n], *(_further_colour(index) for index in range(n - len(_FIRST)))]


def interest_colours(n: int, positive: int) -> list[str]:
    """The class of interest has the red of a high rate. The others are shades of the blue of a low one."""
    low, _, high = RATE_COLOURS
    darkest, palest = blend(low, "#000000", 0.3), tint(low, 0.4)
    others = [low] if n == 2 else [blend(darkest, palest, index / max(n - 2, 1)) for index in range(n - 1)]
    return [*others[:positive], high, *others[positive:]]


def ordered_colour(place: float) -> str:
    """The colour at a place from 0 to 1 on the one scale for amounts."""
    steps = place * (len(ORDERED_COLOURS) - 1)
    below = min(int(steps), len(ORDERED_COLOURS) - 2)
    return blend(ORDERED_COLOURS[below], ORDERED_COLOURS[below + 1], steps - below)


def ordered_colours(n: int) -> list[str]:
    """For classes that have an order, such as the ranges of a measurement."""
    return [ordered_colour(index / max(n - 1, 1)) for index in range(n)]


def _further_colour(index: int) -> str:
    lightness, saturation = _LIGHTNESS_AND_SATURATION[index % len(_LIGHTNESS_AND_SATURATION)]
    channels = colorsys.hls_to_rgb((0.95 + index * _GOLDEN_TURN) % 1, lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def tint(colour: str, strength: float) -> str:
    """A colour thinned with white: 0 is white, and 1 is the colour itself."""
    return blend("#ffffff", colour, strength)


def blend(first: str, second: str, part: float) -> str:
    """The colour that lies `part` of the way from `first` to `second`."""
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * part) for start, end in channels).hex()


class RateScale(NamedTuple):
    """Colours for the rate of a class of interest: blue below its rate in all rows, grey at it, and red above."""

    overall: float

    @property
    def top(self) -> float:
        """The rate with the strongest red. It follows the overall rate, so that a rare class uses the whole scale."""
        return min(1.0, _STRONGEST_LIFT * self.overall)

    def colour(self, rate: float) -> str:
        low, middle, high = RATE_COLOURS
        if rate <= self.overall:
            return blend(middle, low, 1 - rate / self.overall)
        # The root makes a modest lift visible, which is where most segments lie.
        return blend(middle, high, min(1, (rate - self.overall) / (self.top - self.overall)) ** 0.5)
