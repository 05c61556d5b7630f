"""A draw as it was first listed, kept while its source puts teams in its places."""

import pandas as pd

from rams_core.competition.setup import Shown
from rams_core.competition.sides import Named
from rams_core.competition.stage_rules import Slot


def with_first_slots(shown: Shown, stored: Shown, games: pd.DataFrame) -> Shown:
    """Returns the games with the slots that they first had, so that an earlier day's odds do not
    know who came through."""
    first = {slot.number: slot for slot in stored.slots if slot.number}

    def as_first(slot: Slot) -> Slot:
        was = first.get(slot.number or "", slot)
        named = (key for key, side in slot if isinstance(side, Named))
        places = {key: side for key in named if not isinstance(side := getattr(was, key), Named)}
        return slot.model_copy(update=places)

    listed = {slot.number for slot in shown.slots}
    played = [
        slot
        for number, slot in first.items()
        if number not in listed and number in games["match_number"].tolist()
    ]
    slots = sorted([*played, *map(as_first, shown.slots)], key=lambda slot: str(slot.day))
    return shown.model_copy(update={"slots": tuple(slots)})
