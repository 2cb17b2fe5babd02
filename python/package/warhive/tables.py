"""Units and events as structured arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_table(columns: Mapping[str, Any]) -> NDArray[np.void]:
    arrays = {
        name: np.array(column[0], dtype=str)[column[1]] if isinstance(column, tuple) else column
        for name, column in columns.items()
    }
    rows = len(next(iter(arrays.values())))
    table = np.empty(rows, dtype=[(name, array.dtype) for name, array in arrays.items()])
    for name, array in arrays.items():
        table[name] = array
    return table
