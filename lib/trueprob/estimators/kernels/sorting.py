"""A sort that compiles in a tenth of the time of NumPy's."""

from typing import Any

from trueprob.estimators.kernels.jit import borrowing_part


@borrowing_part
def sort_by(keys: Any, order: Any, count: int) -> None:
    """Fill `order` with the positions of the first so many keys, from the lowest up. Ties keep their order."""
    for position in range(count):
        order[position] = position
    gap = count
    while gap > 1:  # Shell's method
        gap = (gap + 1) // 3
        for position in range(gap, count):
            moved, place = order[position], position
            while place >= gap and (keys[order[place - gap]], order[place - gap]) > (keys[moved], moved):
                order[place] = order[place - gap]
                place -= gap
            order[place] = moved
