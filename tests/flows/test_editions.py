"""A publisher's week, and what a historian asks of the weeks and seasons."""

import io
import json
from collections import Counter
from itertools import groupby
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import spearmanr

from rams_core import simulate_league
from rams_ratings import Archive, RamsError

pytestmark = pytest.mark.steps("load", "rate", "tables")

WEEKS = simulate_league(teams=16, seasons=3, weeks=5, seed=3).games
# Each week has two game days.
GAMES = WEEKS.assign(date=WEEKS["date"] + pd.to_timedelta(WEEKS.index % 2, "D"))
TEAM = GAMES["home_team"].iloc[0]


@pytest.fixture
def weekly(stored):
    stored(GAMES, "backfill", "county", "--weekly")
    return Archive()


def leaders_week_by_week(rams, league, rank="rams_rank"):
    """The plain count: each edition's teams at number 1, in order."""
    return rams.sql(
        f"""SELECT e.season, e.as_of, list(team_id)
        FROM editions AS e JOIN rankings USING (snapshot_id)
        WHERE e.league = '{league}' AND {rank} = 1 AND (is_provisional OR component = 1)
        GROUP BY ALL ORDER BY ALL"""
    )


def assert_reigns_are_the_plain_count(rams, league, rank="rams_rank"):
    runs = Counter()
    for season, weeks in groupby(leaders_week_by_week(rams, league, rank), lambda row: row[0]):
        weeks = list(weeks)
        for team in {team for _, _, teams in weeks for team in teams}:
            for is_first, run in groupby(weeks, lambda row, team=team: team in row[2]):
                days = [day for _, day, _ in run]
                runs[season, team, days[0], days[-1], len(days)] += is_first
    query = "SELECT season, team_id, first_date, last_date, weeks FROM reigns"
    assert len(+runs) > 3
    assert Counter(rams.sql(f"{query} WHERE league = '{league}'")) == +runs


def test_a_weekly_backfill_stores_each_weeks_last_day_and_no_other(rams, weekly):
    ends = GAMES.groupby(["season", "week"])["date"].max().dt.strftime("%F")
    assert rams.sql("SELECT as_of FROM snapshots ORDER BY ALL") == [(day,) for day in ends]
    assert rams.sql("SELECT season, week, as_of FROM editions ORDER BY ALL") == [
        (*key, day) for key, day in ends.items()
    ]
    rams("run")
    assert rams.sql("SELECT count(*) FROM snapshots") == [(15,)]


def test_a_season_that_was_rated_only_at_its_end_has_no_weeks(rams, stored):
    stored(GAMES)
    for view in ("editions", "reigns"):
        assert rams.sql(f"SELECT DISTINCT season FROM {view}") == [(2025,)]


def test_reigns_follow_a_correction_and_the_leagues_own_ranking(rams, weekly, county):
    before = rams.sql("FROM reigns")
    (leader,) = rams.sql("SELECT team FROM reigns WHERE season = 2024 ORDER BY last_date")[-1]
    is_its = (GAMES["season"] == 2024) & (GAMES["home_team"] == leader)
    county(GAMES.assign(away_score=GAMES["away_score"].mask(is_its, GAMES["home_score"] + 30)))
    rams("run")
    assert rams.sql("FROM reigns") != before
    assert_reigns_are_the_plain_count(rams, "county")

    settings = Path("rams.toml").read_text()
    Path("rams.toml").write_text(settings.replace("sport =", 'ranking = "defence_rank"\nsport ='))
    rams("run")
    assert_reigns_are_the_plain_count(rams, "county", "defence_rank")


def test_reigns_of_real_seasons_with_a_correction(rams, shared):
    games = pd.read_csv(shared / "data/nflverse/2026-02-08/games.csv")
    games = games[games["season"].isin([2006, 2007])]
    rams.configure('[leagues.nfl]\nurl = "games.csv"')
    games.to_csv("games.csv", index=False)
    rams("backfill", "nfl", "--weekly")
    games.loc[games["game_id"] == "2007_09_NE_IND", "home_score"] = 27
    games.to_csv("games.csv", index=False)
    rams("run")
    assert rams.sql("SELECT max(version) FROM snapshots") == [(2,)]
    assert_reigns_are_the_plain_count(rams, "nfl")
    assert rams.sql("SELECT champion_team_id FROM season_summaries ORDER BY season") == [
        ("IND",),
        ("NYG",),
    ]


