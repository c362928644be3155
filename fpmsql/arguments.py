"""What each `fpm` function takes. The values themselves are checked by the functions."""

from collections.abc import Collection, Hashable
from datetime import timedelta
from typing import Literal, NamedTuple, TypedDict

Gap = float | timedelta | str  # text is an interval, such as '7 days'


class MinerOptions(TypedDict, total=False):
    min_support: float | None
    min_count: int | None
    top_k: int | None
    min_size: int | None
    max_size: int | None
    containing: Collection[Hashable] | None
    excluding: Collection[Hashable] | None
    max_patterns: int | None
    algorithm: Literal["auto", "eclat", "apriori", "prefixspan"]
    pairs: Literal["auto", "sql", "kernel"]


class TrieOptions(TypedDict, total=False):
    pruning: Literal["intersection", "simple", "none"] | None
    caching: bool | None


class GapOptions(TypedDict, total=False):
    min_gap: Gap | None
    max_gap: Gap | None
    max_span: Gap | None
    max_skip: int | None


class ItemsetOptions(MinerOptions, TrieOptions, total=False):
    target: Literal["all", "closed", "maximal", "generators"]


class BasketSequenceOptions(MinerOptions, GapOptions, total=False):
    target: Literal["all", "closed", "maximal"]
    starts_with: Hashable
    ends_with: Hashable


class SequenceOptions(BasketSequenceOptions, TrieOptions, total=False):
    routing: str | None


class RuleOptions(MinerOptions, total=False):
    min_confidence: float | None
    min_lift: float | None
    max_antecedent: int | None
    max_consequent: int | None
    antecedent_in: Collection[Hashable] | None
    consequent_in: Collection[Hashable] | None


class SequenceRuleOptions(RuleOptions, GapOptions, total=False):
    pass


class Signature(NamedTuple):
    columns: tuple[str, ...]  # given by position; a sequence's id is called tid here too
    optional_columns: tuple[str, ...]
    options: frozenset[str]


BASKETS, EVENTS, MINER_COLUMNS = ("tid", "item"), ("tid", "item", "pos"), ("segment", "weight")

SIGNATURES = {
    "itemsets": Signature(BASKETS, MINER_COLUMNS, ItemsetOptions.__optional_keys__),
    "rules": Signature(BASKETS, MINER_COLUMNS, RuleOptions.__optional_keys__),
    "sequences": Signature(EVENTS, MINER_COLUMNS, SequenceOptions.__optional_keys__),
    "basket_sequences": Signature(EVENTS, MINER_COLUMNS, BasketSequenceOptions.__optional_keys__),
    "sequence_rules": Signature(EVENTS, MINER_COLUMNS, SequenceRuleOptions.__optional_keys__),
    "profile": Signature(BASKETS, ("pos",), frozenset()),
    "recommend": Signature(BASKETS, ("segment",), frozenset({"k", "rank_by"})),
}
ITEM_OPTIONS = frozenset(
    {"containing", "excluding", "starts_with", "ends_with", "antecedent_in", "consequent_in"}
)
