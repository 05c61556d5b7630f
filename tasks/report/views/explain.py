"""Why one team is rated as it is."""

from rams_core.methods.catalogue import RANKS
from tasks.analysis.ratings.explain import Explanation
from tasks.report.views.appeal import appeal_view
from tasks.report.views.blocks import Grid, Heading, View, plain_grid
from tasks.report.words import cell, quadrant_records, rounded
from warehouse.queries import Row

NOTABLE_GAMES = 3


def explain_view(explanation: Explanation) -> View:
    return [
        Heading(explanation.title),
        _rating(explanation) if explanation.listing.ordering.rank == "rams_rank" else "",
        _notable(explanation),
        _case(explanation.team) if explanation.team.get("wins_above_bubble") is not None else "",
        *_games(explanation),
        *appeal_view(explanation.appeal, explanation.listing.sport),
        *explanation.placings,
    ]


def _rating(explanation: Explanation) -> str:
    if margins := [game.margin for game, _ in explanation.games if game.margin is not None]:
        # Rounded so that the printed figures add up too.
        margin, rating = (
            round(sum(margins) / len(margins), 2),
            round(explanation.team["point_rating"], 2),
        )
        return (
            f"  Average margin                   {margin:+z8.2f}\n"
            f"+ Opponents' average Point Rating  {rating - margin:+z8.2f}\n"
            f"= Point Rating                     {rating:+z8.2f}"
        )
    return "It has only forfeits, and so no Point Rating."


def _notable(explanation: Explanation) -> str:
    lines = []
    weakest_first = sorted(explanation.games, key=lambda pair: pair[1].opponent_point_rating or 0)
    for title, outcome, way in (("Best wins", "W", -1), ("Worst losses", "L", 1)):
        if games := [game for game, _ in weakest_first[::way] if game.outcome == outcome]:
            notable = (f"{game.opponent} {game.score}" for game in games[:NOTABLE_GAMES])
            lines.append(f"{title}: {'; '.join(notable)}")
    return "\n".join(lines)


def _case(team: Row) -> Grid:
    likely = f" ({team['rank_low']} to {team['rank_high']})" if team["rank_low"] else ""
    lines = [
        ["Its case", "Value", "Rank"],
        *(
            [RANKS[f"{key}_rank"].title, cell(key, team[key]), rounded(team[f"{key}_rank"], "")]
            for key in ("strength_of_record", "wins_above_bubble")
        ),
        [
            "Strength",
            cell("strength", team["strength"]),
            rounded(team["strength_rank"], "") + likely,
        ],
        *([f"Quadrant {n}", record, ""] for n, record in enumerate(quadrant_records(team), 1)),
    ]
    return plain_grid(lines, [1, 2])


def _games(explanation: Explanation) -> View:
    teams = {team["team_id"]: team for team in explanation.ranking.teams}
    rank = explanation.listing.ordering.rank
    rating = next(name for name in explanation.listing.ordering.ratings if name not in RANKS)
    games = [
        [
            *(f"{game.game_date:%b %d}", game.opponent, game.result(explanation.listing.sport)),
            *(cell(column, teams[game.opponent_id][column]) for column in (rank, rating)),
            cell("median_likelihood", worth.median_likelihood_worth),
        ]
        for game, worth in explanation.games
    ]
    near = [
        [
            name,
            cell(rank, teams[team_id][rank]),
            *(rounded(chance, "percent") for chance in chances),
        ]
        for team_id, name, _, *chances in explanation.neighbours
    ]
    median = cell("median_likelihood", explanation.team["median_likelihood"])
    whose = f"its win-loss rating of {median}" if median else "its win-loss rating, by Andy Dolphin"
    is_weighed = any(worth.median_likelihood_worth is not None for _, worth in explanation.games)
    return [
        plain_grid([["Date", "Opponent", "Result", "Rank", "Rating", "Worth"], *games], [3, 4, 5]),
        f"Worth: what each result adds to {whose}." if is_weighed else "",
        plain_grid(
            [["Chance of being better than", "Rank", "By wins", "Score-blind"], *near], [1, 2, 3]
        ),
    ]
