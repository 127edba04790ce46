"""A program that reads positioned DOT on its input and writes a picture. It imports nothing of id3core, for speed."""

import ctypes
import sys

MAX_PDF_INCHES = 199  # Some readers refuse a larger page.
NO_FONT = 3  # The exit status when the output is not a picture, but the characters that no font has.


def main(format: str) -> int:
    import pygraphviz

    source = sys.stdin.buffer.read().decode()
    if format != "svg" and (lacking := _without_a_font(source, pygraphviz._graphviz.__file__)):
        sys.stdout.buffer.write(lacking.encode())
        return NO_FONT
    graph = pygraphviz.AGraph(string=source)
    if format == "pdf":
        graph.graph_attr["size"] = str(MAX_PDF_INCHES)
    sys.stdout.buffer.write(graph.draw(format=format, prog="nop2"))
    return 0


def _without_a_font(text: str, graphviz_library: str) -> str:
    """Graphviz draws a box for such a character and says nothing, so ask Pango, which sets its text on Linux."""
    pango = ctypes.CDLL(graphviz_library)
    if not hasattr(pango, "pango_cairo_font_map_get_default"):
        return ""
    for maker in (pango.pango_cairo_font_map_get_default, pango.pango_font_map_create_context, pango.pango_layout_new):
        maker.restype = ctypes.c_void_p
    fonts = ctypes.c_void_p(pango.pango_cairo_font_map_get_default())
    context = ctypes.c_void_p(pango.pango_font_map_create_context(fonts))
    layout = ctypes.c_void_p(pango.pango_layout_new(context))

    def is_lacking(character: str) -> bool:
        pango.pango_layout_set_text(layout, character.encode(), -1)
        return bool(pango.pango_layout_get_unknown_glyphs_count(layout))

    return "".join(filter(is_lacking, (character for character in dict.fromkeys(text) if not character.isascii())))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
