"""OpenDocument spreadsheets in memory, written as XML so that rows and cells can be repeated."""

import io
import zipfile


def ods(*rows, columns=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="S">{columns}{"".join(rows)}</table:table>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return buffer.getvalue()


def ods_row(*texts, how="", gap=0):
    cells = [
        f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' for text in texts
    ]
    before = f'<table:table-cell table:number-columns-repeated="{gap}"/>' * bool(gap)
    return f"<table:table-row{how}>{before}{''.join(cells)}</table:table-row>"
