-- Made afresh whenever this file, the catalogue of methods or a plug-in changes.
-- A 1.2 client refuses a view
-- whose * has gained a column, so any such view of the first migration stands here again.

CREATE OR REPLACE VIEW games AS
SELECT
    g.* EXCLUDE (is_withdrawn),
    coalesce(tournament, g.league) AS competition,
    coalesce(s.stage, CASE WHEN is_postseason THEN 'playoffs' ELSE 'regular' END) AS stage,
    CASE
        WHEN home_score > away_score THEN home_team_id
        WHEN home_score < away_score THEN away_team_id
        WHEN shootout_winner = 'home' THEN home_team_id
        WHEN shootout_winner = 'away' THEN away_team_id
    END AS winner_team_id
FROM game_revisions AS g
SEMI JOIN (
    SELECT league, season, game_id, max(revision) AS revision FROM game_revisions GROUP BY ALL
) USING (league, season, game_id, revision)
LEFT JOIN (
    SELECT league, season, game_id, stage FROM game_stages JOIN (
        SELECT league, season, max(standings_id) AS standings_id FROM standing_sets
        ANTI JOIN freezes USING (standings_id) GROUP BY ALL
    ) USING (standings_id)
) AS s ON s.league = g.league AND s.season = g.season AND s.game_id = g.game_id
WHERE NOT is_withdrawn;

-- A withdrawn set takes back a table that can no longer be made.
CREATE OR REPLACE VIEW newest_standing_sets AS
SELECT * FROM standing_sets
SEMI JOIN games USING (league, season)
WHERE NOT is_withdrawn AND standings_id IN (
    SELECT max(standings_id) FROM standing_sets ANTI JOIN freezes USING (standings_id)
    GROUP BY league, season
);

CREATE OR REPLACE VIEW standings AS
SELECT s.league, s.season, s.as_of, t.* EXCLUDE (standings_id), s.missing_games
FROM newest_standing_sets AS s JOIN team_standings AS t ON t.standings_id = s.standings_id;

CREATE OR REPLACE VIEW champions AS
SELECT s.league, s.season, t.division, t.team_id, t.team
FROM newest_standing_sets AS s JOIN titles AS t ON t.standings_id = s.standings_id;

CREATE OR REPLACE VIEW official_standings AS
SELECT
    s.league, s.season, f.label, s.as_of, f.snapshot_id, t.* EXCLUDE (standings_id), s.missing_games
FROM freezes AS f
JOIN standing_sets AS s ON s.standings_id = f.standings_id
JOIN team_standings AS t ON t.standings_id = f.standings_id;

CREATE OR REPLACE VIEW teams AS
SELECT
    league, season, team_id,
    arg_max(g.team, (game_date, game_id)) AS team,
    arg_max(g.division, (game_date, game_id)) AS division,
    coalesce(max(s.conference), arg_max(g.conference, (game_date, game_id))) AS conference,
    coalesce(max(s.group_name), arg_max(g.group_name, (game_date, game_id))) AS group_name
FROM (
    SELECT
        league, season, game_date, game_id,
        unnest([home_team_id, away_team_id]) AS team_id,
        unnest([home_team, away_team]) AS team,
        unnest([home_division, away_division]) AS division,
        unnest([home_conference, away_conference]) AS conference,
        unnest([home_group_name, away_group_name]) AS group_name
    FROM games
) AS g
LEFT JOIN standings AS s USING (league, season, team_id)
GROUP BY league, season, team_id;

CREATE OR REPLACE VIEW ranking_versions AS
SELECT s.snapshot_id, s.league, s.season, s.week, s.as_of, s.version, r.* EXCLUDE (snapshot_id)
FROM snapshots AS s
JOIN (FROM team_ratings {method_joins}) AS r ON r.snapshot_id = s.snapshot_id;

CREATE OR REPLACE VIEW rankings AS
SELECT * FROM ranking_versions WHERE snapshot_id IN (SELECT snapshot_id FROM newest_snapshots);

-- A ranking stands until the next one, or until a later season has a result.
CREATE OR REPLACE VIEW ranking_periods AS
SELECT
    league, season, snapshot_id, as_of,
    least(
        lead(as_of) OVER (PARTITION BY league ORDER BY as_of, season),
        (
            SELECT min(game_date) FROM game_days AS d
            WHERE d.league = s.league AND d.season > s.season AND d.game_date > s.as_of
        )
    ) - 1 AS last_date
FROM newest_snapshots AS s;

