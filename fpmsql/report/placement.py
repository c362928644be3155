"""Positions for a network's nodes: linked ones close together, and no label on another."""

from typing import NamedTuple

import networkx as nx
import numpy as np

# In pixels.
WIDTH, MIN_HEIGHT = 1060, 240
CHARACTER, CAPITAL, LINE, DOT = 6.8, 8.4, 16, 28
FILL = 0.45  # the share of the canvas that the nodes cover


class Point(NamedTuple):
    x: float
    y: float


def place(graph: nx.Graph, labels: list[list[str]]) -> tuple[list[Point], int]:
    """A point for each node, whose label's lines stand above it, and the canvas's height."""
    boxes = np.array([(16 + max(map(_width, lines)), DOT + LINE * len(lines)) for lines in labels])
    height = max(MIN_HEIGHT, int(boxes.prod(axis=1).sum() / FILL / WIDTH), 11 * len(graph))
    canvas = np.array([WIDTH, height])
    centres = canvas / 2 + _by_springs(graph) * (canvas - boxes.max(axis=0)) / 2
    for _ in range(300):
        centres = np.clip(centres + _pushes(centres, boxes), boxes / 2, canvas - boxes / 2)
    centres[:, 1] -= (boxes[:, 1] - DOT) / 2  # from the box's centre down to the dot
    return [Point(x, y) for x, y in centres.round(1).tolist()], height


def _width(line: str) -> float:
    return sum(CAPITAL if character.isupper() else CHARACTER for character in line)


def _by_springs(graph: nx.Graph) -> np.ndarray:
    """From -1 to 1. A weak link from every node to a hub keeps separate groups from flying off."""
    tethered = nx.Graph(list(graph.edges))
    tethered.add_edges_from((("hub", node) for node in graph), weight=0.25)
    spots = nx.spring_layout(tethered, k=1.6 / len(graph) ** 0.5, iterations=300, seed=1)
    points = np.array([spots[node] for node in graph])
    low, high = points.min(axis=0), points.max(axis=0)
    return (2 * points - low - high) / (high - low + 1e-9) * min(1, len(graph) / 12)


def _pushes(centres: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Moves that part overlapping boxes, along the line between their centres."""
    reach = (boxes[:, None] + boxes[None]) / 2
    offsets = (centres[:, None] - centres[None]) / reach
    distances = np.abs(offsets).max(axis=2, keepdims=True)  # below 1, the boxes overlap
    overlaps = np.maximum(1 - distances, 0)
    return (offsets / (distances + 1e-9) * overlaps * reach).sum(axis=1) / 2
