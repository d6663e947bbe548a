"""The loops of additive attention, compiled for this processor by Numba. All arrays are float32.

Each reads a key once and keeps tanh(key + query + weight * coverage) in registers, where PyTorch would write
it out and read it back several times. A call handles one document, and does not hold the interpreter's lock.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_compiled = njit(nogil=True, fastmath={"contract", "reassoc", "nsz"}, error_model="numpy")
_ZERO, _ONE = np.float32(0), np.float32(1)

# tanh(x) is x P(x²) / Q(x²) to within 3e-7 up to here, and as near to 1 beyond. Unlike a call to the C
# library, a ratio of polynomials can be vectorised. The coefficients are a least-squares fit.
_SATURATED = np.float32(8)
_P = tuple(map(np.float32, [1.34525563e-1, 3.58133340e-3, 2.20640432e-5, 1.54903118e-8]))
_Q = tuple(map(np.float32, [4.67858849e-1, 2.62010297e-2, 3.42756926e-4, 8.62296966e-7]))


@_compiled
def tanh(x: np.float32) -> np.float32:
    x = _SATURATED if x > _SATURATED else x
    x = -_SATURATED if x < -_SATURATED else x
    square = x * x
    above = _ONE + square * (_P[0] + square * (_P[1] + square * (_P[2] + square * _P[3])))
    below = _ONE + square * (_Q[0] + square * (_Q[1] + square * (_Q[2] + square * _Q[3])))
    ratio: np.float32 = x * above / below
    return ratio


@_compiled
def step(keys: Floats, query: Floats, coverage: Floats, v: Floats, weight: Floats, shares: Floats) -> None:
    """Fill the start of `shares` with one distribution over `keys`, and add it to `coverage`.

    keys: (source, width). query, v, weight: (width,). coverage, shares: (source or more,).
    """
    length, width = keys.shape
    for place in range(length):
        key, covered, score = keys[place], coverage[place], _ZERO
        for unit in range(width):
            score += v[unit] * tanh(key[unit] + query[unit] + covered * weight[unit])
        shares[place] = score
    peak, total = shares[:length].max(), _ZERO
    for place in range(length):
        shares[place] = np.exp(shares[place] - peak)
        total += shares[place]
    for place in range(length):
        shares[place] /= total
        coverage[place] += shares[place]


@_compiled
def beside(keys: Floats, queries: Floats, coverages: Floats, v: Floats, weight: Floats, out: Floats) -> None:
    """A step for each of several outputs, which have a row each in `queries`, `coverages` and `out`."""
    for output in range(len(queries)):
        step(keys, queries[output], coverages[output], v, weight, out[output])


@_compiled
def forward(keys: Floats, queries: Floats, v: Floats, weight: Floats, out: Floats) -> None:
    """All the steps of one output, which have a row each in `queries` and `out`."""
    coverage = np.zeros(len(keys), np.float32)
    for at in range(len(queries)):
        step(keys, queries[at], coverage, v, weight, out[at])


@_compiled
def backward(
    keys: Floats,
    queries: Floats,
    v: Floats,
    weight: Floats,
    attention: Floats,
    coverages: Floats,
    wanted: Floats,
    for_keys: Floats,
    for_queries: Floats,
    for_v: Floats,
    for_weight: Floats,
) -> None:
    """Fill in the gradients of `forward`, given `wanted`, that of its result. `for_keys` starts at zero."""
    length, width = keys.shape
    later, slopes = np.zeros(length, np.float32), np.empty(width, np.float32)
    own_query, own_v, own_weight = np.zeros_like(v), np.zeros_like(v), np.zeros_like(v)
    for at in range(len(queries) - 1, -1, -1):
        query, shares, mean = queries[at], attention[at], _ZERO
        for place in range(length):
            mean += shares[place] * (wanted[at, place] + later[place])
        own_query[:] = 0
        for place in range(length):
            key, for_key, covered = keys[place], for_keys[place], coverages[at, place]
            for_score, through = shares[place] * (wanted[at, place] + later[place] - mean), _ZERO
            for unit in range(width):
                feature = tanh(key[unit] + query[unit] + covered * weight[unit])
                own_v[unit] += for_score * feature
                slopes[unit] = for_score * v[unit] * (_ONE - feature * feature)
            for unit in range(width):
                for_key[unit] += slopes[unit]
                own_query[unit] += slopes[unit]
                own_weight[unit] += covered * slopes[unit]
                through += weight[unit] * slopes[unit]
            later[place] += through
        for unit in range(width):
            for_queries[at, unit] = own_query[unit]
    for unit in range(width):
        for_v[unit], for_weight[unit] = own_v[unit], own_weight[unit]
