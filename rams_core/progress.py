"""How far a season has got. `SeasonState.progress` decides it, and a run stores it."""

from datetime import timedelta
from enum import StrEnum

# Counted from the last day on which a season lists a game.
FINISHED_AFTER = timedelta(14)
ABANDONED_AFTER = timedelta(60)  # a winter break is shorter, and so is any wait for playoffs


class Progress(StrEnum):
    NOT_BEGUN = "not_begun"
    UNDER_WAY = "under_way"
    PLAYED_OUT = "played_out"  # nothing is known to be left, though more may yet be listed
    CLOSED = "closed"

    @property
    def is_over(self) -> bool:
        return self in (Progress.PLAYED_OUT, Progress.CLOSED)
