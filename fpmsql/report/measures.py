"""The charts that put the patterns' measures on axes."""

import math
from typing import Any

from .drawing import PALETTE, Chart, axis, figure, label, percent, spell, tooltip
from .kinds import Kind
from .table import Pattern

BARS = 15
LOG_SCALE = {"type": "log", "tickvals": [n / 10**power for power in range(10) for n in (1, 2, 5)]}
LIFT_COLOURS = [[0, "#b9d4e8"], [0.35, "#4f9bc4"], [0.7, "#5a4ba0"], [1, "#c2304f"]]


def _share_axis(title: str) -> dict[str, Any]:
    """Left alone, an axis with a single value would run far beyond 0 and 100%."""
    return axis(title, tickformat=".3~p", autorangeoptions={"clipmin": 0, "clipmax": 1.02})


def _support_axis(kind: Kind) -> dict[str, Any]:
    return _share_axis(f"Support: share of all {kind.unit}")


def scatter(rules: list[Pattern], kind: Kind) -> Chart:
    """Lift is skewed, so its colours follow a log scale, as does support if it ranges widely."""
    rules = sorted(rules, key=lambda rule: rule.values["lift"])  # the strongest are drawn on top
    supports = [rule.values["support"] for rule in rules]
    is_wide = max(supports) > 5 * min(supports) > 0
    shades = [math.log10(min(max(rule.values["lift"], 1e-3), 1e12)) for rule in rules]
    ticks = [shades[0] + (shades[-1] - shades[0]) * step / 4 for step in range(5)]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": supports,
        "y": [rule.values["confidence"] for rule in rules],
        "hovertext": [tooltip(rule, kind.unit) for rule in rules],
        "hoverinfo": "text",
        "marker": {
            "size": 7 if len(rules) > 200 else 10,
            "opacity": 0.85,
            "line": {"color": "white", "width": 0.5},
            "color": shades,
            "colorscale": LIFT_COLOURS,
            "colorbar": {
                "title": {"text": "Lift", "side": "right"},
                "tickvals": ticks,
                "ticktext": [f"{10**tick:,.1f}" for tick in ticks],
                "thickness": 12,
                "outlinewidth": 0,
            },
        },
    }
    return Chart(
        "How common, and how reliable",
        "A dot is a rule. Further right it is more common, higher up it is more often true, and "
        "the redder it is, the further it beats chance.",
        figure(
            [dots],
            380,
            xaxis=_support_axis(kind) | (LOG_SCALE if is_wide else {}),
            yaxis=_share_axis("Confidence"),
        ),
    )


def bars(patterns: list[Pattern], kind: Kind) -> Chart:
    """Single items would crowd out all else, so they are drawn only if there is nothing else."""
    related = [pattern for pattern in patterns if len(pattern.items) > 1]
    shown = (related or patterns)[:BARS]
    places = list(range(len(shown)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": [pattern.values["support"] for pattern in shown],
        "y": places,
        "text": [percent(pattern.values["support"]) for pattern in shown],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [tooltip(pattern, kind.unit) for pattern in shown],
        "hoverinfo": "text",
        "marker": {"color": PALETTE[0]},
    }
    names = [label(spell(pattern), 72) for pattern in shown]
    return Chart(
        f"The most frequent {kind.noun}",
        f"The first {len(shown)}{' with two items or more' if related else ''}.",
        figure(
            [trace],
            70 + 24 * len(shown),
            bargap=0.3,
            margin={"l": 8, "r": 40, "t": 8, "b": 8},
            xaxis=_support_axis(kind),
            yaxis=axis(
                "",
                tickvals=places,
                ticktext=names,
                ticklabelstandoff=8,
                autorange="reversed",
                showgrid=False,
            ),
        ),
    )
