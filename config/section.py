"""What every section of the settings shares."""

from difflib import get_close_matches
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

SeasonNumber = Annotated[int, Field(ge=1, le=9999)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                (nearest,) = get_close_matches(key.lower(), cls.model_fields, n=1, cutoff=0)
                raise ValueError(f"unknown setting '{key}'. The nearest known one is '{nearest}'")
        return values

    @model_validator(mode="after")
    def _refuse_faults(self) -> Self:
        if fault := next((fault for fault, is_so in self._faults().items() if is_so), None):
            raise ValueError(fault)
        return self

    def _faults(self) -> dict[str, object]:
        """Returns what is said of each way in which keys can disagree, with whether these do."""
        return {}


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"'{name}' is not a time zone such as 'Europe/London'") from None


Zone = Annotated[str, AfterValidator(_known_zone)]
