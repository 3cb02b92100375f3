"""A chart as a plotly figure."""

from html import escape
from typing import Any

from riskboard.figures.chart import GREY, INK, PALE, Area, Axis, Chart, Labels, Line, Mark

_FOOTER_ROW, _BELOW_AXIS = 17, 48


def _text(text: str) -> str:
    """Plotly reads some HTML in its labels."""
    return escape(text, quote=False)


def _numbers(values: Any) -> list[float | None]:
    return [None if value is None else round(float(value), 4) for value in values]


def _trace(mark: Mark) -> dict[str, Any]:
    trace: dict[str, Any] = {"type": "scatter", "x": _numbers(mark.x), "y": _numbers(mark.y), "hoverinfo": "skip"}
    if isinstance(mark, Labels):
        side = {"left": "right", "center": "center", "right": "left"}[mark.align]
        style = {"textposition": f"middle {side}", "textfont": {"color": mark.colour, "size": mark.size}}
        return (
            trace
            | style
            | {"mode": "text", "text": list(map(_text, mark.text)), "showlegend": False, "cliponaxis": False}
        )
    trace |= {"name": _text(mark.name), "showlegend": bool(mark.name)}
    if isinstance(mark, Area):
        line = {"width": 1 if mark.outline else 0, "color": mark.outline or mark.colour}
        return trace | {
            "mode": "lines",
            "fill": "toself",
            "fillcolor": mark.colour,
            "opacity": mark.opacity,
            "line": line,
        }
    trace["hoverinfo"] = "x+y" if mark.name else "skip"
    if isinstance(mark, Line):
        return trace | {"mode": "lines", "line": {"color": mark.colour, "dash": mark.dash, "width": mark.width}}
    return trace | {"mode": "markers", "marker": {"color": mark.colour, "size": mark.size}, "cliponaxis": False}


def _axis(axis: Axis) -> dict[str, Any]:
    spec = {
        "range": _numbers([axis.low, axis.high]), "title": {"text": _text(axis.title), "standoff": 6}, "fixedrange": True,
        "showgrid": axis.grid, "gridcolor": PALE, "zeroline": False, "automargin": True, "ticklabelstandoff": 4,
        "tickformat": ".0%" if axis.percent else "",
    }  # fmt: skip
    if axis.ticks is not None:
        spec |= {
            "tickmode": "array",
            "tickvals": _numbers(axis.ticks),
            "ticktext": list(map(_text, axis.ticks.values())),
        }
    return spec


def _footer(chart: Chart) -> list[dict[str, Any]]:
    notes = []
    for row, (name, labels) in enumerate(chart.footer):
        style = {
            "y": 0,
            "yref": "paper",
            "yanchor": "top",
            "yshift": -_BELOW_AXIS - row * _FOOTER_ROW,
            "showarrow": False,
        }
        style["font"] = {"color": labels.colour, "size": 12}
        notes.append(style | {"x": 0, "xref": "paper", "xanchor": "right", "xshift": -16, "text": _text(name)})
        notes += [style | {"x": float(x), "text": _text(text)} for x, text in zip(labels.x, labels.text, strict=True)]
    return notes


def plotly_spec(chart: Chart) -> dict[str, Any]:
    """The figure as plain data, which plotly takes without the cost of building its own objects."""
    footer = _FOOTER_ROW * len(chart.footer)
    margin = {"l": 130 if footer else 10, "r": 16, "t": 10, "b": (_BELOW_AXIS + footer + 6) if footer else 10}
    layout = {
        "template": {}, "height": chart.height + footer, "margin": margin, "annotations": _footer(chart),
        "xaxis": _axis(chart.x), "yaxis": _axis(chart.y) | ({"scaleanchor": "x"} if chart.equal_axes else {}),
        "font": {"color": INK, "size": 13, "family": "Source Sans, sans-serif"}, "plot_bgcolor": "white",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"color": GREY, "size": 12}},
        "dragmode": False,
    }  # fmt: skip
    return {"data": list(map(_trace, chart.marks)), "layout": layout}


def picture_spec(source: str, width: int, height: int) -> dict[str, Any]:
    """A picture to zoom into. `source` is a data URI."""
    image = {
        "source": source,
        "x": 0,
        "y": 0,
        "sizex": width,
        "sizey": height,
        "xref": "x",
        "yref": "y",
        "sizing": "stretch",
    }
    layout = {
        "template": {}, "height": 460, "margin": dict.fromkeys("lrtb", 0), "images": [image], "plot_bgcolor": "white",
        "xaxis": {"range": [0, width], "visible": False}, "yaxis": {"range": [height, 0], "visible": False, "scaleanchor": "x"},
    }  # fmt: skip
    corners = {"type": "scatter", "x": [0, width], "y": [0, height], "mode": "none", "hoverinfo": "skip"}
    return {"data": [corners], "layout": layout}
