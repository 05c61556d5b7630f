"""A checksum of each game, from which a frame's fingerprint is made."""

import numpy as np
import pandas as pd


def row_hashes(games: pd.DataFrame) -> pd.Series:
    """Returns the same number for the same game, whatever types the other rows gave its columns."""
    columns = {}
    for name, column in games.items():
        codes, values = pd.factorize(column)
        values = values.infer_objects()
        kind = {"M": "datetime64[s]", "O": "object"}.get(values.dtype.kind, "float")
        hashes = pd.util.hash_array(values.to_numpy(kind), categorize=False)
        columns[name] = np.append(hashes + 1, np.uint64(0))[codes]  # the last is for no value
    return pd.util.hash_pandas_object(pd.DataFrame(columns, games.index), index=False)
