"""Dolphin's model by slow and obvious means, sharing no code with the fast ones."""

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq, minimize
from scipy.special import ndtr, softmax

from rams_core import rate


def chance(outcome, edge):
    return ndtr(outcome * edge) if outcome else np.exp(-(edge**2) / 2)


def rows(games):
    """Home team, visitor, site and the two scores."""
    key = "team_id" if "home_team_id" in games else "team"
    site = 1 - np.asarray(games.get("is_neutral", np.zeros(len(games))), dtype=float)
    scores = games[["home_score", "away_score"]].to_numpy(float).T
    return list(zip(games[f"home_{key}"], games[f"away_{key}"], site, *scores, strict=True))


class Season:
    def __init__(self, games, **settings):
        ratings, self.fit = rate(games, **settings)
        self.games, self.teams = rows(games), ratings.set_index("team_id")
        self.teams["division"] = self.teams["division"].fillna("")
        self.priors = {prior.division or "": prior for prior in self.fit.division_priors}

    def likelihood(self, team, leaving_out=None):
        """P(r), less the games against `leaving_out`."""
        prior, terms = self.priors[self.teams.at[team, "division"]], []
        for home, away, site, home_score, away_score in self.games:
            if team in (home, away) and leaving_out not in (home, away):
                side, other = (1, away) if team == home else (-1, home)
                level = self.teams.at[other, "strength"] - side * site * self.fit.home_advantage
                scale = np.sqrt(1 + self.teams.at[other, "strength_sd"] ** 2)
                terms.append((side * np.sign(home_score - away_score), level, scale))
        return lambda r: np.prod(
            [chance(0, (r - prior.mean) / prior.width)]
            + [chance(outcome, (r - level) / scale) for outcome, level, scale in terms],
            axis=0,
        )

    def superiority(self, a, b):
        """The double integral in b and a - b, by Gauss-Legendre on each side of a = b."""
        x, weight = np.polynomial.legendre.leggauss(250)
        r, halves = 8 * x[:, None], []
        for gap in (4 * (x + 1), -4 * (x + 1)):
            joint = self.likelihood(a, b)(r + gap) * self.likelihood(b, a)(r)
            for home, away, site, home_score, away_score in self.games:
                if {home, away} == {a, b}:
                    edge = (gap if home == a else -gap) + site * self.fit.home_advantage
                    joint *= chance(np.sign(home_score - away_score), edge)
            halves.append(weight @ joint @ weight)
        return halves[0] / sum(halves)

    def gaussian(self, widths, home_mean, home_sd, leaving_out=()):
        """Mean and covariance of (ratings, h, division means), and the games left out."""
        teams, divisions = list(self.teams.index), list(widths)
        h, size = len(teams), len(teams) + 1 + len(divisions)
        unit = np.eye(size)
        zero = self.fit.settings.ranked_division or divisions[0]
        equations = [(unit[h] / home_sd, home_mean / home_sd)]
        for place, name in enumerate(divisions, start=h + 1):
            equations.append((unit[place] / (1e-5 if name == zero else 2), 0))
        for place, name in enumerate(self.teams["division"]):
            equations.append(
                ((unit[place] - unit[h + 1 + divisions.index(name)]) / widths[name], 0)
            )
        left_out = []
        for home, away, site, ours, theirs in self.games:
            row = unit[teams.index(home)] - unit[teams.index(away)] + site * unit[h]
            if home in leaving_out or away in leaving_out:
                left_out.append((row, np.sign(ours - theirs)))
            else:
                spread = np.sqrt(self.fit.score_variance * (ours + theirs))
                equations.append((row, (ours - theirs) / spread if spread else 0))
        design, values = (np.array(part) for part in zip(*equations, strict=True))
        covariance = np.linalg.inv(design.T @ design)
        return covariance @ design.T @ values, covariance, left_out

    def sampled(self, hidden, draws=200_000):
        """Draws of the `hidden` teams' ratings with their scores unread, and each draw's weight."""
        usual = self.fit.settings.constants
        widths = dict.fromkeys(self.priors, usual.prior_width)
        mean, covariance, games = self.gaussian(
            widths, usual.home_advantage, usual.home_advantage_sd, hidden
        )
        wanted = np.eye(len(mean))[self.teams.index.get_indexer(hidden)]
        view = np.vstack([wanted, *(row for row, _ in games)])
        variances, axes = np.linalg.eigh(view @ covariance @ view.T)
        root = axes * np.sqrt(variances.clip(0))

        def values(z):
            return view @ mean + z @ root.T

        def ln_chances(z):
            edges = values(z).T[len(hidden) :]
            return sum(
                np.log(chance(game[1], edge)) for game, edge in zip(games, edges, strict=True)
            )

        # Drawing about the most probable point wastes fewer draws on an unbeaten team.
        centre = minimize(lambda z: z @ z / 2 - ln_chances(z), np.zeros(len(view))).x
        z = centre + np.random.default_rng(0).standard_normal((draws, len(view)))
        return values(z)[:, : len(hidden)], softmax(ln_chances(z) - z @ centre)

    def sampled_superiority(self, a, b, draws=200_000):
        ratings, weight = self.sampled([a, b], draws)
        return weight @ (ratings[:, 0] > ratings[:, 1])


def area(density, low, high):
    return quad(density, low, high, epsabs=0, epsrel=1e-9, limit=200)[0]


def median(density, low=-8, high=8):
    half = area(density, low, high) / 2
    return brentq(lambda r: area(density, low, r) - half, low + 1e-9, high, xtol=1e-9)
