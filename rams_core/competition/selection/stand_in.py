"""Ranks for simulated seasons, where the rules read a ranking that is too slow to fit to each."""

import numpy as np

from rams_core.competition.selection.resumes import Resumes
from rams_core.schedule import Bools, Floats

BY_SCORES = ("strength_rank", "predictive_rank", "offence_rank", "defence_rank")
BY_RECORDS = ("colley_rank", "rpi_rank")
USUAL_BUBBLE_SHARE = 0.12  # of the teams, who are above the one that wins are counted against


def stand_in(rank: str, resumes: Resumes) -> Floats:
    """Returns the quick rating that is most like a ranking, per season and team."""
    if rank == "wins_above_bubble_rank":
        return resumes.wins_above(
            1 + int(USUAL_BUBBLE_SHARE * resumes.schedule.field.is_listed.sum())
        )
    if rank in BY_SCORES:
        return resumes.strength
    return resumes.colley if rank in BY_RECORDS else resumes.win_loss


def reordered_by_rank(merit: Floats, rank: Floats, is_listed: Bools) -> Floats:
    """Returns the listed teams' merits, handed out again by `rank`. Those with none come last."""
    teams, reordered = np.flatnonzero(is_listed), merit.astype(float)
    in_order = teams[np.lexsort((-merit[teams], np.nan_to_num(rank[teams], nan=np.inf)))]
    # Equal merits would let a lot undo the order.
    reordered[in_order] = np.sort(reordered[teams])[::-1] - 1e-7 * np.arange(len(teams))
    return reordered


def still_unseen(unseen: Floats, today: Resumes, final: Resumes) -> Floats:
    """Returns what is left, at a season's end, of what today's real order sees and a quick one
    does not. It fades as games are played."""
    return np.asarray(today.schedule.played / np.maximum(final.schedule.played, 1) * unseen)


def ranks_stand_in(today: Resumes, final: Resumes) -> dict[str, Floats]:
    """Returns each season's ranks: its stand-in, plus what only the real ranking sees today."""
    field, ranks = today.schedule.field, {}
    for name, rank in field.ranks.items():
        now = stand_in(name, today)[0]
        unseen = reordered_by_rank(now, rank, field.is_listed) - now
        ranks[name] = -stand_in(name, final) - still_unseen(unseen, today, final)
    return ranks
