"""A league that splits into sections, whose teams then play on among themselves."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from rams_core.competition.format import SPLIT
from rams_core.competition.stage_rules import StageRule
from rams_core.competition.table.membership import links_of
from rams_core.competition.table.owed import Owed, as_fixtures
from rams_core.competition.table.places import Places
from rams_core.competition.table.round_robin import unlisted_fixtures
from rams_core.competition.table.tally import Field
from rams_core.games import is_played_by
from rams_core.notices import Notice
from rams_core.schedule import Ints

SHARES = {"all": 1, "half_up": 0.5, "half_down": 0.5, "none": 0}


def after_split(
    field: Field, before: Places, stage: StageRule, section: Ints | None = None
) -> Field:
    """Returns the field in its sections, which by default go by the table `before`."""
    if section is None:
        section = np.searchsorted(np.cumsum([*stage.split.values()])[:-1], before.group_rank)
    if stage.carry == "all":
        return replace(field, section=section)
    points = before.tally.table_points
    carried = (np.ceil if stage.carry == "half_up" else np.floor)(points * SHARES[stage.carry])
    return replace(field, section=section, not_carried=points - carried)


def real_sections(
    games: pd.DataFrame, teams: pd.DataFrame, before: Places, stage: StageRule
) -> Ints:
    """Returns each team's section. Teams that the later `games` link share one, whatever the table
    says."""
    section = after_split(before.tally.field, before, stage).section
    assert section is not None
    links, ids = links_of(games, teams["team_id"].tolist())
    linked = pd.Series(section[0]).groupby(
        links.component[ids.get_indexer(pd.Index(teams["team_id"]))]
    )
    return np.asarray(linked.transform(lambda sections: sections.mode().min()), int)


def with_later_games(
    first: Owed, games: pd.DataFrame, made: pd.DataFrame, day: date | None
) -> Owed:
    """Returns what is owed once the sections are known. `made` are their unlisted games."""
    is_played = is_played_by(games, day)
    fixtures = pd.concat([as_fixtures(games[~is_played]), made], ignore_index=True)
    fixtures = fixtures.sort_values("game_date", kind="stable", ignore_index=True)
    return replace(first, results=pd.concat([first.results, games[is_played]]), fixtures=fixtures)


def section_fixtures(
    listed: pd.DataFrame,
    teams: pd.DataFrame,
    keys: list[Ints],
    stage: StageRule,
    like: pd.DataFrame,
) -> pd.DataFrame:
    """Returns the games that `listed` lacks among teams of equal `keys`, after those of `like`."""
    by_keys = teams["team_id"].groupby([*keys, teams["is_listed"]])
    tables = [ids.tolist() for (*_, is_listed), ids in by_keys if is_listed]
    last = like["game_date"].max()
    day = None if pd.isna(last) else last.date()
    return unlisted_fixtures(listed, teams, tables, stage.round_robin, day, like).assign(
        stage=SPLIT
    )


def split_notice(stage: StageRule) -> Notice:
    kept = {"all": "", "none": " Points began again at 0."}.get(stage.carry, " Points were halved.")
    sections = ", then ".join(stage.split)
    return Notice(
        f"The table has split, and no team can leave its section: {sections}.{kept}", "split"
    )