CREATE OR REPLACE VIEW ranks_within AS
WITH each_rank AS (
    SELECT
        league, season, as_of, team_id, r.team, t.division, t.conference, t.group_name,
        CASE WHEN is_provisional THEN 1 ELSE component END AS list,
        unnest({rank_names}) AS ranking,
        unnest([{ranks}]) AS overall_rank
    FROM rankings AS r JOIN teams AS t USING (league, season, team_id)
)
SELECT
    league, season, as_of, ranking, team_id, team, division, conference, group_name, overall_rank,
    CASE WHEN division IS NOT NULL THEN rank() OVER (
        PARTITION BY league, season, as_of, ranking, list, division ORDER BY overall_rank
    ) END AS division_rank,
    CASE WHEN conference IS NOT NULL THEN rank() OVER (
        PARTITION BY league, season, as_of, ranking, list, conference ORDER BY overall_rank
    ) END AS conference_rank,
    CASE WHEN group_name IS NOT NULL THEN rank() OVER (
        PARTITION BY league, season, as_of, ranking, list, division, conference, group_name
        ORDER BY overall_rank
    ) END AS group_rank
FROM each_rank
WHERE overall_rank IS NOT NULL;

-- A replaced version is compared with what was known then, so that its table never changes.
CREATE OR REPLACE MACRO weeks_before() AS TABLE
WITH flagged AS (
    SELECT *, snapshot_id IN (SELECT snapshot_id FROM newest_snapshots) AS is_newest FROM snapshots
)
SELECT
    s.snapshot_id,
    max(p.as_of) AS previous_as_of,
    first(p.snapshot_id ORDER BY p.as_of DESC, p.version DESC) AS previous_id
FROM flagged AS s
JOIN flagged AS p USING (league, season, settings)
WHERE p.week < s.week AND p.as_of < s.as_of AND CASE WHEN s.is_newest THEN p.is_newest
    ELSE p.load_id <= s.load_id AND p.methods_version <= s.methods_version END
GROUP BY ALL;

CREATE OR REPLACE VIEW rank_changes AS
SELECT
    r.snapshot_id, r.league, r.season, r.as_of, r.version, r.team_id, r.team, w.previous_as_of,
    {rank_changes}
FROM (SELECT *, {lists} FROM ranking_versions) AS r
LEFT JOIN weeks_before() AS w ON w.snapshot_id = r.snapshot_id
LEFT JOIN (SELECT *, {lists} FROM ranking_versions) AS p
    ON p.league = r.league AND p.season = r.season AND p.snapshot_id = w.previous_id
    AND p.team_id = r.team_id AND p.lists = r.lists;

CREATE OR REPLACE VIEW retired_leagues AS
SELECT league, max(created_at) AS created_at
FROM retirements AS r
WHERE NOT EXISTS (FROM runs WHERE runs.league = r.league AND runs.run_id > r.last_run_id)
GROUP BY league;

CREATE OR REPLACE VIEW current_rankings AS
SELECT * FROM ranking_versions
WHERE snapshot_id IN (
    SELECT first(snapshot_id ORDER BY season DESC, as_of DESC)
    FROM newest_snapshots ANTI JOIN retired_leagues USING (league)
    GROUP BY league
);

CREATE OR REPLACE VIEW projections AS
SELECT s.league, s.as_of, t.*
FROM team_forecasts AS t
JOIN forecast_sets AS s ON s.forecast_id = t.forecast_id
WHERE s.forecast_id IN (
    SELECT max(forecast_id) FROM forecast_sets ANTI JOIN retired_leagues USING (league)
    GROUP BY league
);

