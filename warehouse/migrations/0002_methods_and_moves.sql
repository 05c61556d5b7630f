ALTER TABLE game_revisions ADD COLUMN decided_in VARCHAR;
ALTER TABLE game_revisions ADD COLUMN home_group_name VARCHAR;
ALTER TABLE game_revisions ADD COLUMN away_group_name VARCHAR;
ALTER TABLE game_revisions ADD COLUMN home_is_eligible BOOLEAN;
ALTER TABLE game_revisions ADD COLUMN away_is_eligible BOOLEAN;
ALTER TABLE game_revisions ADD COLUMN is_unscored BOOLEAN DEFAULT false;
ALTER TABLE game_revisions ALTER home_score TYPE DOUBLE;
ALTER TABLE game_revisions ALTER away_score TYPE DOUBLE;
ALTER TABLE loads ADD COLUMN feed VARCHAR;

CREATE TABLE snapshot_methods (
    snapshot_id INTEGER NOT NULL,
    method VARCHAR NOT NULL,
    method_version INTEGER NOT NULL
);

INSERT INTO snapshot_methods
SELECT snapshot_id, unnest(['rams', 'dolphin', 'blind', 'no_score']), methods_version FROM snapshots;

CREATE TABLE applied_corrections (
    league VARCHAR NOT NULL,
    correction VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE game_moves (
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    home_team_id VARCHAR NOT NULL,
    away_team_id VARCHAR NOT NULL,
    new_season INTEGER NOT NULL,
    new_game_id VARCHAR NOT NULL,
    new_home_team_id VARCHAR NOT NULL,
    new_away_team_id VARCHAR NOT NULL,
    is_turned BOOLEAN NOT NULL,
    load_id INTEGER NOT NULL
);

CREATE TABLE retirements (
    league VARCHAR NOT NULL,
    last_run_id INTEGER NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE standing_sets (
    standings_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    as_of DATE,
    setup JSON NOT NULL,
    fingerprint VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE team_standings (
    standings_id INTEGER NOT NULL,
    team_id VARCHAR,
    team VARCHAR,
    division VARCHAR,
    conference VARCHAR,
    group_name VARCHAR,
    played INTEGER,
    wins INTEGER,
    losses INTEGER,
    ties INTEGER,
    overtime_losses INTEGER,
    points_for DOUBLE,
    points_against DOUBLE,
    score_difference DOUBLE,
    table_points DOUBLE,
    points_deducted DOUBLE,
    win_percentage DOUBLE,
    regulation_wins INTEGER,
    forfeit_losses INTEGER,
    home_wins INTEGER,
    home_losses INTEGER,
    home_ties INTEGER,
    home_overtime_losses INTEGER,
    away_wins INTEGER,
    away_losses INTEGER,
    away_ties INTEGER,
    away_overtime_losses INTEGER,
    conference_wins INTEGER,
    conference_losses INTEGER,
    conference_ties INTEGER,
    conference_overtime_losses INTEGER,
    group_wins INTEGER,
    group_losses INTEGER,
    group_ties INTEGER,
    group_overtime_losses INTEGER,
    form VARCHAR,
    group_rank INTEGER,
    conference_rank INTEGER,
    seed INTEGER,
    decided_by VARCHAR,
    games_in_hand INTEGER,
    games_behind DOUBLE,
    zone VARCHAR
);

CREATE TABLE freezes (
    label VARCHAR NOT NULL,
    snapshot_id INTEGER NOT NULL,
    standings_id INTEGER NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE reading_revisions (
    reading_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    spread_line DOUBLE,
    total_line DOUBLE,
    home_odds DOUBLE,
    draw_odds DOUBLE,
    away_odds DOUBLE,
    home_shots DOUBLE,
    away_shots DOUBLE,
    home_starter VARCHAR,
    away_starter VARCHAR
);

ALTER TABLE game_forecasts ADD COLUMN expected_home_score DOUBLE;
ALTER TABLE game_forecasts ADD COLUMN expected_away_score DOUBLE;
ALTER TABLE game_forecasts ADD COLUMN p_over_2_5 DOUBLE;
ALTER TABLE game_forecasts ADD COLUMN p_both_score DOUBLE;
ALTER TABLE game_forecasts
    ADD COLUMN scorelines STRUCT(home_score INTEGER, away_score INTEGER, probability DOUBLE)[];
ALTER TABLE team_forecasts ADD COLUMN projected_points DOUBLE;
ALTER TABLE forecast_sets ADD COLUMN fingerprint VARCHAR;
ALTER TABLE forecast_sets ADD COLUMN track_record JSON;

CREATE TABLE odds_sets (
    odds_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    as_of DATE NOT NULL,
    newest_as_of DATE NOT NULL,
    simulations INTEGER NOT NULL,
    outcome_titles JSON NOT NULL,
    stakes JSON NOT NULL,
    fingerprint VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL
);

CREATE TABLE team_outlooks (
    odds_id INTEGER NOT NULL,
    team_id VARCHAR NOT NULL,
    team VARCHAR NOT NULL,
    forecast_rating DOUBLE NOT NULL,
    projected_wins DOUBLE NOT NULL,
    projected_losses DOUBLE NOT NULL,
    projected_ties DOUBLE NOT NULL,
    projected_points DOUBLE,
    games_left INTEGER NOT NULL,
    remaining_schedule DOUBLE
);

CREATE TABLE team_odds (
    odds_id INTEGER NOT NULL,
    team_id VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    probability DOUBLE NOT NULL,
    is_settled BOOLEAN NOT NULL
);
