"""What the charts share: colours, and users' text made safe for plotly."""

import html
from typing import Any, NamedTuple

from .table import Pattern

PALETTE = (
    "#2f6fb0", "#e08a2c", "#3a9a74", "#c8524f", "#8467b8", "#2fa3b5",
    "#c2649a", "#8c9a33", "#9a6f4c", "#5560c4", "#d1a916", "#6b7a8c",
)  # fmt: skip
INK, GRID = "#1f2a37", "#e8ecf1"


class Chart(NamedTuple):
    title: str
    caption: str
    figure: dict[str, Any]  # for Plotly.newPlot
    min_width: int = 620  # a narrower window scrolls


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> dict[str, Any]:
    defaults = {
        "font": {"family": "system-ui, Liberation Sans, sans-serif", "size": 12, "color": INK},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "hoverlabel": {"bgcolor": "white", "bordercolor": "#c5ced9", "font": {"color": INK}},
        "hovermode": "closest",
        "showlegend": False,
    }
    return {"data": traces, "layout": defaults | {"height": height} | layout}


def axis(title: str, **options: Any) -> dict[str, Any]:
    style = {"gridcolor": GRID, "zeroline": False, "automargin": True}
    return {"title": {"text": title, "standoff": 10}, **style, **options}


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def label(text: str, width: int = 120) -> str:
    """Plotly reads tags such as <a> and <br> in any text, and decodes these entities."""
    return html.escape(shorten(text, width), quote=False)


def spell(pattern: Pattern) -> str:
    return " → ".join(" + ".join(step) for step in pattern.steps)


def percent(share: float) -> str:
    """Three digits, and 100% only if it is exact."""
    return "100%" if share == 1 else f"{min(100 * share, 99.9):#.3g}%"


def tooltip(pattern: Pattern, unit: str) -> str:
    values = pattern.values
    lines = [
        f"<b>{label(spell(pattern))}</b>",
        f"{values['count']:,.0f} {unit} ({percent(values['support'])})",
    ]
    if len(pattern.sides) == 2:
        lines.append(f"confidence {percent(values['confidence'])}, lift {values['lift']:,.2f}")
    return "<br>".join(lines)
