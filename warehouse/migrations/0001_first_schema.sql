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
