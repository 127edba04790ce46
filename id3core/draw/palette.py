"""The colour of each class, the same in every chart and picture."""

import colorsys

# After Okabe and Ito's colour-blind safe set, kept to middle lightness so that each shows on white and on black.
_FIRST = ("#2b7bc8", "#e69f00", "#009e73", "#cc79a7", "#6cc3ee", "#cf4f0a", "#d9cf45", "#7655b5")
_GOLDEN_TURN = 0.381966
_LIGHTNESS_AND_SATURATION = ((0.38, 0.5), (0.7, 0.6), (0.52, 0.35))


def class_colours(n: int) -> list[str]:
    """Hex colours. A class keeps its colour when more are added.

    Only the first eight are safe for colour-blind readers, so a view must always name the class as well.
    """
    return [*_FIRST[:n], *(_further_colour(index) for index in range(n - len(_FIRST)))]


def _further_colour(index: int) -> str:
    lightness, saturation = _LIGHTNESS_AND_SATURATION[index % len(_LIGHTNESS_AND_SATURATION)]
    channels = colorsys.hls_to_rgb((0.95 + index * _GOLDEN_TURN) % 1, lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def tint(colour: str, strength: float) -> str:
    """A colour thinned with white: 0 is white, and 1 is the colour itself."""
    return "#" + bytes(round(255 + (channel - 255) * strength) for channel in bytes.fromhex(colour[1:])).hex()
