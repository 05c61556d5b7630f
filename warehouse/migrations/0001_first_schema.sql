-- Tables are only ever appended to, under one lock. They declare no keys, since DuckDB's indexes
-- would slow inserts and swell the file several times over.
-- Instants are UTC in plain TIMESTAMPs, which every client reads without a time zone library.

CREATE TABLE loads (
    load_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    loaded_at TIMESTAMP NOT NULL,
    raw_sha256s VARCHAR[] NOT NULL
);

CREATE TABLE game_revisions (
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    week INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    game_date DATE NOT NULL,
    home_team_id VARCHAR NOT NULL,
    home_team VARCHAR NOT NULL,
    away_team_id VARCHAR NOT NULL,
    away_team VARCHAR NOT NULL,
    home_score INTEGER,
    away_score INTEGER,
    is_neutral BOOLEAN NOT NULL,
    is_postseason BOOLEAN NOT NULL,
    status VARCHAR NOT NULL,
    home_division VARCHAR,
    home_conference VARCHAR,
    away_division VARCHAR,
    away_conference VARCHAR,
    feed_score VARCHAR,
    revision INTEGER NOT NULL,
    load_id INTEGER NOT NULL,
    is_withdrawn BOOLEAN NOT NULL
);

CREATE TABLE snapshots (
    snapshot_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    week INTEGER NOT NULL,
    as_of DATE NOT NULL,
    version INTEGER NOT NULL,
    created_at TIMESTAMP NOT NULL,
    games INTEGER NOT NULL,
    correlation_factor DOUBLE,
    log10_correlation_factor DOUBLE,
    log10_lar DOUBLE,
    score_variance DOUBLE,
    home_advantage DOUBLE,
    division_priors STRUCT(division VARCHAR, mean DOUBLE, width DOUBLE)[] NOT NULL,
    rams_backwards_share DOUBLE,
    strength_backwards_share DOUBLE,
    predictive_backwards_share DOUBLE,
    standard_backwards_share DOUBLE,
    blind_backwards_share DOUBLE,
    no_score_backwards_share DOUBLE,
    load_id INTEGER NOT NULL,
    methods_version INTEGER NOT NULL,
    settings VARCHAR NOT NULL,
    fingerprint VARCHAR NOT NULL
);

CREATE TABLE team_ratings (
    snapshot_id INTEGER NOT NULL,
    team_id VARCHAR NOT NULL,
    team VARCHAR NOT NULL,
    division VARCHAR,
    conference VARCHAR,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    ties INTEGER NOT NULL,
    component INTEGER,
    rams_rank INTEGER,
    point_rating DOUBLE,
    estimated_winning_propensity DOUBLE,
    winning_propensity DOUBLE,
    log10_winning_propensity DOUBLE,
    strength DOUBLE,
    strength_sd DOUBLE,
    strength_rank INTEGER,
    predictive DOUBLE,
    predictive_rank INTEGER,
    median_likelihood DOUBLE,
    mean_likelihood DOUBLE,
    mode_likelihood DOUBLE,
    standard_rank INTEGER,
    p_better_than_next DOUBLE,
    blind_rating DOUBLE,
    blind_rank INTEGER,
    no_score_rating DOUBLE,
    no_score_rank INTEGER,
    schedule_strength DOUBLE,
    expected_losses DOUBLE
);

CREATE TABLE forecast_sets (
    forecast_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    as_of DATE,
    created_at TIMESTAMP NOT NULL,
    load_id INTEGER NOT NULL,
    settings VARCHAR NOT NULL,
    calibration STRUCT(stated DOUBLE, happened DOUBLE, games INTEGER)[] NOT NULL
);

CREATE TABLE game_forecasts (
    forecast_id INTEGER NOT NULL,
    season INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    game_date DATE NOT NULL,
    home_team_id VARCHAR NOT NULL,
    away_team_id VARCHAR NOT NULL,
    expected_margin DOUBLE NOT NULL,
    margin_sd DOUBLE NOT NULL,
    p_home_win DOUBLE NOT NULL,
    p_tie DOUBLE NOT NULL,
    p_away_win DOUBLE NOT NULL
);

CREATE TABLE team_forecasts (
    forecast_id INTEGER NOT NULL,
    season INTEGER NOT NULL,
    team_id VARCHAR NOT NULL,
    team VARCHAR NOT NULL,
    division VARCHAR,
    conference VARCHAR,
    forecast_rating DOUBLE NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    ties INTEGER NOT NULL,
    projected_wins DOUBLE NOT NULL,
    projected_losses DOUBLE NOT NULL,
    projected_ties DOUBLE NOT NULL,
    projected_wins_low INTEGER NOT NULL,
    projected_wins_high INTEGER NOT NULL
);

CREATE TABLE publications (
    published_at TIMESTAMP NOT NULL,
    last_load_id INTEGER NOT NULL,
    last_snapshot_id INTEGER NOT NULL
);

CREATE TABLE runs (
    run_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    started_at TIMESTAMP NOT NULL,
    finished_at TIMESTAMP NOT NULL,
    is_success BOOLEAN NOT NULL,
    games_changed INTEGER NOT NULL,
    snapshots_added INTEGER NOT NULL,
    error VARCHAR,
    notices VARCHAR[] NOT NULL,
    inputs_hash VARCHAR,
    seasons INTEGER[]
);

