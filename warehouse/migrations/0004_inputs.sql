ALTER TABLE snapshot_methods ADD COLUMN bubble INTEGER;
ALTER TABLE standing_sets ADD COLUMN missing_names VARCHAR[];
ALTER TABLE standing_sets ADD COLUMN progress VARCHAR;
ALTER TABLE reading_revisions ADD COLUMN start_time VARCHAR;

CREATE TABLE audits (
    run_id INTEGER NOT NULL,
    league VARCHAR NOT NULL,
    season INTEGER NOT NULL,
    audit VARCHAR NOT NULL,
    is_passed BOOLEAN NOT NULL,
    message VARCHAR
);

CREATE TABLE poll_ranks (
    standings_id INTEGER NOT NULL,
    poll VARCHAR NOT NULL,
    as_of DATE,
    team_id VARCHAR NOT NULL,
    rank INTEGER NOT NULL
);

ALTER TABLE reading_revisions ADD COLUMN shootout_score VARCHAR;
ALTER TABLE odds_sets ADD COLUMN opponents VARCHAR;
ALTER TABLE odds_sets ADD COLUMN fields VARCHAR;
