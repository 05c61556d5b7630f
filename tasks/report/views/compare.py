"""Two teams, side by side."""

from itertools import zip_longest

from rams_core.methods.catalogue import COLUMNS, RANKS
from tasks.analysis.ratings.compare import Comparison
from tasks.analysis.won_lost import records
from tasks.report.views.appeal import appeal_view
from tasks.report.views.blocks import (
    Heading,
    View,
    plain_grid,
)
from tasks.report.words import cell, odds, percent

ROUTES = {
    "p_fixed_opponents": "fixed opponents",
    "p_gaussian": "Gaussian",
    "p_maximum_likelihood": "maximum likelihood",
    "p_score_blind": "score-blind",
}


def compare_view(comparison: Comparison) -> View:
    return [
        Heading(comparison.title),
        *_ratings(comparison),
        *_games(comparison),
        *appeal_view(comparison.appeal, comparison.listing.sport),
        *comparison.placings,
    ]


def _ratings(comparison: Comparison) -> View:
    teams = comparison.teams
    titles = {name: COLUMNS[name].title for name in ("point_rating", "strength")}
    titles |= {name: rank.title + " rank" * name.endswith("_rank") for name, rank in RANKS.items()}
    lines = [
        ["", *(team["team"] for team in teams)],
        records(comparison.listing.sport, teams),
        *(
            [title, *(cell(key, t[key]) for t in teams)]
            for key, title in titles.items()
            if any(team[key] is not None for team in teams)
        ),
        *(
            [f"Is the better team, by {title}", percent(chance), percent(1 - chance)]
            for key, title in ROUTES.items()
            if (chance := comparison.chances[key]) is not None
        ),
    ]
    spread, log10_odds = comparison.point_spread, comparison.log10_odds
    if teams[0]["component"] != teams[1]["component"]:
        verdict = "No chain of games links them, so there is no spread, and there are no odds."
    elif spread is None:
        verdict = "A team with no scores has no Point Rating, so there is no spread."
    else:
        lead = f"{teams[spread < 0]['team']} by {abs(spread):.1f}"
        verdict = f"RAMS point spread: {lead if round(spread, 1) else 'even'}."
    if log10_odds is not None:
        favourite, to_one = teams[log10_odds < 0]["team"], odds(abs(log10_odds))
        said = "even" if to_one == "1.0" else f"{favourite}, {to_one} to 1"
        verdict += f"\nRAMS odds of winning one game: {said}."
        if spread and spread * log10_odds < 0:
            verdict += "\nThe spread goes by scores, and the odds go by wins and losses."
    if comparison.chances["p_fixed_opponents"] is not None:
        verdict += (
            "\nThe percentages say, by Andy Dolphin's model of wins and losses, how sure it is "
            "who is better. They are not the chance to win a game."
        )
    return [plain_grid(lines, [1, 2]), verdict]


def _games(comparison: Comparison) -> View:
    names = [team["team"] for team in comparison.teams]
    sport = comparison.listing.sport
    met = [[str(game.game_date), game.result(sport)] for game in comparison.meetings]
    rows = [
        [
            "" if number else ours[0].opponent,
            *(game.result(sport) if game else "" for game in games),
        ]
        for ours, theirs in comparison.common_opponents
        for number, games in enumerate(zip_longest(ours, theirs))
    ]
    return [
        plain_grid([["Head to head", names[0]], *met], []) if met else "They have not met.",
        plain_grid([["Common opponent", *names], *rows], [])
        if rows
        else "They have no common opponent.",
    ]