CREATE VIEW games AS
SELECT * EXCLUDE (is_withdrawn)
FROM game_revisions
SEMI JOIN (
    SELECT league, season, game_id, max(revision) AS revision FROM game_revisions GROUP BY ALL
) USING (league, season, game_id, revision)
WHERE NOT is_withdrawn;

CREATE VIEW game_days AS
SELECT DISTINCT league, season, game_date FROM games WHERE status IN ('final', 'forfeit');

CREATE VIEW newest_snapshots AS
SELECT s.*
FROM snapshots AS s
SEMI JOIN game_days AS d ON d.league = s.league AND d.season = s.season AND d.game_date = s.as_of
QUALIFY s.version = max(s.version) OVER (PARTITION BY s.league, s.season, s.as_of);

CREATE VIEW ranking_versions AS
SELECT s.snapshot_id, s.league, s.season, s.week, s.as_of, s.version, r.* EXCLUDE (snapshot_id)
FROM snapshots AS s
JOIN team_ratings AS r ON r.snapshot_id = s.snapshot_id;

CREATE VIEW rankings AS
SELECT * FROM ranking_versions WHERE snapshot_id IN (SELECT snapshot_id FROM newest_snapshots);

CREATE VIEW current_rankings AS
SELECT * FROM ranking_versions
WHERE snapshot_id IN (
    SELECT first(snapshot_id ORDER BY season DESC, as_of DESC) FROM newest_snapshots GROUP BY league
);

CREATE VIEW game_likelihoods AS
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

CREATE VIEW forecasts AS
SELECT
    g.league, g.season, g.week, g.game_id, g.game_date,
    g.home_team_id, g.home_team, g.away_team_id, g.away_team, g.is_neutral,
    f.expected_margin, f.margin_sd, f.p_home_win, f.p_tie, f.p_away_win,
    g.status, g.home_score, g.away_score, s.forecast_id, s.as_of, s.created_at
FROM game_forecasts AS f
JOIN forecast_sets AS s ON s.forecast_id = f.forecast_id
JOIN games AS g ON g.league = s.league AND g.season = f.season AND g.game_id = f.game_id
    AND g.home_team_id = f.home_team_id AND g.away_team_id = f.away_team_id
QUALIFY s.forecast_id = max(s.forecast_id) OVER (PARTITION BY g.league, g.season, g.game_id);

CREATE VIEW projections AS
SELECT s.league, s.as_of, t.*
FROM team_forecasts AS t
JOIN forecast_sets AS s ON s.forecast_id = t.forecast_id
WHERE s.forecast_id IN (SELECT max(forecast_id) FROM forecast_sets GROUP BY league);

-- A replaced version is compared with what was known then, so that its table never changes.
CREATE VIEW rank_changes AS
WITH flagged AS (
    SELECT *, snapshot_id IN (SELECT snapshot_id FROM newest_snapshots) AS is_newest FROM snapshots
), week_before AS (
    SELECT
        s.snapshot_id,
        max(p.as_of) AS previous_as_of,
        first(p.snapshot_id ORDER BY p.as_of DESC, p.version DESC) AS previous_id
    FROM flagged AS s
    JOIN flagged AS p USING (league, season, settings, methods_version)
    WHERE p.as_of <= s.as_of - 7
        AND CASE WHEN s.is_newest THEN p.is_newest ELSE p.load_id <= s.load_id END
    GROUP BY s.snapshot_id
)
SELECT
    r.snapshot_id, r.league, r.season, r.as_of, r.version, r.team_id, r.team, w.previous_as_of,
    p.rams_rank - r.rams_rank AS rams_rank_change,
    p.strength_rank - r.strength_rank AS strength_rank_change,
    p.predictive_rank - r.predictive_rank AS predictive_rank_change,
    p.standard_rank - r.standard_rank AS standard_rank_change,
    p.blind_rank - r.blind_rank AS blind_rank_change,
    p.no_score_rank - r.no_score_rank AS no_score_rank_change
FROM ranking_versions AS r
LEFT JOIN week_before AS w ON w.snapshot_id = r.snapshot_id
LEFT JOIN team_ratings AS p ON p.snapshot_id = w.previous_id AND p.team_id = r.team_id;

CREATE MACRO ranking_on(league_name, on_day) AS TABLE
SELECT * FROM ranking_versions
WHERE snapshot_id = (
    SELECT first(snapshot_id ORDER BY as_of DESC, season DESC) FROM newest_snapshots
    WHERE league = league_name AND as_of <= on_day::DATE
);

CREATE MACRO snapshots_published_at(moment) AS TABLE
WITH seen AS (
    SELECT max(last_load_id) AS load_id, max(last_snapshot_id) AS snapshot_id
    FROM publications WHERE published_at <= moment::TIMESTAMP
), known AS (
    SELECT * FROM game_revisions WHERE load_id <= (SELECT load_id FROM seen)
    QUALIFY revision = max(revision) OVER (PARTITION BY league, season, game_id)
), days AS (
    SELECT league, season, game_date AS as_of FROM known
    WHERE status IN ('final', 'forfeit') AND NOT is_withdrawn
)
SELECT * FROM snapshots SEMI JOIN days USING (league, season, as_of)
WHERE snapshot_id <= (SELECT snapshot_id FROM seen)
QUALIFY version = max(version) OVER (PARTITION BY league, season, as_of);

CREATE MACRO ranking_published_at(league_name, moment) AS TABLE
SELECT * FROM ranking_versions
WHERE snapshot_id = (
    SELECT first(snapshot_id ORDER BY season DESC, as_of DESC) FROM snapshots_published_at(moment)
    WHERE league = league_name
);
