"""The fonts of a PNG or PDF, and what to tell the user when none of them has a letter.

Only Graphviz for Linux reads this configuration. On macOS it draws with Core Text, and on Windows with Pango's own
Windows backend, so there the letters come from the system's fonts.
"""

import unicodedata
from html import escape
from pathlib import Path

BUNDLED_FONTS = Path(__file__).parent / "fonts"
SYSTEM_FONTS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")

# Colour emoji are bitmaps of one large size, and come out at that size unless they are scaled.
_RULES = """<cachedir prefix="xdg">fontconfig</cachedir>
<match target="font">
  <edit name="rgba"><const>none</const></edit><edit name="hinting"><bool>false</bool></edit>
</match>
<match target="font">
  <test name="outline"><bool>false</bool></test>
  <edit name="shrink">
    <divide><name target="pattern">pixelsize</name><name target="font">pixelsize</name></divide>
  </edit>
  <edit name="matrix">
    <matrix><name>shrink</name><double>0</double><double>0</double><name>shrink</name></matrix>
  </edit>
</match>"""


def font_config() -> str:
    """The bundled font comes first. The system's fonts, if there are any, supply the scripts that it lacks."""
    folders = "".join(f"<dir>{escape(str(folder))}</dir>" for folder in (BUNDLED_FONTS, *SYSTEM_FONTS))
    return f"<fontconfig>{folders}{_RULES}</fontconfig>"


def lacking_message(characters: str) -> str:
    fonts = dict.fromkeys(map(_font_with, characters))
    return (
        f"No font on the computer that draws the picture has the characters {' '.join(characters[:5])}. "
        f"Install {' and '.join(fonts)}, or save the picture as SVG, which uses its reader's fonts."
    )


def _font_with(character: str) -> str:
    """The Noto font for a character, with its package on Debian and Ubuntu."""
    if unicodedata.category(character) in ("So", "Sk"):
        return "Noto Color Emoji (the package fonts-noto-color-emoji)"
    if unicodedata.east_asian_width(character) in ("W", "F", "H"):
        return "Noto Sans CJK (the package fonts-noto-cjk)"
    script = unicodedata.name(character, "").partition(" ")[0].title()
    return f"Noto Sans {script} (the package fonts-noto-core)" if script else "the font that they were typed in"
