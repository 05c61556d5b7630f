"""Which of a row's two teams was at home."""

import pandas as pd

from tasks.ingest.rows import Rows, flag

# From the first team's side.
SITES = {
    "first": ("", "h", "home", "v", "vs", "vs."),
    "second": ("@", "at", "a", "away", "road"),
    "neutral": ("n", "neutral", "neutral site"),
}
# Team 1 is taken to be the winner, not the host, when it has never lost in this many games.
WINNER_FIRST_AFTER = 6
PER_SIDE = ("team_id", "team", "division", "conference", "group_name", "score", "bonus")


def at_home_first(games: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """Returns the games with `home_` and `away_` columns in place of `first_` and `second_`, and
    with `is_neutral`."""
    first, second = games["first_score"], games["second_score"]
    if "winner_first" in rows:
        if "first_score" not in rows:  # one cell, written from either side
            games = games.assign(
                first_score=first.mask(first < second, second),
                second_score=second.mask(first < second, first),
            )
        rows.refuse(games["first_score"] < games["second_score"], "its winner has the lower score")

    site = _sites(games, rows)
    is_neutral = rows.read_optional("neutral", flag).astype(bool) | (site == "neutral")
    is_turned = site == "second"
    if "home_first" not in rows:
        # The order of a neutral game's teams must not give away who won.
        ids = games[["first_team_id", "second_team_id"]].fillna("")
        is_turned = is_turned.mask(is_neutral, ids["first_team_id"] > ids["second_team_id"])
    sides = {
        f"{side}_{what}": games[f"{order}_{what}"].mask(is_turned, games[f"{other}_{what}"])
        for side, order, other in (("home", "first", "second"), ("away", "second", "first"))
        for what in PER_SIDE
    }
    lead = games["shootout_lead"].mask(is_turned, -games["shootout_lead"])
    return games.drop(columns=games.filter(regex="^(first|second)_").columns).assign(
        **sides,
        is_neutral=is_neutral,
        shootout_winner=lead.clip(-1, 1).map({1: "home", -1: "away"}),
    )


def _sites(games: pd.DataFrame, rows: Rows) -> pd.Series:
    text = rows.read(
        "site" if "site" in rows else "venue", lambda cell: cell.casefold().replace("\u2019", "'")
    )
    site = text.map({word: site for site, words in SITES.items() for word in words}).astype(object)
    if "home_first" in rows:
        if "site" not in rows and not (site == "neutral").any():
            rows.leave_out("venue")
        # Where a visitor is at most hosts, one that is only against a team is at neither's ground.
        is_against = text.isin(["v", "vs", "vs."]) & bool(text.isin(["@", "at"]).any())
        rows.note(is_against, "Beside games with @, those with vs. are taken to be neutral")
        return site.where(site == "neutral", "first").mask(is_against, "neutral")
    site = site.mask(text == games["first_team_id"], "first")
    site = site.mask(text == games["second_team_id"], "second")

    # A venue is usually a ground's name, which may happen to be a team's too.
    known = site[text != ""].notna()
    if known.any() if "site" in rows else len(known) and known.all():
        rows.note(site.isna(), "A site that is not H, A, @, N or a team is taken to be neutral")
        site = site.fillna("neutral")
        if not (site == "neutral").any():
            # Sports-Reference's older college tables only name the stadium of a neutral game.
            is_named = rows.matches("notes", r" - .+ (?-i:[A-Z]{2})$")
            if is_named.mean() < 0.25:
                site = site.mask(is_named & (site == "first"), "neutral")
        return site

    rows.leave_out("site", "venue")
    margins = (games["first_score"] - games["second_score"]).dropna()
    never_loses = (margins > 0).sum() >= WINNER_FIRST_AFTER and not (margins < 0).any()
    has_no_host = "team_first" in rows or ("are_players" in rows and "neutral" not in rows)
    if has_no_host or "winner_first" in rows or never_loses:
        why = "No site is given" if has_no_host else "Winners stand first and no site is given"
        rows.notices.append(f"{why}, so every game is neutral.")
        return pd.Series("neutral", index=games.index)
    if "neutral" not in rows:
        rows.notices.append("Team 1 is taken to be at home. A column named site can say otherwise.")
    return site.where(site == "neutral", "first")
