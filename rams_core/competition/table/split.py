"""A league that splits into sections, whose teams then play on among themselves."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rams_core.competition.stage_rules import StageRule
from rams_core.competition.table.membership import links_of
from rams_core.competition.table.places import Places
from rams_core.competition.table.tally import Field
from rams_core.notices import Notice
from rams_core.schedule import Ints


def sections_by(before: Places, stage: StageRule) -> Ints:
    """Returns each team's section, per season, by the table `before` the split."""
    return np.searchsorted(np.cumsum([*stage.split.values()])[:-1], before.group_rank)


def after_split(field: Field, before: Places, stage: StageRule, section: Ints) -> Field:
    """Returns the field in its sections, less the points that are not carried over."""
    points = before.tally.table_points
    carried = {"all": points, "half_up": np.ceil(points / 2), "half_down": np.floor(points / 2)}
    return replace(field, section=section, not_carried=points - carried.get(stage.carry, 0))


def real_sections(games: pd.DataFrame, teams: pd.DataFrame, by_table: Ints) -> Ints:
    """Returns each team's section. Teams that the later `games` link share one, whatever the table
    says."""
    links, ids = links_of(games, teams["team_id"].tolist())
    linked = pd.Series(by_table).groupby(
        links.component[ids.get_indexer(pd.Index(teams["team_id"]))]
    )
    return np.asarray(linked.transform(lambda sections: sections.mode().min()), int)


def split_notice(stage: StageRule) -> Notice:
    kept = {"all": "", "none": " Points began again at 0."}.get(stage.carry, " Points were halved.")
    sections = ", then ".join(stage.split)
    return Notice(
        f"The table has split, and no team can leave its section: {sections}.{kept}", "split"
    )
