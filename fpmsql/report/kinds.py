"""The kinds of pattern, and the words in which a report speaks of each."""

from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    noun: str  # the rows, in the plural
    unit: str  # what is counted
    sides: tuple[str, ...]  # the columns that hold items
    is_ordered: bool

    @property
    def is_rule(self) -> bool:
        return len(self.sides) == 2

    @property
    def measures(self) -> tuple[str, ...]:
        return ("count", "support", "confidence", "lift") if self.is_rule else ("count", "support")


RULE_SIDES = ("antecedent", "consequent")

ITEMSETS = Kind("Frequent itemsets", "itemsets", "baskets", ("items",), False)
SEQUENCES = Kind("Sequential patterns", "patterns", "sequences", ("items",), True)
BASKET_SEQUENCES = Kind("Sequences of baskets", "patterns", "sequences", ("steps",), True)
RULES = Kind("Association rules", "rules", "baskets", RULE_SIDES, False)
SEQUENCE_RULES = Kind("Sequence rules", "rules", "sequences", RULE_SIDES, True)

# The same columns, when the order of the items turns out to matter.
ORDERED = {ITEMSETS: SEQUENCES, RULES: SEQUENCE_RULES}
