ALTER TABLE snapshot_methods ADD COLUMN bubble INTEGER;
ALTER TABLE standing_sets ADD COLUMN missing_names VARCHAR[];
ALTER TABLE standing_sets ADD COLUMN progress VARCHAR;
ALTER TABLE reading_revisions ADD COLUMN start_time VARCHAR;

-- A table that was frozen with a committee's field had this among its rules.
UPDATE standing_sets SET setup = json_merge_patch(setup, '{"rules": {"is_field": null}}')
WHERE json_exists(setup, '$.rules.is_field');