CREATE OR REPLACE VIEW forecast_versions AS
WITH moves AS (
    FROM game_moves
    QUALIFY load_id = max(load_id) OVER (
        PARTITION BY league, season, game_id, home_team_id, away_team_id
    )
), made AS (
    SELECT f.*, s.league, s.as_of, s.created_at, s.load_id
    FROM game_forecasts AS f JOIN forecast_sets AS s USING (forecast_id)
), followed AS (
    SELECT
        f.* REPLACE (
            coalesce(m.new_season, f.season) AS season,
            coalesce(m.new_game_id, f.game_id) AS game_id,
            coalesce(m.new_home_team_id, f.home_team_id) AS home_team_id,
            coalesce(m.new_away_team_id, f.away_team_id) AS away_team_id,
            f.expected_margin * CASE WHEN m.is_turned THEN -1 ELSE 1 END AS expected_margin,
            CASE WHEN m.is_turned THEN f.p_away_win ELSE f.p_home_win END AS p_home_win,
            CASE WHEN m.is_turned THEN f.p_home_win ELSE f.p_away_win END AS p_away_win,
            CASE WHEN m.is_turned THEN f.expected_away_score ELSE f.expected_home_score END
                AS expected_home_score,
            CASE WHEN m.is_turned THEN f.expected_home_score ELSE f.expected_away_score END
                AS expected_away_score,
            CASE WHEN m.is_turned THEN [
                {{home_score: one.away_score, away_score: one.home_score, probability: one.probability}}
                FOR one IN f.scorelines
            ] ELSE f.scorelines END AS scorelines
        )
    FROM made AS f
    LEFT JOIN moves AS m ON m.league = f.league AND m.season = f.season AND m.game_id = f.game_id
        AND m.home_team_id = f.home_team_id AND m.away_team_id = f.away_team_id
        AND m.load_id > f.load_id
)
SELECT
    g.league, g.season, g.week, g.game_id, g.game_date,
    g.home_team_id, g.home_team, g.away_team_id, g.away_team, g.is_neutral,
    f.expected_margin, f.margin_sd, f.p_home_win, f.p_tie, f.p_away_win,
    g.status, g.home_score, g.away_score, f.forecast_id, f.as_of, f.created_at,
    f.expected_home_score, f.expected_away_score,
    f.expected_home_score + f.expected_away_score AS expected_total,
    f.p_over_2_5, f.p_both_score, f.scorelines
FROM followed AS f
JOIN games AS g ON g.league = f.league AND g.season = f.season AND g.game_id = f.game_id
    AND g.home_team_id = f.home_team_id AND g.away_team_id = f.away_team_id;

CREATE OR REPLACE VIEW forecasts AS
FROM forecast_versions
WHERE as_of IS NULL OR as_of < game_date
QUALIFY row_number() OVER (
    PARTITION BY league, season, game_id ORDER BY forecast_id DESC, expected_margin
) = 1;

CREATE OR REPLACE VIEW team_games AS
WITH sides AS (
    SELECT
        *,
        unnest([home_team_id, away_team_id]) AS team_id,
        unnest([home_team, away_team]) AS team,
        unnest([away_team_id, home_team_id]) AS opponent_id,
        unnest([away_team, home_team]) AS opponent,
        unnest(['home', 'away']) AS side,
        unnest([home_score, away_score]) AS own,
        unnest([away_score, home_score]) AS other,
        (status = 'final' AND NOT is_unscored) OR decided_in = 'award' AS is_scored
    FROM games
)
SELECT
    league, season, week, game_id, game_date, competition, stage, status,
    team_id, team, opponent_id, opponent,
    CASE WHEN is_neutral THEN 'neutral' ELSE side END AS site,
    CASE WHEN is_scored THEN own END AS points_for,
    CASE WHEN is_scored THEN other END AS points_against,
    CASE WHEN status IN ('final', 'forfeit') THEN
        CASE WHEN own > other THEN 'win' WHEN own < other THEN 'loss' ELSE 'tie' END
    END AS result,
    decided_in, winner_team_id
FROM sides;

CREATE OR REPLACE VIEW newest_game_replays AS
SELECT league, season, r.* FROM game_replays AS r JOIN replay_sets USING (replay_id)
QUALIFY replay_id = max(replay_id) OVER (PARTITION BY league, season, game_id);

CREATE OR REPLACE VIEW newest_team_replays AS
SELECT league, season, r.* FROM team_replays AS r JOIN replay_sets USING (replay_id)
QUALIFY replay_id = max(replay_id) OVER (PARTITION BY league, season, as_of, team_id);

CREATE OR REPLACE VIEW forecast_ratings AS
SELECT league, season, week, as_of, team_id, team, forecast_rating
FROM newest_team_replays
JOIN newest_snapshots USING (league, season, as_of)
JOIN team_ratings USING (snapshot_id, team_id);

