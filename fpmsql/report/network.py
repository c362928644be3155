"""The item network: which items go together, and the groups that they form."""

import itertools
import textwrap
from collections.abc import Iterable
from typing import Any

import networkx as nx

from .drawing import Chart, colour, figure, label, shorten, tooltip
from .kinds import Kind
from .placement import WIDTH, Point, place
from .selection import by_interest
from .table import Pattern

MAX_ITEMS = 42
MAX_PATTERNS = 500
LINKS_PER_ITEM = 2
LABEL_WIDTH = 20


def network(patterns: list[Pattern], kind: Kind) -> Chart | None:
    graph, names = _strongest_links(patterns)
    if not graph:
        return None
    groups = nx.community.greedy_modularity_communities(graph, weight="count")
    colours = {item: colour(number) for number, group in enumerate(groups) for item in group}
    labels = [_label_lines(name) for name in names]
    points, height = place(graph, labels)
    hidden = {"visible": False}
    source = "the rules with the most leverage" if kind.is_rule else "the most frequent itemsets"
    return Chart(
        "Items that go together",
        f"{len(names)} items from {source}, each with its strongest links. "
        "Thicker lines mean more baskets, and colours mark groups.",
        figure(
            [*_lines(graph, points, colours), _dots(graph, points, colours, labels, kind)],
            height,
            xaxis=hidden | {"range": [0, WIDTH]},
            yaxis=hidden | {"range": [0, height]},
        ),
        min_width=WIDTH,
    )


def _label_lines(name: str) -> list[str]:
    first, *rest = textwrap.wrap(name, LABEL_WIDTH) or [""]
    return [first, shorten(" ".join(rest), LABEL_WIDTH)] if rest else [first]


def _pairs(pattern: Pattern) -> Iterable[tuple[str, ...]]:
    if len(pattern.sides) == 2:
        return itertools.product(*(sum(side, ()) for side in pattern.sides))
    return itertools.combinations(pattern.items[:MAX_ITEMS], 2)


def _strongest_links(patterns: list[Pattern]) -> tuple[nx.Graph, list[str]]:
    """A link is kept while one of its ends has few, so that popular items make no hairball.

    Nodes are numbers, which index the names: the order of a set of strings changes from run to run.
    """
    graph = nx.Graph()
    for pattern in by_interest(patterns)[:MAX_PATTERNS]:
        for pair in _pairs(pattern):
            degrees = [graph.degree[item] if item in graph else 0 for item in pair]
            fits = len(graph) + degrees.count(0) <= MAX_ITEMS
            if fits and min(degrees) < LINKS_PER_ITEM and not graph.has_edge(*pair):
                graph.add_edge(*pair, count=max(pattern.values["count"], 1), pattern=pattern)
    return nx.convert_node_labels_to_integers(graph), list(graph)


def _lines(graph: nx.Graph, points: list[Point], colours: dict[int, str]) -> list[dict[str, Any]]:
    most = max(count for *_, count in graph.edges.data("count"))
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [points[a].x, points[b].x],
            "y": [points[a].y, points[b].y],
            "line": {
                "color": colours[a] if colours[a] == colours[b] else "#9aa5b1",
                "width": 0.5 + 5 * count / most,
            },
            "opacity": 0.35,
            "hoverinfo": "skip",
        }
        for a, b, count in graph.edges.data("count")
    ]


def _dots(
    graph: nx.Graph,
    points: list[Point],
    colours: dict[int, str],
    labels: list[list[str]],
    kind: Kind,
) -> dict[str, Any]:
    strengths = [strength for _, strength in graph.degree(weight="count")]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [point.x for point in points],
        "y": [point.y for point in points],
        "text": ["<br>".join(map(label, lines)) for lines in labels],
        "textposition": "top center",
        "textfont": {"shadow": "0 0 2px white, 0 0 2px white, 0 0 3px white"},
        "cliponaxis": False,
        "hovertext": [tooltip(next(iter(graph[n].values()))["pattern"], kind.unit) for n in graph],
        "hoverinfo": "text",
        "marker": {
            "color": [colours[item] for item in graph],
            "size": [8 + 14 * (strength / max(strengths)) ** 0.5 for strength in strengths],
            "opacity": 1,
            "line": {"color": "white", "width": 1.5},
        },
    }
