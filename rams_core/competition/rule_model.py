"""What every part of the rules shares."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rams_core.notices import that_apply

Count = Annotated[int, Field(ge=1, le=4096)]


class RuleModel(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict) and (unknown := sorted(values.keys() - cls.model_fields)):
            valid = ", ".join(cls.model_fields)
            raise ValueError(f"'{unknown[0]}' is not a rule. Choose from {valid}")
        return values

    def _unless(self, faults: Mapping[str, object]) -> Self:
        """Returns the section, or refuses it with the first message whose condition holds."""
        if words := next(that_apply(faults), None):
            raise ValueError(words)
        return self


class Zones(RuleModel):
    top: dict[str, Count] = {}
    bottom: dict[str, Count] = {}

    def spans(self, size: int) -> dict[tuple[str, bool], range]:
        """Returns each zone's places in a table, by its name and whether it is at the bottom.

        They are in order from the top, and a place that both ends would have is the top's.
        """
        spans, above, below = {}, 0, size - sum(self.bottom.values())
        for name, count in self.top.items():
            spans[name, False] = range(above + 1, above + count + 1)
            above += count
        for name, count in reversed(self.bottom.items()):
            spans[name, True] = range(max(above, below) + 1, below + count + 1)
            below += count
        return spans


def require_odd(games: int) -> int:
    if games % 2 == 0:
        raise ValueError("a series has an odd number of games. For home and away, set legs = 2")
    return games
