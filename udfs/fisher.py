"""Fisher's one-sided exact test, accurate for totals in the billions.

Differences of log-factorials lose every digit there. So one term comes from Loader's saddle-point
form of the binomial ("Fast and Accurate Computation of Binomial Probabilities", 2000), and the
rest from the ratios of neighbouring terms.
"""

import math

from .jit import Array, helper, kernel

LOG_TWO_PI = math.log(2 * math.pi)


@kernel
def fisher(both: Array, left: Array, right: Array, totals: Array, p_values: Array) -> None:
    """P(count >= both) for sets of sizes `left` and `right` drawn at random from `totals`."""
    for row in range(len(both)):
        a, x, y, n = float(both[row]), float(left[row]), float(right[row]), float(totals[row])
        if a <= max(0.0, x + y - n):
            p_values[row] = 1.0
        elif a * n >= x * y:
            p_values[row] = _upper_tail(a, x, y, n)
        else:  # sum the side on which the terms fall, which is a tail of the mirrored table
            p_values[row] = 1.0 - _upper_tail(x - a + 1, x, n - y, n)


@helper
def _upper_tail(a: float, x: float, y: float, n: float) -> float:
    log_first = (
        _log_binomial(a, y, x, n) + _log_binomial(x - a, n - y, x, n) - _log_binomial(x, n, x, n)
    )
    term = total = 1.0
    while term > 1e-17 * total:
        term *= (x - a) * (y - a) / ((a + 1) * (n - x - y + a + 1))
        total, a = total + term, a + 1
    return min(1.0, math.exp(log_first + math.log(total)))


@helper
def _log_binomial(hits: float, trials: float, part: float, whole: float) -> float:
    """The log of the chance of `hits` in `trials`, each with the probability part / whole."""
    deviance = _deviance(hits, trials * part / whole)
    deviance += _deviance(trials - hits, trials * (whole - part) / whole)
    if hits == 0 or hits == trials:
        return -deviance
    error = _stirling_error(trials) - _stirling_error(hits) - _stirling_error(trials - hits)
    return error - deviance - (LOG_TWO_PI + math.log(hits * (trials - hits) / trials)) / 2


@helper
def _deviance(found: float, expected: float) -> float:
    if found == 0:
        return expected
    return found * math.log1p((found - expected) / expected) - (found - expected)


@helper
def _stirling_error(n: float) -> float:
    """log(n!) less Stirling's approximation of it."""
    if n < 30:
        return math.lgamma(n + 1) - (n + 0.5) * math.log(n) + n - LOG_TWO_PI / 2
    square = n * n
    return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * square)) / square) / square) / n
