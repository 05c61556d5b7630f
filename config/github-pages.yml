# Written by `rams init --github`. Every night it rates the leagues in rams.toml, and publishes
# their site to GitHub Pages.
#
# The archive is kept between nights in a draft release named rams-archive. A draft never expires,
# and only those who may push can see it. Do not publish or delete that release.
name: ratings

on:
  schedule:
    - cron: "17 11 * * *" # in UTC. GitHub is busiest on the hour
  workflow_dispatch:

concurrency: ratings

permissions:
  contents: write # for the draft release
  pages: write
  id-token: write

jobs:
  update:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    defaults:
      run:
        shell: bash
    env:
      RAMS_SOURCE: ${{ vars.RAMS_SOURCE{% if source %} || '<{ source }>'{% endif %} }}
      DATA_DIR: <{ data_dir }> # as in rams.toml
      GH_REPO: ${{ github.repository }}
      SAVED: '[.assets[] | select(.state == "uploaded") | .name] | sort'
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: pip install "${RAMS_SOURCE:?must be a variable of the repository, and name what pip installs}"

      # If this fails, nothing is run or saved.
      - name: Restore the archive
        id: restore
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          releases=$(gh release list --limit 1000 --json tagName --jq '.[].tagName')
          if ! grep -qx rams-archive <<< "$releases"; then
            gh release create rams-archive --draft --title "Archive of the ratings" \
              --notes "The nightly workflow keeps its archive here. Leave this a draft."
            echo "::warning::No archive was saved, so a new one begins."
            exit
          fi
          newest=$(gh release view rams-archive --json assets --jq "$SAVED | last // empty")
          if [ -n "$newest" ]; then
            gh release download rams-archive --pattern "$newest" --dir "$RUNNER_TEMP"
            mkdir -p "$DATA_DIR"
            tar -xzf "$RUNNER_TEMP/$newest" -C "$DATA_DIR"
            rams restore
            echo "file=$newest" >> "$GITHUB_OUTPUT"
          fi

      - name: Run
        env:
          RAMS_WEBHOOK_URL: ${{ secrets.RAMS_WEBHOOK_URL }}
          CFBD_API_KEY: ${{ secrets.CFBD_API_KEY }}{% for name in secrets %}
          <{ name }>: ${{ secrets.<{ name }> }}{% endfor %}
        run: rams run

      # A run in which one league failed has still brought the others up to date.
      - name: Save the archive
        id: save
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
          RESTORED: ${{ steps.restore.outputs.file }}
        run: |
          newest=$(gh release view rams-archive --json assets --jq "$SAVED | last // empty")
          if [ "$newest" != "$RESTORED" ]; then
            echo "The saved archive is not the one that was restored, so it is left as it is."
            exit 1
          fi
          file="$RUNNER_TEMP/rams-$(date -u +%Y%m%dT%H%M%S).tar.gz"
          mkdir -p "$DATA_DIR/raw" "$DATA_DIR/answers"
          tar -czf "$file" -C "$DATA_DIR" rams.duckdb raw answers
          gh release upload rams-archive "$file"
          # The last seven stay, to go back to.
          gh release view rams-archive --json assets --jq "$SAVED | .[:-7][]" | while read -r old; do
            gh release delete-asset rams-archive "$old" --yes
          done

      - name: Write the site and the lake
        id: site
        if: ${{ !cancelled() && steps.save.outcome == 'success' }}
        run: rams report --public --out "$RUNNER_TEMP/public"
      - id: upload
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/public
      - id: deploy
        if: ${{ !cancelled() && steps.upload.outcome == 'success' }}
        uses: actions/deploy-pages@v4

      # GitHub tells you of a failure here, which a stalled feed is too.
      - name: Status
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        run: rams status
