"""Blocks as a PDF with vector figures, made with no browser and no system package."""

import io
import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import matplotlib
from fpdf import FPDF, FontFace

from riskboard.figures.chart import Chart
from riskboard.figures.printed import WIDTH, full_height, picture
from riskboard.reports.blocks import Block, Heading, Section, Table, Text
from riskboard.wording import DISCLAIMER

_SIZES = {"body": 9.5, "lead": 14, "small": 8, "notice": 9.5}
_HEADING_ROOM = 11
_MOST_IN_A_CELL = 700
"""Letters. A row of a table cannot run over a page, so a longer text is given in full elsewhere."""


class _Pages(FPDF):
    def __init__(self, footing: str) -> None:
        super().__init__(format="A4")
        # Matplotlib ships DejaVu, which covers the Latin, Greek and Cyrillic scripts.
        fonts = Path(matplotlib.get_data_path(), "fonts/ttf")
        self.add_font("text", "", fonts / "DejaVuSans.ttf")
        self.add_font("text", "B", fonts / "DejaVuSans-Bold.ttf")
        self.alias_nb_pages("")  # Or "{nb}" in a note would become a page count.
        self.set_margins(15, 15)
        self.set_auto_page_break(True, 18)
        self.set_font("text")
        self._glyphs, self._footing = set(self.current_font.cmap), footing  # type: ignore[union-attr]

    def printable(self, text: str) -> str:
        """A letter that the font lacks shows as its code point, and is never dropped."""
        letters = unicodedata.normalize("NFC", text.replace("\r", "").replace("\t", " "))
        return "".join(c if ord(c) in self._glyphs or c == "\n" else f"[U+{ord(c):04X}]" for c in letters)

    def footer(self) -> None:
        self.set_y(-13)
        self.set_font("text", size=7)
        self.cell(0, 4, f"{DISCLAIMER} {self._footing}. Page {self.page_no()}.", align="C")

    def paragraph(self, text: str, size: float, style: str = "", border: str | int = 0) -> None:
        self.set_font("text", style, size)
        self.multi_cell(0, 0.48 * size, self.printable(text), border, "L", new_x="LMARGIN", new_y="NEXT")  # type: ignore[arg-type]
        self.ln(1.5)

    def chart_height(self, chart: Chart) -> float:
        """At the page's width, or less where that would not fit on a page under its headings."""
        return min(self.epw * full_height(chart) / WIDTH, self.eph - 3 * _HEADING_ROOM)

    def heading(self, text: str, size: float, following: Sequence[Block]) -> None:
        """On the same page as the start of what it heads."""
        headings = 1 + len(list(takewhile(lambda block: isinstance(block, Heading), following)))
        first = next(iter(following[headings - 1 :]), None)
        if self.will_page_break(
            headings * _HEADING_ROOM + (self.chart_height(first) if isinstance(first, Chart) else 35)
        ):
            self.add_page()
        self.ln(1.5)
        self.paragraph(text, size, "B")

    def grid(self, table: Table) -> None:
        rows = [
            [self.printable(cell if len(cell) <= _MOST_IN_A_CELL else cell[:_MOST_IN_A_CELL] + "…") for cell in row]
            for row in (table.headers, *table.rows)
        ]
        widths = [max(8, min(max(map(len, column)), 200)) ** 0.6 for column in zip(*rows, strict=True)]
        self.set_font("text", size=7.5)
        self.set_draw_color(170)
        with self.table(
            rows, col_widths=widths, borders_layout="HORIZONTAL_LINES", text_align="LEFT", v_align="TOP", line_height=3.7,
            padding=(1, 1.5, 1, 0), headings_style=FontFace(emphasis="BOLD"),
        ):  # fmt: skip
            pass
        self.ln(2)

    def block(self, block: Block, following: Sequence[Block]) -> None:
        if isinstance(block, Heading):
            self.heading(block.text, 10.5, following)
        elif isinstance(block, Text):
            self.paragraph(block.text, _SIZES[block.style], border="L" if block.style == "notice" else 0)
        elif isinstance(block, Chart):
            self.image(io.BytesIO(picture(block)), h=self.chart_height(block), alt_text=block.description)
        else:
            self.grid(block)


def document(sections: Sequence[Section], footing: str, *, page_each: bool = False) -> bytes:
    pages = _Pages(footing)
    for place, (name, blocks) in enumerate(sections):
        if page_each or not place:
            pages.add_page()
        pages.heading(name, 16 if page_each or not place else 13, blocks)
        for number, block in enumerate(blocks, 1):
            pages.block(block, blocks[number:])
    return bytes(pages.output())