def test_summaries_and_conferences_agree_with_the_last_ranking(rams, weekly):
    last = weekly.ranking("county", season=2024)
    summary = weekly.view("season_summaries", season=2024).iloc[0]
    assert summary[["teams", "games", "first_team_id"]].tolist() == [16, 40, last["team_id"][0]]
    conferences = weekly.view("conference_seasons", season=2024).sort_values("conference_rank")
    means = last.groupby("conference")["point_rating"].mean().sort_values(ascending=False)
    assert conferences["conference"].tolist() == means.index.tolist()
    assert conferences["mean_point_rating"].tolist() == pytest.approx(means.tolist())


def test_a_weeks_edition_is_the_same_from_the_file_the_archive_and_the_export(rams, weekly):
    GAMES.to_csv("games.csv", index=False)
    which = "--season", 2024, "--week", 4
    rated = rams.json("rate", "games.csv", "--sport", "football", *which)
    shown, short = rams.json("show", "county", *which), rams.json("export", "county", *which)
    for rows in (rated, short):
        assert [row["team"] for row in rows] == [row["team"] for row in shown]
        assert [row["point_rating"] for row in rows] == [row["point_rating"] for row in shown]
    assert [row["move"] for row in short] == [row["rams_rank_change"] for row in shown]
    assert len(short[0]) < 20
    assert "no week 9, only 1 to 5" in rams.error("rate", "games.csv", "--week", 9)

    rams("export", "county", *which, "--out", "week.xlsx")
    assert pd.read_excel("week.xlsx")["team"].tolist() == [row["team"] for row in shown]


def test_the_site_has_the_short_file_the_comparison_and_the_charts(rams, weekly):
    rams("report", "--out", "site")
    assert json.loads(Path("site/county/latest.json").read_text()) == rams.json("export", "county")
    assert json.loads(Path("site/county/2025/compare.json").read_text()) == rams.json(
        "compare", "county"
    )
    history = Path("site/county/history.html").read_text()
    for kind in ("leaders", "conferences", "correlation_factor"):
        assert weekly.plot("county", kind=kind).html.partition("</style>")[2][:-7] in history


@pytest.mark.parametrize("line", ["{at:4}, {name}", "{name}"])
def test_an_export_takes_the_names_of_a_list(rams, weekly, line):
    ours = [row["team"] for row in rams.json("export", "county")]
    theirs = [name.replace(" ", "_") for name in ours[1:]]
    lines = [line.format(at=at, name=name) for at, name in enumerate(sorted([*theirs, "Zed"]), 1)]
    Path("theirs.txt").write_text("\n".join(lines))
    printed = rams("export", "county", "--names", "theirs.txt")
    assert pd.read_csv(io.StringIO(printed.out))["team"].tolist() == [ours[0], *theirs]
    assert f"has no name for {ours[0]}" in printed.err
    assert "names Zed, which is no rated team" in printed.err


def test_rankings_side_by_side(rams, weekly):
    ours = weekly.ranking("county").set_index("team")["rams_rank"]
    poll = ours.index[[2, 0, 1, 9, 3]]
    Path("coaches.csv").write_text("\n".join(["Team", *poll]))
    answer = weekly.compare("county", poll="coaches.csv")
    rows = answer.frame().set_index("team")
    assert rows["mean_rank"][poll].tolist() == [2, 1.5, 2.5, 7, 4.5]
    assert rows["mean_rank"][ours.index[[4, 12]]].tolist() == [5.5, 13]
    assert answer.correlations["rams_rank"]["coaches_poll_rank"] == pytest.approx(
        spearmanr(ours[poll].astype(int), range(5)).statistic
    )
    assert answer.disagreements[0]["team"] == poll[3]
    assert "How far they agree" in rams("compare", "county", "--poll", "coaches.csv").out
    assert "Name two teams" in rams.error("compare", "county", TEAM)

    stored = weekly.sql("FROM snapshots ORDER BY as_of").iloc[-1]
    assert weekly.compare("county", by=["rams_rank", "strength"]).backwards_shares == {
        "rams_rank": stored["rams_backwards_share"],
        "strength_rank": stored["strength_backwards_share"],
    }