-- Only a rating over a window of days carries on into the next season.
CREATE OR REPLACE VIEW game_ratings AS
WITH before AS (
    SELECT
        d.*, coalesce(s.snapshot_id, w.snapshot_id) AS snapshot_id,
        coalesce(s.as_of, w.as_of) AS as_of
    FROM (SELECT DISTINCT league, season, game_date FROM games) AS d
    ASOF LEFT JOIN newest_snapshots AS s
        ON s.league = d.league AND s.season = d.season AND s.as_of < d.game_date
    ASOF LEFT JOIN (FROM newest_snapshots WHERE contains(settings, '"window_days"')) AS w
        ON w.league = d.league AND w.as_of < d.game_date
)
SELECT
    g.league, g.season, g.week, g.game_id, g.game_date, g.competition, g.stage, g.status,
    g.home_team_id, g.home_team, g.away_team_id, g.away_team, g.is_neutral,
    g.home_score, g.away_score, b.snapshot_id, b.as_of,
    {side_ratings},
    coalesce(r.home_forecast_rating, fh.forecast_rating) AS home_forecast_rating,
    coalesce(r.away_forecast_rating, fa.forecast_rating) AS away_forecast_rating,
    coalesce(r.expected_margin, f.expected_margin) AS expected_margin,
    coalesce(r.margin_sd, f.margin_sd) AS margin_sd,
    coalesce(r.p_home_win, f.p_home_win) AS p_home_win,
    coalesce(r.p_tie, f.p_tie) AS p_tie,
    coalesce(r.p_away_win, f.p_away_win) AS p_away_win,
    coalesce(r.expected_total, f.expected_total) AS expected_total
FROM games AS g
JOIN before AS b ON b.league = g.league AND b.season = g.season AND b.game_date = g.game_date
LEFT JOIN ranking_versions AS home
    ON home.snapshot_id = b.snapshot_id AND home.team_id = g.home_team_id
LEFT JOIN ranking_versions AS away
    ON away.snapshot_id = b.snapshot_id AND away.team_id = g.away_team_id
LEFT JOIN newest_game_replays AS r
    ON r.league = g.league AND r.season = g.season AND r.game_id = g.game_id
    AND r.game_date = g.game_date AND g.status = 'final'
    AND r.home_team_id = g.home_team_id AND r.away_team_id = g.away_team_id
LEFT JOIN forecasts AS f ON f.league = g.league AND f.season = g.season AND f.game_id = g.game_id
LEFT JOIN team_forecasts AS fh
    ON fh.forecast_id = f.forecast_id AND fh.season = g.season AND fh.team_id = g.home_team_id
LEFT JOIN team_forecasts AS fa
    ON fa.forecast_id = f.forecast_id AND fa.season = g.season AND fa.team_id = g.away_team_id;

CREATE OR REPLACE VIEW readings AS
SELECT * EXCLUDE (reading_id) FROM reading_revisions
SEMI JOIN games USING (league, season, game_id)
QUALIFY reading_id = max(reading_id) OVER (PARTITION BY league, season, game_id);

-- A day drops out if its results are later withdrawn.
CREATE OR REPLACE VIEW last_odds_sets AS
SELECT * FROM odds_sets
SEMI JOIN newest_standing_sets USING (league, season)
QUALIFY odds_id = max(odds_id) OVER (PARTITION BY league, season, as_of)
    AND as_of <= min(newest_as_of) OVER (PARTITION BY league, season ORDER BY odds_id DESC);

-- While a season's newest day has no odds, no earlier day may pass for it.
CREATE OR REPLACE VIEW newest_odds_sets AS
SELECT * FROM last_odds_sets
QUALIFY refusal IS NULL
    AND first(refusal) OVER (PARTITION BY league, season ORDER BY as_of DESC) IS NULL;

CREATE OR REPLACE VIEW odds AS
SELECT
    s.league, s.season, s.as_of, t.team_id, t.team, o.outcome, o.probability, o.is_settled,
    t.* EXCLUDE (odds_id, team_id, team), s.simulations
FROM newest_odds_sets AS s
JOIN team_outlooks AS t ON t.odds_id = s.odds_id
JOIN team_odds AS o ON o.odds_id = s.odds_id AND o.team_id = t.team_id;

CREATE OR REPLACE VIEW game_likelihoods AS
WITH latest AS (
    SELECT * FROM newest_snapshots QUALIFY as_of = max(as_of) OVER (PARTITION BY league, season)
), odds AS (
    SELECT
        g.league, g.season, g.week, g.game_id, g.game_date,
        g.home_team_id, g.home_team, g.away_team_id, g.away_team, g.home_score, g.away_score,
        s.snapshot_id,
        s.log10_correlation_factor * (h.point_rating - a.point_rating) AS log10_odds
    FROM games AS g
    JOIN latest AS s ON s.league = g.league AND s.season = g.season AND g.game_date <= s.as_of
    JOIN team_ratings AS h ON h.snapshot_id = s.snapshot_id AND h.team_id = g.home_team_id
    JOIN team_ratings AS a ON a.snapshot_id = s.snapshot_id AND a.team_id = g.away_team_id
    WHERE g.status = 'final'
)
SELECT
    * EXCLUDE (log10_odds),
    CASE
        WHEN home_score > away_score THEN 1 / (1 + pow(10, -log10_odds))
        WHEN home_score < away_score THEN 1 / (1 + pow(10, log10_odds))
        ELSE 1 / sqrt((1 + pow(10, -log10_odds)) * (1 + pow(10, log10_odds)))
    END AS lor
