"""Puts the summary, the charts and the rows into the page's template."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import duckdb
import jinja2
from plotly.offline import get_plotlyjs

from . import selection
from .drawing import Chart, percent
from .flow import flow
from .kinds import Kind
from .measures import bars, scatter
from .network import network
from .table import Pattern, PatternTable, Segment

MAX_FURTHER_COLUMNS = 3


class View(NamedTuple):
    """What the page shows of one segment. Each has its own total, so charts never mix them."""

    segment: Segment
    patterns: list[Pattern]
    headlines: list[Pattern]
    charts: list[Chart]


def render(con: duckdb.DuckDBPyConnection, name: str, parameters: dict[str, Any]) -> str:
    table = PatternTable(con, name, parameters.get("function"))
    segments = table.segments()
    shown = segments[: selection.MAX_SEGMENTS]
    budgets = selection.budgets(shown)
    views = [_view(table, segment, budgets[segment]) for segment in shown]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("fpmsql.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": percent, "number": "{:,.0f}".format}
    return templates.get_template("page.html").render(
        table=table,
        kind=table.kind,
        settings=list(_settings(parameters)),
        segments=segments,
        views=views,
        data=_data(table, views),
        plotly=get_plotlyjs() if views else "",
    )


def _view(table: PatternTable, segment: Segment, budget: int) -> View:
    patterns = selection.select(table, segment, budget)
    return View(segment, patterns, selection.headlines(patterns), _charts(patterns, table.kind))


def _charts(patterns: list[Pattern], kind: Kind) -> list[Chart]:
    drawings = (flow if kind.is_ordered else network, scatter if kind.is_rule else bars)
    return [chart for draw in drawings if patterns and (chart := draw(patterns, kind))]


def _settings(parameters: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The parameters that were given, as a flat list of names and texts."""
    for name, value in parameters.items():
        if isinstance(value, dict):
            yield from _settings(value)
        elif isinstance(value, str):
            yield name, value
        elif value is not None:
            yield name, json.dumps(value, ensure_ascii=False, default=str)


def _columns(table: PatternTable) -> list[dict[str, Any]]:
    """A few further columns, such as a margin, are shown. Many wait behind a checkbox."""
    further = table.value_columns[len(table.kind.measures) :]
    details = further if len(further) > MAX_FURTHER_COLUMNS else []
    types = {"segment": "text"} if table.is_segmented else {}
    types |= dict.fromkeys(table.kind.sides, "steps")
    types |= {name: "number" if table.is_number(name) else "text" for name in table.value_columns}
    return [{"name": name, "type": types[name], "is_detail": name in details} for name in types]


def _data(table: PatternTable, views: list[View]) -> dict[str, Any]:
    """What page.js needs."""
    return {
        "noun": table.kind.noun,
        "columns": _columns(table),
        "figures": [[chart.figure for chart in view.charts] for view in views],
        "rows": [
            [
                [*([view.segment.name] if table.is_segmented else []), *p.sides, *p.values.values()]
                for p in view.patterns
            ]
            for view in views
        ],
    }
