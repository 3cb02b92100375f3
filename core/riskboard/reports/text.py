"""A report as plain text, without its figures."""

from collections.abc import Sequence
from itertools import zip_longest
from textwrap import fill, wrap

from riskboard.reports.blocks import Heading, Section, Table, Text

_WIDTH = 118


def _table(table: Table) -> str:
    rows = [table.headers, *table.rows]
    widths = [max(len(line) for cell in column for line in cell.split("\n")) or 1 for column in zip(*rows, strict=True)]
    while sum(widths) + 2 * len(widths) > _WIDTH and max(widths) > 8:
        widths[widths.index(max(widths))] -= 1
    wrapped = (
        [
            [line for part in cell.split("\n") for line in wrap(part, width)]
            for cell, width in zip(row, widths, strict=True)
        ]
        for row in [rows[0], ["-" * width for width in widths], *rows[1:]]
    )
    lines = (line for row in wrapped for line in zip_longest(*row, fillvalue=""))
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def document(sections: Sequence[Section]) -> str:
    parts = []
    for name, blocks in sections:
        parts.append(f"{name}\n{'=' * len(name)}")
        shown = [block for block in blocks if isinstance(block, Heading | Text | Table)]
        for block, following in zip_longest(shown, shown[1:]):
            if not isinstance(block, Heading) or isinstance(following, Text | Table):
                parts.append(_table(block) if isinstance(block, Table) else fill(block.text, _WIDTH))
    return "\n\n".join(parts)
