"""The plain table: a league's own results, one game to a row."""

import logging
import re
from collections import Counter

import pandas as pd

from config.models import League
from tasks.feeds.dates import moment_reader, seasons_of, week_number
from tasks.feeds.rows import Rows, flag, label, lower_label, name, score, small_number

log = logging.getLogger("rams")

IS_PUBLIC = False
REQUIRED = ("date", "home_team", "away_team", "home_score", "away_score")
OPTIONAL = (
    "neutral",
    "season",
    "game_id",
    "week",
    "postseason",
    "home_division",
    "home_conference",
    "away_division",
    "away_conference",
)


def parse(rows: Rows, league: League, season: int | None) -> pd.DataFrame:
    read_moment = moment_reader(rows.read("date", str).unique(), league.date_order, league.timezone)
    moments = rows.read("date", read_moment)
    games = pd.DataFrame(
        {
            "moment": moments,
            "game_date": rows.read("date", lambda text: read_moment(text).date()),
            "game_id": rows.read("game_id", label),
            "is_neutral": rows.read("neutral", flag),
            "is_postseason": rows.read("postseason", flag),
        }
    )
    for side in ("home", "away"):
        games[f"{side}_team_id"] = rows.read(f"{side}_team", _team_id)
        games[f"{side}_team"] = rows.read(f"{side}_team", name)
        games[f"{side}_division"] = rows.read(f"{side}_division", lower_label)
        games[f"{side}_conference"] = rows.read(f"{side}_conference", label)
        games[f"{side}_score"] = rows.read(f"{side}_score", score)
    if "season" in rows:
        games["season"] = rows.read("season", _season)
    if "week" in rows:
        games["week"] = rows.read("week", small_number)
    if rows.problem.notna().any():
        return games  # the file is refused, and the rest needs every value

    if "season" not in rows:
        days = games["game_date"]
        games["season"] = season or days.map(seasons_of(set(days), league.season_start))
    if "week" not in rows:
        games["week"] = _weeks(games)
    games = _one_spelling(_drop_repeats(games))
    return games.assign(game_id=_game_ids(games))


def _team_id(text: str) -> str:
    """Names that differ only in letter case, spacing or the style of apostrophe are one team."""
    return name(text).casefold().replace("\u2019", "'")


def _season(text: str) -> int:
    """2024, or 2024-25 and the like for one that crosses New Year."""
    return small_number(re.sub(r"(?<=^\d{4}) ?[-/\u2013] ?\d{2,4}$", "", text))


def _weeks(games: pd.DataFrame) -> pd.Series:
    """Count from each season's first result, so that moving a fixture renumbers nothing."""
    week = games["game_date"].map(week_number)
    season = games["season"]
    first = week.where(games["home_score"].notna()).groupby(season).transform("min")
    return (week - first.fillna(week.groupby(season).transform("min")) + 1).clip(lower=1)


def _drop_repeats(games: pd.DataFrame) -> pd.DataFrame:
    same = [
        "season",
        "moment",
        "game_id",
        "home_team_id",
        "away_team_id",
        "home_score",
        "away_score",
    ]
    # Two fixtures with no scores yet may be a doubleheader.
    is_repeat = games.duplicated(same) & games["home_score"].notna()
    if is_repeat.any():
        lines = ", ".join(map(str, games.index[is_repeat][:10]))
        log.warning(
            "Rows that repeat an earlier row's date, teams and score count once: line %s%s. "
            "To count such games twice, give them different times or game_ids.",
            lines,
            " and more" if is_repeat.sum() > 10 else "",
        )
    return games[~is_repeat]


def _one_spelling(games: pd.DataFrame) -> pd.DataFrame:
    """Give each team, in each season, its commonest spelling."""
    keys = {
        side: list(zip(games["season"], games[f"{side}_team_id"], strict=True))
        for side in ("home", "away")
    }
    counts = Counter(zip(keys["home"], games["home_team"], strict=True))
    counts.update(zip(keys["away"], games["away_team"], strict=True))

    def merit(entry: tuple[tuple[int, str], str]) -> tuple[int, bool, str]:
        text = entry[1]
        return counts[entry], text not in (text.lower(), text.upper()), text

    best = dict(sorted(counts, key=merit))
    return games.assign(**{f"{side}_team": [best[key] for key in keys[side]] for side in keys})


def _game_ids(games: pd.DataFrame) -> pd.Series:
    """The file's id, or one made of the date and teams, which no other row's place can change."""
    order = games.sort_values(["moment", "home_score", "away_score"])
    made = order["game_date"].map(str) + " " + order["home_team_id"] + " v " + order["away_team_id"]
    nth = made.groupby(made).cumcount() + 1
    made = made.where(nth == 1, made + " #" + nth.astype(str))
    return games["game_id"].where(games["game_id"].notna(), made)
