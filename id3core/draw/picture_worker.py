"""A program that reads positioned DOT on its input and writes a picture. It imports nothing of id3core, for speed."""

import sys

MAX_PDF_INCHES = 199  # Some readers refuse a larger page.


def main(format: str) -> None:
    import pygraphviz

    graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
    if format == "pdf":
        graph.graph_attr["size"] = str(MAX_PDF_INCHES)
    sys.stdout.buffer.write(graph.draw(format=format, prog="nop2"))


if __name__ == "__main__":
    main(sys.argv[1])
