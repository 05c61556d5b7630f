"""What every answer can do, whoever asked: a command, the site or Python."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from rams_core.methods.catalogue import COLUMNS
from rams_core.notices import Notice
from warehouse.queries import whole_scores

if TYPE_CHECKING:
    import pandas as pd

ALWAYS_REAL = ("probability_change", "projected_points", "remaining_schedule", "p_if_tie")
MOST_PRINTED = 32
USUAL_TOP = 25
SHOWN_DAYS = 7  # of coming games, from the first
Rows = Sequence[Mapping[str, Any]]


class Answer:
    if TYPE_CHECKING:  # each answer has these two, as fields or as properties

        @property
        def title(self) -> str: ...

        @property
        def rows(self) -> Rows:
            """Returns the rows that the answer's command prints in CSV and JSON."""

    @property
    def printed(self) -> Sequence[str]:
        """Returns the columns that matter most, if there are too many to print."""
        return ()

    def frame(self) -> pd.DataFrame:
        return as_frame(self.rows)

    def __repr__(self) -> str:
        return f"{self.title}\n{self._printed_frame().to_string(max_rows=MOST_PRINTED)}"

    def _repr_html_(self) -> str:
        # The class keeps a notebook from setting text between dollar signs as mathematics.
        title = "<br>".join(map(escape, self.title.splitlines()))
        table = self._printed_frame().to_html(max_rows=MOST_PRINTED, index=False, na_rep="")
        return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{title}</b></p>{table}</div>'

    def _printed_frame(self) -> pd.DataFrame:
        frame = self.frame()
        return frame.filter(list(self.printed or frame))


def framed(answer: Answer) -> pd.DataFrame:
    """Returns an answer's rows. A frame has no place for an answer's notices, so they are
    logged."""
    for notice in getattr(answer, "notices", ()):
        logging.getLogger("rams").warning("%s", notice)
    return answer.frame()


def as_frame(rows: Rows) -> pd.DataFrame:
    """Returns the rows as a frame, with the types that a query's frame has."""
    import pandas as pd

    frame = pd.DataFrame(list(rows), dtype=object)
    for name in frame:
        kind = pd.api.types.infer_dtype(frame[name].dropna())
        is_a_place = str(name).endswith(("_rank", "_rank_change", "seed", "seed_change"))
        if kind == "integer" or (is_a_place and name != "mean_rank"):
            frame[name] = frame[name].astype("Int64")
        elif kind == "date" or str(name).endswith("as_of"):
            frame[name] = frame[name].astype("datetime64[us]")
        elif (
            kind in ("floating", "mixed-integer-float")
            or name in ALWAYS_REAL
            or (name in COLUMNS and COLUMNS[str(name)].kind != "flag")
        ):
            frame[name] = frame[name].astype(float)
    return frame.infer_objects()


def as_rows(frame: pd.DataFrame) -> list[Any]:
    """Returns a frame's rows as the warehouse's queries give theirs."""
    import numpy as np

    def values(column: pd.Series) -> list[Any]:
        if isinstance(column.dtype, np.dtypes.DateTime64DType):
            column = column.dt.date
        cells: list[Any] = np.where(column.isna(), np.array(None), column.astype(object)).tolist()
        if column.dtype != object:
            return cells
        return [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]

    names, columns = list(frame), [values(column) for _, column in frame.items()]
    return whole_scores([dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)])


def supposing_words(understood: Sequence[str]) -> Notice:
    return Notice(f"What if: {'; '.join(understood)}. Nothing is stored.", "what_if")
