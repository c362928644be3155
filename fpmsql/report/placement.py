"""Positions for a network's nodes: linked ones close together, and no label on another."""

from typing import NamedTuple

import networkx as nx
import numpy as np

# In pixels.
WIDTH, HEIGHT = 1060, 480
CHARACTER, CAPITAL, ROW = 6.4, 8.4, 44


class Point(NamedTuple):
    x: float
    y: float


def place(graph: nx.Graph, labels: list[str]) -> list[Point]:
    widths = [16 + sum(CAPITAL if c.isupper() else CHARACTER for c in text) for text in labels]
    boxes = np.array([(width, ROW) for width in widths])
    canvas = np.array([WIDTH, HEIGHT])
    points = canvas / 2 + _by_springs(graph) * (canvas - boxes.max(axis=0)) / 2
    for _ in range(300):
        points = np.clip(points + _pushes(points, boxes), boxes / 2, canvas - boxes / 2)
    return [Point(x, y) for x, y in points.round(1).tolist()]


def _by_springs(graph: nx.Graph) -> np.ndarray:
    """From -1 to 1. A weak link from every node to a hub keeps separate groups from flying off."""
    tethered = nx.Graph(graph.edges)
    tethered.add_edges_from((("hub", node) for node in graph), weight=0.25)
    spots = nx.spring_layout(tethered, k=1.6 / len(graph) ** 0.5, iterations=300, seed=1)
    points = np.array([spots[node] for node in graph])
    low, high = points.min(axis=0), points.max(axis=0)
    return (2 * points - low - high) / (high - low + 1e-9) * min(1, len(graph) / 12)


def _pushes(points: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Moves that part overlapping boxes, along the line between their centres."""
    reach = (boxes[:, None] + boxes[None]) / 2
    offsets = (points[:, None] - points[None]) / reach
    distances = np.abs(offsets).max(axis=2, keepdims=True)  # below 1, the boxes overlap
    overlaps = np.maximum(1 - distances, 0)
    return (offsets / (distances + 1e-9) * overlaps * reach).sum(axis=1) / 2
