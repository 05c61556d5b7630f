"use strict";
// How each number is written, and what it means.

const NONE = "\u2013";
const signed = (digits) => (x) => {
  const size = Math.abs(x).toFixed(digits);
  return (Number(size) === 0 ? "" : x > 0 ? "+" : "\u2212") + size;
};
const percent = (p) => (p < 0.005 ? "<1%" : p > 0.995 ? ">99%" : `${Math.round(100 * p)}%`);
const record = (t) => [t.wins, t.losses, ...(t.ties ? [t.ties] : [])].join("-");
const dayName = (day, withYear) =>
  new Date(`${day}T12:00Z`).toLocaleDateString("en-US", {
    month: "short", day: "numeric", year: withYear ? "numeric" : undefined, timeZone: "UTC",
  });
const propensity = (log10) =>
  log10 >= 6 ? "over 1M" : log10 < -1 ? "under 0.1"
    : (10 ** log10).toLocaleString("en-US", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

const RATINGS = {
  point_rating: {
    title: "Point Rating", show: signed(2),
    means: "Points better than an average team: its average margin, plus its opponents' average rating.",
  },
  log10_winning_propensity: {
    title: "Winning Propensity", show: propensity,
    means: "Strength as odds, set mostly by who beat whom. 100 is average, and a team at 300 is a 3 to 1 favourite over a team at 100.",
  },
  strength: {
    title: "Strength", show: signed(3),
    means: "Andy Dolphin's rating from scores and sites. 0 is average. A team that is 1 better wins 84% of neutral games.",
  },
  predictive: { title: "Recent form", show: signed(3), means: "Strength, with recent games counting for more." },
  median_likelihood: {
    title: "Win-loss rating", show: signed(3),
    means: "Andy Dolphin's rating from a team's wins and losses, given how strong its opponents were.",
  },
  blind_rating: {
    title: "Blind rating", show: signed(3),
    means: "A win-loss rating that no team can raise by running up a score.",
  },
};

const RANKINGS = {
  rams_rank: {
    title: "RAMS", ratings: ["log10_winning_propensity", "point_rating", "strength"],
    means: "Who has had the best season, by record first and margins second.",
  },
  blind_rank: {
    title: "Score-blind", ratings: ["blind_rating", "strength"],
    means: "One more than the number of teams that are probably better, with both teams' own margins hidden. Near-equal teams can share a rank.",
  },
  standard_rank: {
    title: "Dolphin win-loss", ratings: ["median_likelihood", "strength"],
    means: "Each team is probably better than those below it, judging by wins and losses.",
  },
  predictive_rank: {
    title: "Dolphin predictive", ratings: ["predictive", "strength"],
    means: "Who is strongest now, judging by this season's scores.",
  },
};
