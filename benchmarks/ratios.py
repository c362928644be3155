"""fpmsql beside its peers, taking turns in one run."""

from collections import defaultdict
from statistics import geometric_mean
from typing import NamedTuple

from .measure import Run, connect, mine, print_header, print_row
from .workloads import Workload, as_lists, load

CONTENDER = 1.5  # a peer this much slower than the fastest one is not run again


class Outcome(NamedTuple):
    workload: Workload
    ours: Run
    one_thread: Run
    peer_name: str
    peer: Run

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.ours.seconds

    @property
    def one_thread_ratio(self) -> float:
        return self.peer.seconds / self.one_thread.seconds


def compare(workload: Workload, repeats: int) -> Outcome:
    from .peers import peers_for

    table, call = load(workload.data), workload.call()
    # pyfim leaves out the itemsets that are in every basket.
    kept = "FILTER (support < 1)" if workload.function == "itemsets" and not workload.answer else ""
    summary = f"count(*) {kept}, sum(count) {kept}"
    peers, runs = peers_for(workload, as_lists(table)), defaultdict(list)
    with connect(table) as con, connect(table, threads=1) as single:
        mine(con, call)  # compile, and warm up
        for _ in range(repeats):
            runs["ours"].append(mine(con, call, summary))
            runs["one thread"].append(mine(single, call, summary))
            for name, run in peers.items():
                runs[name].append(run())
            fastest = min(min(runs[name]).seconds for name in peers)
            peers = {
                n: run for n, run in peers.items() if min(runs[n]).seconds < CONTENDER * fastest
            }
    _check(workload, runs)
    name = min(peers, key=lambda name: min(runs[name]))
    ours, one_thread, peer = (
        min(runs[side])._replace(megabytes=max(run.megabytes for run in runs[side]))
        for side in ("ours", "one thread", name)
    )
    return Outcome(workload, ours, one_thread, name, peer)


def _check(workload: Workload, runs: dict[str, list[Run]]) -> None:
    witness = "rusket" if workload.function == "sequences" else "pyfim eclat"
    wanted = workload.answer or runs[witness][0].answer
    for run in runs["ours"] + runs["one thread"]:
        if run.answer != wanted:
            raise SystemExit(f"{workload.name}: got {run.answer}, but the answer is {wanted}")


def report(workloads: list[Workload], repeats: int) -> list[Outcome]:
    print_header(
        "Workload", "Rows", "fpmsql s", "MB", "Fastest peer", "s", "MB", "Ratio", "On one thread"
    )
    outcomes, groups = [], defaultdict(list)
    for workload in workloads:
        outcome = compare(workload, repeats)
        print_row(
            workload.name,
            f"{outcome.ours.answer[0]:,}",
            outcome.ours.seconds,
            round(outcome.ours.megabytes),
            outcome.peer_name,
            outcome.peer.seconds,
            round(outcome.peer.megabytes),
            f"{outcome.ratio:.1f}",
            f"{outcome.one_thread_ratio:.1f}",
        )
        outcomes.append(outcome)
        groups[workload.group].append(outcome)
    print_header("Work", "Geometric mean", "Worst", "Mean on one thread", "Worst on one thread")
    for group, members in groups.items():
        ratios = [m.ratio for m in members], [m.one_thread_ratio for m in members]
        print_row(
            group, *(f"{summary(r):.1f}" for r in ratios for summary in (geometric_mean, min))
        )
    return outcomes