def test_a_leagues_polls_are_stored_and_follow_their_file(rams, weekly):
    first, second = sorted({*GAMES["home_team"]})[:2]
    settings = Path("rams.toml").read_text()
    Path("rams.toml").write_text(settings.replace("sport =", 'polls.ap = "ap.csv"\nsport ='))
    for order in ([first, second, "Zed"], [second, first, "Zed"]):
        pd.DataFrame({"Date": "2025-09-21", "Team": order}).to_csv("ap.csv", index=False)
        assert "names Zed" in rams("run").err
        assert rams.sql("SELECT season, poll, as_of, team_id, rank FROM polls ORDER BY rank") == [
            (2025, "ap", "2025-09-21", team.lower(), rank) for rank, team in enumerate(order[:2], 1)
        ]
    assert "ap_poll_rank" in weekly.compare("county").frame()
    assert "ap_poll_rank" not in weekly.compare("county", week=1).frame()


def test_history_by_another_rating(rams, weekly):
    rows = weekly.history("county", by="point_rating", top=48)
    ratings = rows.groupby("season")["point_rating"]
    scores = (rows["point_rating"] - ratings.transform("mean")) / ratings.transform("std", ddof=0)
    assert rows["dominance"].tolist() == pytest.approx(sorted(scores, reverse=True))
    assert rows["rank"].tolist() == ratings.rank(ascending=False).tolist()
    for by in ("standard_rank", "krach", "winning_propensity", "blind_seed", "wins"):
        assert "Dominance is" in rams("history", "county", "--by", by).out


def test_a_poll_with_no_date_is_of_the_newest_season_alone(rams, county):
    Path("poll.txt").write_text(f"1. {TEAM}\n")
    settings = Path("rams.toml").read_text()
    Path("rams.toml").write_text(settings.replace("sport =", 'polls.fans = "poll.txt"\nsport ='))
    county(GAMES)
    rams("run")
    assert rams.sql("SELECT season, poll FROM polls") == [(2025, "fans")]
    assert "fans_poll_rank" in rams.json("compare", "county")[0]
    assert "fans_poll_rank" not in rams.json("compare", "county", "--season", 2024)[0]


def test_charts_leave_out_a_season_that_is_being_played(stored):
    today = pd.Timestamp.today().normalize()
    is_to_come = (GAMES["season"] == 2025) & (GAMES["week"] > 3)
    games = GAMES.assign(date=GAMES["date"] + (today - GAMES["date"][~is_to_come].max()))
    games["season"] += today.year - 2025
    scores = games[["home_score", "away_score"]].astype("Int64").mask(is_to_come)
    stored(games.assign(**scores))
    for kind in ("leaders", "conferences", "correlation_factor"):
        chart = Archive().plot("county", kind=kind).html
        assert f">{today.year - 1}<" in chart and f">{today.year}<" not in chart


def test_former_names_keep_a_team_together(rams, county):
    Path("names.csv").write_text(f"Current;Former;Until\n{TEAM};Old Mill;2024\n")
    settings = Path("rams.toml").read_text()
    Path("rams.toml").write_text(settings.replace("sport =", 'former_names = "names.csv"\nsport ='))
    is_first = GAMES["season"] == 2023
    county(pd.concat([GAMES[is_first].replace(TEAM, "Old Mill"), GAMES[~is_first]]))
    rams("run")
    for name in ("Old Mill", TEAM):
        seasons = [(row["team_id"], row["team"]) for row in rams.json("history", "county", name)]
        assert seasons == [(TEAM.lower(), one) for one in ("Old Mill", "Old Mill", TEAM)]

    Path("names.csv").write_text(f"current,former,end_date\n{TEAM},Old Mill,soon\n")
    assert "names.csv: line 2" in rams.error("run")


def test_the_internationals_have_the_names_of_their_time(rams, shared):
    options = "--season", 1983, "--window-days", 365
    teams = rams.json("rate", shared / "data/internationals/results.csv", *options)
    assert {row["team_id"]: row["team"] for row in teams}["russia"] == "Soviet Union"


def test_a_notebook_shows_answers_and_charts_with_names_as_text(rams, county):
    county(GAMES.replace(TEAM, "<b>Elm</b>"))
    rams("run")
    archive = Archive()
    for shown in (archive.listing("county"), archive.plot("county", "<b>Elm</b>")):
        assert "&lt;b&gt;Elm" in shown._repr_html_()
        assert "<b>Elm" not in shown._repr_html_()
    assert archive.listing("county")._repr_html_().count("<tr") == 17
    with pytest.raises(RamsError, match="leaders, conferences"):
        archive.plot("county", kind="pie")
