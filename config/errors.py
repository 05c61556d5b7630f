"""The failures that a user can put right, and their wording."""

from collections.abc import Mapping, Sequence

from config.addresses import shown


class RamsError(Exception):
    """Its message names the cause and the remedy, and is shown without a traceback."""


class UnsoundError(RamsError):
    """A file was published with made-up scores."""


class LeaguesError(RamsError):
    """Some leagues' part of a job failed, and the other leagues' was done."""

    def __init__(self, what: str, causes: Mapping[str, Exception]) -> None:
        self.faults = {league: f"{what}. {describe(cause)}" for league, cause in causes.items()}
        super().__init__("\n".join(f"{league}: {fault}" for league, fault in self.faults.items()))
        self.__cause__ = next(iter(causes.values()))


def describe(error: BaseException) -> str:
    """One message for any failure, foreseen or not."""
    # rams_core knows nothing of this package, so its own such error is known by name.
    if isinstance(error, RamsError) or "GamesError" in [
        kind.__name__ for kind in type(error).mro()
    ]:
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {shown(error.filename)}' if error.filename else ''}."
    return f"{type(error).__name__}: {error} (--debug shows where)"


def in_runs(numbers: Sequence[int]) -> str:
    """Sorted numbers in words, with runs shortened: '1999 to 2004, 2010'."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(
        str(start) if start == end else f"{start} to {end}"
        for start, end in zip(starts, ends, strict=True)
    )
