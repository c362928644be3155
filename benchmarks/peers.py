"""The other miners. Each starts from its own natural input, made before the clock starts."""

from collections.abc import Callable
from functools import partial

import effspm
import fim
import numpy as np
import rusket
from scipy.sparse import csr_matrix

from .measure import Run, timed
from .workloads import Workload

Baskets = list[list[int]]
PYFIM_TARGETS = {"all": "s", "closed": "c", "maximal": "m", "generators": "g"}


def peers_for(workload: Workload, baskets: Baskets) -> dict[str, Callable[[], Run]]:
    if workload.function == "sequences":
        negated = [[-item - 1 for item in sequence] for sequence in baskets]
        return {
            "rusket": partial(_rusket_sequences, baskets, workload.min_count),
            "effspm": partial(_effspm, negated, workload.min_count),
        }
    peers: dict[str, Callable[[], Run]] = {
        f"pyfim {miner.__name__}": partial(_pyfim, miner, baskets, workload)
        for miner in (fim.eclat, fim.fpgrowth)
    }
    if workload.option == "all":  # rusket's closed miner gives wrong answers
        starts = np.cumsum([0, *map(len, baskets)])
        matrix = csr_matrix((np.ones(starts[-1], bool), np.concatenate(baskets), starts))
        peers["rusket"] = partial(_rusket_itemsets, matrix, workload.min_count)
    return peers


def _pyfim(miner: Callable[..., list], baskets: Baskets, workload: Workload) -> Run:
    if workload.function == "rules":
        options = {"target": "r", "conf": 100 * float(workload.option), "zmin": 2, "mode": "o"}
    else:
        options = {"target": PYFIM_TARGETS[workload.option]}
    return timed(
        lambda: miner(baskets, supp=-workload.min_count, report="a", **options),
        lambda rows: (len(rows), sum(row[-1] for row in rows)),
    )


def _rusket_itemsets(matrix: csr_matrix, min_count: int) -> Run:
    support = (min_count - 0.5) / matrix.shape[0]
    return timed(
        lambda: rusket.mine(matrix, min_support=support, method="fpgrowth"),
        lambda frame: (len(frame), None),
    )


def _rusket_sequences(sequences: Baskets, min_count: int) -> Run:
    return timed(
        lambda: rusket.PrefixSpan(sequences, min_count).mine(),
        lambda frame: (len(frame), int(frame["support"].sum())),
    )


def _effspm(sequences: Baskets, min_count: int) -> Run:
    """It gives neither counts nor patterns of one item, so its answer is not compared."""
    return timed(lambda: effspm.HTMiner(sequences, minsup=min_count), lambda _: None)
