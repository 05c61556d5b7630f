"""What was guessed of a season's shape, and the settings that would leave nothing to guess."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomli_w

from rams_core.competition.season import SeasonState
from rams_core.competition.sides import BYE, Named, Side
from rams_core.competition.stage_rules import Match, StageRule
from rams_core.competition.table.owed import MET_TOO_OFTEN
from tasks.analysis.answers import Answer, Rows
from tasks.analysis.question import Question
from tasks.analysis.source import LeagueSource


@dataclass(frozen=True, repr=False)
class Shape(Answer):
    state: SeasonState

    @property
    def title(self) -> str:
        return f"{self.state.league}, season {self.state.season}"

    @property
    def reasons(self) -> list[str]:
        """Returns the season's guesses, and then what its table assumes of its length today."""
        return [
            *(guess.reason for guess in self.state.setup.guesses),
            *(
                notice
                for notice in self.state.owed.notices
                if notice.code in ("unknown_length", MET_TOO_OFTEN)
            ),
        ]

    @property
    def settings(self) -> str:
        """Returns the season's stages as the keys of a league in rams.toml."""
        rules, split = self.state.setup.rules, self.state.format.split
        length = {"round_robin", "regular_games", "regular_season_ends", "per"}
        rounds = () if rules.playoffs else self.state.format.rounds
        keys = {
            "table": rules.table.model_dump(include=length, exclude_none=True),
            "conferences": {name: _given(dict(own)) for name, own in rules.conferences.items()},
            "playoffs": rules.playoffs and rules.playoffs.model_dump(exclude_defaults=True),
            "stages": [*map(self._stage, filter(None, (split, *rounds)))],
        }
        return tomli_w.dumps({"leagues": {"NAME": {k: v for k, v in keys.items() if v}}})

    @property
    def rows(self) -> Rows:
        return [
            *({"kind": "guess", "text": reason} for reason in self.reasons),
            {"kind": "settings", "text": self.settings},
        ]

    def _stage(self, rule: StageRule) -> dict[str, Any]:
        """Returns a stage's keys. What all of its ties share is said once."""
        keys = rule.model_dump(exclude={"ties"}, exclude_defaults=True)
        lengths = {match.games or rule.games for match in rule.ties}
        sites = {match.neutral for match in rule.ties}
        if len(lengths) == 1 and (games := min(lengths)) > 1:
            keys |= {"legs": 2} if games == 2 else {"best_of": games}
        if len(sites) == 1 and None not in sites:
            keys["neutral"] = sites.pop()
        elif rule.neutral is None and not rule.split and self.state.setup.sites.is_neutral:
            keys["neutral"] = True
        ties = [self._tie(match, len(lengths) > 1, keys.get("neutral")) for match in rule.ties]
        return keys | ({"ties": ties} if ties else {})

    def _tie(self, match: Match, has_own_length: bool, is_neutral: bool | None) -> object:
        """Returns a tie as text, or as a table if it has more to say than text can."""
        names = self.state.names
        first, second = (_written(side, names) for side in match.sides)
        hosts = [names.get(team, team) for team in match.hosts or ()]
        keys = {
            "games": match.games if has_own_length else None,
            "neutral": None if match.neutral == is_neutral else match.neutral,
            "hosts": hosts if len(hosts) > 1 else None,
            "is_double": match.is_double or None,
        }
        if _given(keys) or not (match.number or "0").isdecimal() or " v " in first + second:
            return _given(
                {"number": match.number, "first": first, "second": second, **keys}
                | {"hosts": hosts or None}
            )
        number = f"{match.number}: " if match.number else ""
        return f"{number}{first} v {second}" + "".join(f" @ {host}" for host in hosts)


def ask_shape(source: LeagueSource, asked: Question) -> Shape:
    return Shape(source.state(asked.model_copy(update={"season": source.season_of_bracket(asked)})))


def _written(side: Side, names: Mapping[str, str]) -> str:
    return str(Named(names.get(side.name, side.name)) if isinstance(side, Named) else side or BYE)


def _given(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}
