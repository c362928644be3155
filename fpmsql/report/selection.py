"""Which rows of a large table go on the page."""

from .table import Pattern, PatternTable, Segment

MAX_ROWS = 6000
MAX_SEGMENTS = 12

RULE_MEASURES = ("count", "confidence", "lift", "leverage")
MIN_SIZES = (1, 2, 3, 4, 5)


def budgets(segments: list[Segment]) -> dict[Segment, int]:
    """Equal shares of the page's rows. What a small segment does not need goes to the others."""
    shares: dict[Segment, int] = {}
    for segment in sorted(segments, key=lambda segment: segment.patterns):
        fair = (MAX_ROWS - sum(shares.values())) // (len(segments) - len(shares))
        shares[segment] = min(segment.patterns, fair)
    return shares


def select(table: PatternTable, segment: Segment, budget: int) -> list[Pattern]:
    """At most `budget` rows, the most frequent first.

    The most frequent rows alone would be the short and obvious ones, so the budget is shared among
    several orders. Then sorting the page by any of them shows the whole table's true leaders.
    """
    if segment.patterns <= budget:
        return table.leaders(segment, "count", budget)
    if table.kind.is_rule:
        orders = [(measure, 1) for measure in RULE_MEASURES]
    else:
        orders = [("count", size) for size in MIN_SIZES if size <= max(segment.longest, 1)]
    chosen = {
        pattern.sides: pattern
        for measure, min_size in orders
        for pattern in table.leaders(segment, measure, budget // len(orders), min_size)
    }
    return sorted(chosen.values(), key=lambda pattern: -pattern.values["count"])


def by_interest(patterns: list[Pattern]) -> list[Pattern]:
    """The patterns that relate items: rules by leverage, and others by count."""
    related = [pattern for pattern in patterns if len(pattern.items) > 1]
    return sorted(related, key=lambda pattern: -pattern.interest)


def headlines(patterns: list[Pattern], count: int = 3) -> list[Pattern]:
    """The most interesting patterns that share no item, so that each says something new."""
    chosen: list[Pattern] = []
    seen: set[str] = set()
    for pattern in by_interest(patterns):
        if len(chosen) < count and seen.isdisjoint(pattern.items):
            chosen.append(pattern)
            seen.update(pattern.items)
    return chosen
