"""The flow diagram: frequent sequences as bands from step to step."""

import itertools
from collections import Counter

from .drawing import Chart, colour, figure, label, tooltip
from .kinds import Kind
from .table import Pattern

LENGTHS = 4
PATHS_PER_LENGTH = 7

Node = tuple[int, str]  # a place in the sequence, and the step there


def flow(patterns: list[Pattern], kind: Kind) -> Chart | None:
    paths = _paths(patterns)
    if not paths:
        return None
    # Patterns overlap, so their counts must not be added: a band takes its most frequent one.
    bands: dict[tuple[Node, Node], Pattern] = {}
    for path in paths:
        for band in itertools.pairwise(enumerate(map(" + ".join, path.steps))):
            bands.setdefault(band, path)
    nodes = list(dict.fromkeys(itertools.chain(*bands)))
    names = list(dict.fromkeys(name for _, name in nodes))
    colours = {name: colour(number) for number, name in enumerate(names)}
    sankey = {
        "type": "sankey",
        "node": {
            "label": [label(name, 32) for _, name in nodes],
            "color": [colours[name] for _, name in nodes],
            "align": "left",
            "pad": 16,
            "thickness": 14,
            "line": {"width": 0},
            "hoverinfo": "none",
        },
        "link": {
            "source": [nodes.index(source) for source, _ in bands],
            "target": [nodes.index(target) for _, target in bands],
            "value": [path.values["count"] for path in bands.values()],
            "color": [colours[name] + "40" for (_, name), _ in bands],
            "customdata": [tooltip(path, kind.unit) for path in bands.values()],
            "hovertemplate": "%{customdata}<extra></extra>",
        },
    }
    tallest = max(Counter(place for place, _ in nodes).values())
    return Chart(
        "What follows what",
        "The most frequent paths of each length, from left to right. A band is "
        "as wide as the most frequent path through it. Paths overlap, so widths do not add up.",
        figure([sankey], min(160 + 48 * tallest, 640)),
    )


def _paths(patterns: list[Pattern]) -> list[Pattern]:
    """The first few of each of the shortest lengths: by count alone, all would have two steps."""
    lengths = sorted({len(pattern.steps) for pattern in patterns} - {0, 1})[:LENGTHS]
    paths = [
        path
        for length in lengths
        for path in [p for p in patterns if len(p.steps) == length][:PATHS_PER_LENGTH]
    ]
    return sorted(paths, key=lambda path: -path.values["count"])
