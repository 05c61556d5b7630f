"""The table in docs/forecasts.md: python -m benchmarks.forecasts"""

import numpy as np
import pandas as pd

from benchmarks.forecast_data import study
from rams_core import forecast
from rams_core.forecasts import rivals, scoring
from rams_core.forecasts.league import is_within
from tests import real_data
from tests.real_data import DATA

COLUMNS = ["expected_margin", "p_home_win", "p_tie"]


def report(
    title: str, measure: str, games: pd.DataFrame, name: str, first: int, **others: pd.DataFrame
) -> None:
    sport, division = study(name)[1:3]
    ours = forecast(games, sport=sport, constants=name).past
    ordered = games.loc[ours.index]
    made = {"ours": ours[COLUMNS], "plain Elo": scoring.with_ties(rivals.elo(ordered), ordered)}
    made["ours, no sport named"] = forecast(games).past[COLUMNS]
    made |= {key.replace("_", " "): frame.reindex(columns=COLUMNS) for key, frame in others.items()}
    scored = games[(games["season"] >= first) & is_within(games, division)]
    card = scoring.scorecard(made, (scored["home_score"] - scored["away_score"]).astype(float))
    shown = [
        "method",
        "games",
        measure,
        f"{measure}_behind",
        f"{measure}_behind_se",
        "calibration_slope",
    ]
    print(f"\n{title}\n{card[shown].round(4).to_string(index=False)}", flush=True)


def market(games: pd.DataFrame, paths: list[str]) -> pd.DataFrame:
    lines = pd.concat(real_data.any_file(path).lines for path in paths).set_index("game_id")
    return (
        games[["game_id"]]
        .join(lines.drop(columns="game_date"), on="game_id")
        .iloc[:, 1:]
        .set_axis(COLUMNS, axis=1)
    )


def college_rivals(games: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The spreads, and the files' pregame Elo as points, by a regression on 2004 to 2014."""
    files = pd.concat(
        pd.read_csv(path, dtype={"game_id": str}) for path in DATA.glob("cfbfastr/*.csv")
    )
    spreads = pd.read_csv(DATA.parent / "reference/cfb_spreads.csv", dtype={"game_id": str})
    elo = files.set_index("game_id").eval("home_pregame_elo - away_pregame_elo")
    x = pd.DataFrame({"elo": games["game_id"].map(elo), "home": ~games["is_neutral"]}).astype(float)
    is_fitted = games["season"].between(2004, 2014) & is_within(games, "fbs") & x["elo"].notna()
    margin = (games["home_score"] - games["away_score"]).astype(float)
    line = np.linalg.lstsq(x[is_fitted], margin[is_fitted])[0]
    spread = games["game_id"].map(spreads.set_index("game_id")["home_spread"])
    return {
        "published_Elo": (x @ line).to_frame("expected_margin"),
        "market": spread.to_frame("expected_margin"),
    }


if __name__ == "__main__":
    nfl, cfb, epl, mls, mbb = (study(name) for name in ("nfl", "cfb", "epl", "mls", "mbb"))
    # Labels are the file's line numbers. At a neutral site, our first team need not be its team 1.
    file = pd.read_csv(DATA / "fivethirtyeight/nfl_games.csv").rename(lambda row: row + 2)
    published = file["elo_prob1"].where(
        file["team1"] == nfl.games["home_team"], 1 - file["elo_prob1"]
    )
    elo = published.to_frame("p_home_win").assign(p_tie=0.0)
    report("NFL 2002-2020", "log_loss", nfl.games, "nfl", nfl.scored_from, published_Elo=elo)
    games = real_data.nfl()
    report(
        "NFL 2010-2025",
        "log_loss",
        games,
        "nfl",
        2010,
        market=market(games, ["nflverse/2026-02-08/games.csv"]),
    )
    report(
        "FBS v FBS 2015-2021",
        "margin_error",
        cfb.games,
        "cfb",
        cfb.scored_from,
        **college_rivals(cfb.games),
    )
    files = [f"football-data/{year}{year + 1}/E0.csv" for year in range(12, 25)]
    report(
        "Premier League 2012-13 to 2024-25",
        "ranked_probability_score",
        epl.games,
        "epl",
        epl.scored_from,
        market=market(epl.games, files),
    )
    report(
        "Men's college basketball 2016-17 and 2017-18",
        "log_loss",
        mbb.games,
        "mbb",
        mbb.scored_from,
    )
    lines = market(mls.games, ["football-data/new/USA.csv"])
    report(
        "MLS 2020-2026", "ranked_probability_score", mls.games, "mls", mls.scored_from, market=lines
    )
