"""The definitions of the manual, by brute force."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations


def subsets(items):
    return (c for size in range(1, len(items) + 1) for c in combinations(sorted(items), size))


def frequent_itemsets(baskets, min_count=1, weights=None):
    counts = Counter()
    distinct = Counter()
    for basket, weight in zip(baskets, weights or [1] * len(baskets), strict=True):
        distinct[frozenset(basket)] += weight
    for basket, weight in distinct.items():
        for subset in subsets(basket):
            counts[subset] += weight
    return {items: count for items, count in counts.items() if count >= min_count}


def itemsets_of_target(frequent, target, total):
    refuted = set()
    for items, count in frequent.items():
        for subset in combinations(items, len(items) - 1):
            is_equal = frequent.get(subset, total) == count
            if target == "maximal" or (target == "closed" and is_equal):
                refuted.add(subset)
            if target == "generators" and is_equal:
                refuted.add(items)
    return {items: count for items, count in frequent.items() if items not in refuted}


@dataclass(frozen=True)
class Gaps:
    min_gap: object = None
    max_gap: object = None
    max_span: object = None
    max_skip: int | None = None

    def allow(self, times, chosen, step):
        first, last, time = times[chosen[0]], times[chosen[-1]], times[step]
        return (
            (self.min_gap is None or time >= last + self.min_gap)
            and (self.max_gap is None or time <= last + self.max_gap)
            and (self.max_span is None or time <= first + self.max_span)
            and (self.max_skip is None or step - chosen[-1] - 1 <= self.max_skip)
        )


def embeddings(events, gaps, has_steps=False):
    """Each (pattern, positions) in one sequence of (pos, item) events. A pattern is steps."""
    times = sorted({pos for pos, _ in events})
    steps = [{item for pos, item in events if pos == time and item is not None} for time in times]

    def grow(pattern, chosen):
        for step in range(chosen[-1] + 1 if chosen else 0, len(steps)):
            if not chosen or gaps.allow(times, chosen, step):
                for part in subsets(steps[step]) if has_steps else combinations(steps[step], 1):
                    yield (*pattern, part), [times[index] for index in (*chosen, step)]
                    yield from grow((*pattern, part), (*chosen, step))

    return grow((), ())


def frequent_sequences(sequences, gaps, min_count=1, weights=None, has_steps=False):
    counts = Counter()
    for events, weight in zip(sequences, weights or [1] * len(sequences), strict=True):
        for pattern in {pattern for pattern, _ in embeddings(events, gaps, has_steps)}:
            counts[pattern] += weight
    return {pattern: count for pattern, count in counts.items() if count >= min_count}


def lies_within(pattern, other):
    rest = iter(other)
    return all(any(set(step) <= set(candidate) for candidate in rest) for step in pattern)


def sequences_of_target(frequent, target):
    if target == "all":
        return frequent
    return {
        pattern: count
        for pattern, count in frequent.items()
        if not any(
            (target == "maximal" or other_count == count)
            and other != pattern
            and lies_within(pattern, other)
            for other, other_count in frequent.items()
        )
    }


def flat(pattern):
    return tuple(item for part in pattern for item in (part if isinstance(part, tuple) else [part]))


def filtered(patterns, options):
    """What the size, item and top_k options leave of {pattern: count}."""
    kept = [
        (pattern, count)
        for pattern, count in patterns.items()
        if options.get("min_size", 1) <= len(flat(pattern)) <= options.get("max_size", 1e9)
        and set(options.get("containing", ())) <= set(flat(pattern))
        and options.get("starts_with", flat(pattern)[0]) in flat(pattern[:1])
        and options.get("ends_with", flat(pattern)[-1]) in flat(pattern[-1:])
    ]
    kept.sort(key=lambda row: (-row[1], len(flat(row[0])), row[0]))
    return dict(kept[: options.get("top_k")])


def rules(frequent, total, options, is_ordered=False):
    """Rows of (antecedent, consequent, count, antecedent_count, consequent_count, total)."""
    rows = []
    whole = {name: value for name, value in options.items() if name != "top_k"}
    for items, count in filtered(frequent, whole).items():
        if is_ordered:
            splits = [(items[:-1], items[-1:])]
        else:
            splits = [
                (tuple(i for i in items if i not in right), right) for right in subsets(items)
            ]
        for left, right in splits:
            if (
                0 < len(left) <= options.get("max_antecedent", 1e9)
                and len(right) <= (options.get("max_consequent", 1) or 1e9)
                and set(left) <= set(options.get("antecedent_in", left))
                and set(right) <= set(options.get("consequent_in", right))
                and count / frequent[left] >= options.get("min_confidence", 0)
                and total * count / (frequent[left] * frequent[right]) >= options.get("min_lift", 0)
            ):
                rows.append((left, right, count, frequent[left], frequent[right], total))
    rows.sort(key=lambda row: (-row[2], -row[2] / row[3], row[0], row[1]))
    return sorted(rows[: options.get("top_k")])