FROM odds;

-- A season that has no table, as in a combined league, goes by its listed games alone.
CREATE OR REPLACE VIEW season_progress AS
SELECT league, season, coalesce(progress, CASE
    WHEN last_result IS NULL THEN 'not_begun'
    WHEN last_result < max(last_result) OVER (PARTITION BY league) THEN 'closed'
    WHEN last_fixture > last_result THEN 'under_way'
    ELSE 'played_out'
END) AS progress
FROM (
    SELECT
        league, season,
        max(game_date) FILTER (home_score IS NOT NULL) AS last_result,
        max(game_date) FILTER (status = 'scheduled') AS last_fixture
    FROM games GROUP BY ALL
) LEFT JOIN newest_standing_sets USING (league, season);

-- An estimate is nearer the average than the truth is, so the teams' true spread counts their doubt.
CREATE OR REPLACE VIEW team_seasons AS
WITH latest AS (
    SELECT * FROM newest_snapshots QUALIFY as_of = max(as_of) OVER (PARTITION BY league, season)
), rated AS (
    SELECT
        * REPLACE (CASE WHEN is_provisional THEN 1 ELSE component END AS component),
        -- Where any season lacks strength, all go by Point Rating, so that they share one scale.
        count(strength) OVER league = count(point_rating) OVER league AS has_strength,
        coalesce(CASE WHEN has_strength THEN strength ELSE point_rating END, no_score_rating) AS rating,
        CASE WHEN has_strength THEN strength_sd * strength_sd END AS doubt
    FROM ranking_versions
    WHERE snapshot_id IN (SELECT snapshot_id FROM latest)
        AND coalesce(rams_rank, no_score_rank) IS NOT NULL
    WINDOW league AS (PARTITION BY league)
)
SELECT
    league, season, r.as_of, team_id, r.team, r.wins, r.losses, r.ties,
    (rating - avg(rating) OVER own) / nullif(
        sqrt(var_pop(rating) OVER own + coalesce(avg(doubt) OVER own, 0)), 0
    ) AS dominance,
    point_rating, strength, rams_rank, strength_rank, group_rank, seed,
    progress IN ('played_out', 'closed') AS is_finished,
    component, coalesce(missing_games, 0) AS missing_games,
    coalesce(standings.conference, r.conference) AS conference
FROM rated AS r JOIN season_progress USING (league, season)
LEFT JOIN standings USING (league, season, team_id)
WINDOW own AS (PARTITION BY league, season, component);

-- By formula 26.2.17 of Abramowitz and Stegun.
CREATE OR REPLACE MACRO normal_density(z) AS exp(-z * z / 2) / sqrt(2 * pi());
CREATE OR REPLACE MACRO normal_tail_by(z, t) AS normal_density(z) * t * (
    0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429)))
);
CREATE OR REPLACE MACRO normal_tail(z) AS
abs((z < 0)::INTEGER - normal_tail_by(z, 1 / (1 + 0.2316419 * abs(z))));

-- A game is drawn when its result is within `draw_width` of zero, which gives that season's draws.
CREATE OR REPLACE VIEW upsets AS
WITH latest AS (
    SELECT * FROM newest_snapshots QUALIFY as_of = max(as_of) OVER (PARTITION BY league, season)
), results AS (
    SELECT
        g.league, g.season, g.game_id, g.game_date,
        g.home_team_id, g.home_team, g.away_team_id, g.away_team, g.home_score, g.away_score,
        g.is_neutral, g.is_postseason,
        CASE WHEN home_score > away_score THEN home_team ELSE away_team END AS winner,
        (h.strength - a.strength + CASE WHEN is_neutral THEN 0 ELSE s.home_advantage END)
            / sqrt(1 + h.strength_sd * h.strength_sd + a.strength_sd * a.strength_sd) AS edge
    FROM games AS g
    JOIN latest AS s ON s.league = g.league AND s.season = g.season AND g.game_date <= s.as_of
    JOIN team_ratings AS h ON h.snapshot_id = s.snapshot_id AND h.team_id = g.home_team_id
    JOIN team_ratings AS a ON a.snapshot_id = s.snapshot_id AND a.team_id = g.away_team_id
    WHERE g.status = 'final' AND NOT g.is_unscored
), widened AS (
    SELECT
        *, sign(away_score - home_score) * edge AS z,
        count(*) FILTER (home_score = away_score) OVER own
            / (2 * sum(normal_density(edge)) OVER own) AS draw_width
    FROM results WINDOW own AS (PARTITION BY league, season)
)
SELECT
    * EXCLUDE (edge, z, draw_width),
    normal_tail(z + draw_width) AS p_winner, normal_tail(draw_width - z) AS p_loser
