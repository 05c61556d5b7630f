# Tries the live address of every built-in league, which no test may.
name: feeds

on:
  schedule:
    - cron: "43 12 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install .
      - run: rams check
        env:
          CFBD_API_KEY: ${{ secrets.CFBD_API_KEY }}
