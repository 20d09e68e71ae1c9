"""Hypothesis strategies for squares and masks."""

from functools import reduce
from operator import and_

from hypothesis import strategies as st

import knightfast as kf

squares = st.integers(0, 63)
square_sets = st.frozensets(squares, max_size=4)

_bits = st.binary(min_size=8, max_size=8).map(lambda data: int.from_bytes(data, "little"))
_numbers = st.lists(_bits, min_size=1, max_size=3).map(lambda layers: reduce(and_, layers))
masks = _numbers.map(lambda number: kf.Mask(number) if number < 64 else number)
