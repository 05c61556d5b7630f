"""What a user should know of an answer or a run."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Self, TypeVar

Words = TypeVar("Words", bound=str)


class Notice(str):
    """Words for a reader. A program goes by the `code`, and by whether time alone `may_end` it."""

    code: str
    may_end: bool

    def __new__(cls, words: str, code: str = "remark", may_end: bool = False) -> Self:
        notice = super().__new__(cls, words)
        notice.code, notice.may_end = code, may_end
        return notice


def reworded(notice: str, words: str) -> Notice:
    """Returns other words with the same code. Plain text is a remark that time does not end."""
    return Notice(words, **vars(notice)) if isinstance(notice, Notice) else Notice(words)


def all_but(notices: Iterable[str], code: str) -> list[str]:
    """Returns the notices, less any with that code."""
    return [words for words in notices if not (isinstance(words, Notice) and words.code == code)]


def that_apply(conditions: Mapping[Words, object]) -> Iterator[Words]:
    """Returns, in order, those of some messages whose conditions hold."""
    return (words for words, holds in conditions.items() if holds)


def counted(count: float, thing: str) -> str:
    """Returns the like of '1 game' or '3 games'."""
    return f"1 {thing}" if count == 1 else f"{count:,.10g} {thing}s"


def count_is(count: int, thing: str) -> str:
    """Returns the like of '1 game is' or '3 games are'."""
    return f"{counted(count, thing)} {'is' if count == 1 else 'are'}"