FROM widened WHERE z > 0;

CREATE OR REPLACE VIEW polls AS
SELECT league, season, poll, p.as_of, team_id, rank
FROM newest_standing_sets JOIN poll_ranks AS p USING (standings_id);

-- A season that was rated only at its end has no snapshot in its first week.
CREATE OR REPLACE VIEW editions AS
WITH openings AS (
    SELECT league, season, arg_min(week, (game_date, -games, week)) AS first_week FROM (
        SELECT league, season, game_date, week, count(*) AS games FROM games
        WHERE status IN ('final', 'forfeit') GROUP BY ALL
    ) GROUP BY ALL
)
SELECT league, season, week, max(as_of) AS as_of, arg_max(snapshot_id, as_of) AS snapshot_id
FROM newest_snapshots JOIN openings USING (league, season)
GROUP BY league, season, week, first_week
QUALIFY min(week) OVER (PARTITION BY league, season) <= first_week;

-- Each snapshot's number 1, by the ranking that its league's newest table names.
CREATE OR REPLACE MACRO leaders() AS TABLE
SELECT snapshot_id, team_id, team FROM ranking_versions
LEFT JOIN (
    SELECT league, arg_max(setup, season)::JSON ->> 'ranking' AS ranking
    FROM newest_standing_sets GROUP BY league
) USING (league)
WHERE (is_provisional OR component = 1)
    AND coalesce({own_rank}, CASE WHEN rams_rank IS NULL THEN no_score_rank END) = 1;

CREATE OR REPLACE VIEW reigns AS
WITH numbered AS (
    SELECT *, row_number() OVER (PARTITION BY league, season ORDER BY week) AS number FROM editions
), led AS (
    SELECT
        *, number - row_number() OVER (PARTITION BY league, season, team_id ORDER BY week) AS run
    FROM numbered JOIN leaders() USING (snapshot_id)
)
SELECT
    league, season, team_id, arg_max(team, as_of) AS team,
    min(as_of) AS first_date, max(as_of) AS last_date, count(*) AS weeks
FROM led GROUP BY league, season, team_id, run ORDER BY league, first_date, team_id;

CREATE OR REPLACE VIEW season_summaries AS
WITH latest AS (
    SELECT * FROM newest_snapshots QUALIFY as_of = max(as_of) OVER (PARTITION BY league, season)
), firsts AS (
    SELECT snapshot_id, min(team_id) AS first_team_id, arg_min(team, team_id) AS first_team
    FROM leaders() WHERE snapshot_id IN (SELECT snapshot_id FROM latest) GROUP BY ALL
), winners AS (
    SELECT league, season, min(team_id) AS champion_team_id, min(team) AS champion
    FROM champions GROUP BY league, season HAVING count(*) = 1
)
SELECT
    league, season, progress,
    (
        SELECT count(coalesce(rams_rank, no_score_rank)) FROM team_ratings AS t
        WHERE t.snapshot_id = latest.snapshot_id
    ) AS teams,
    played AS games, correlation_factor, home_advantage,
    first_team_id, first_team, champion_team_id, champion
FROM season_progress
JOIN (
    SELECT league, season, count(*) FILTER (status = 'final') AS played FROM games GROUP BY ALL
) USING (league, season)
LEFT JOIN latest USING (league, season)
LEFT JOIN winners USING (league, season)
LEFT JOIN firsts USING (snapshot_id);

CREATE OR REPLACE VIEW conference_seasons AS
SELECT
    league, season, conference, count(*) AS teams, avg(point_rating) AS mean_point_rating,
    CASE WHEN mean_point_rating NOTNULL THEN rank() OVER (
        PARTITION BY league, season ORDER BY round(mean_point_rating, 9) DESC
    ) END AS conference_rank
FROM team_seasons WHERE conference NOTNULL AND component = 1
GROUP BY league, season, conference;
