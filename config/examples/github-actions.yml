# Save as .github/workflows/ratings.yml in the repository that has your rams.toml.
# The archive lives in an S3 bucket, since Actions' caches and artifacts expire. Turn on the
# bucket's versioning. Set the variables RAMS_SOURCE (what pip installs, such as git+https://...),
# RAMS_BUCKET (such as s3://my-bucket/rams) and AWS_REGION, and the secrets named below.
# GitHub pauses the schedule of a public repository that has been idle for 60 days.
name: ratings

on:
  schedule:
    - cron: "17 11 * * *"
  workflow_dispatch:

concurrency: ratings

permissions:
  contents: read

jobs:
  update:
    runs-on: ubuntu-latest
    env:
      RAMS_SOURCE: ${{ vars.RAMS_SOURCE }}
      RAMS_BUCKET: ${{ vars.RAMS_BUCKET }}
      AWS_DEFAULT_REGION: ${{ vars.AWS_REGION }}
      AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
      AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      RAMS_WEBHOOK_URL: ${{ secrets.RAMS_WEBHOOK_URL }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "$RAMS_SOURCE"

      # If this fails, nothing is uploaded: an empty archive must never replace the real one.
      - id: download
        run: |
          aws s3 sync "${RAMS_BUCKET:?}" rams-data
          if [ -e rams-data/rams.duckdb ]; then rams restore; fi

      - run: rams run

      # A run in which one league failed has still published the others.
      - if: ${{ !cancelled() && steps.download.outcome == 'success' }}
        run: |
          aws s3 sync rams-data "$RAMS_BUCKET" --exclude "*" --include "raw/*" --size-only --delete
          aws s3 sync rams-data "$RAMS_BUCKET" --exclude "*" --include "answers/*"
          aws s3 cp rams-data/rams.duckdb "$RAMS_BUCKET/rams.duckdb"

      - if: ${{ !cancelled() && steps.download.outcome == 'success' }}
        run: rams status
