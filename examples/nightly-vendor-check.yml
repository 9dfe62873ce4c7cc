# Copy to .github/workflows/. docs/guides/baselines.md says how to record zep-baseline.json.
name: Nightly vendor check

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  zep:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install memock
        env:
          MEMOCK_SOURCE: ${{ vars.MEMOCK_SOURCE }}
        run: pip install "$MEMOCK_SOURCE"
      # It only reads. On a project of its own, add --write here and when you record.
      # To check only what you use, add --used-by with a file from pytest --memock-record.
      # A finding can quote your account's data, so mind who can read the job's page and artifacts.
      # With exec, a cancelled job's signal reaches memock, which then removes what it made.
      - name: Check Zep
        env:
          ZEP_API_KEY: ${{ secrets.ZEP_API_KEY }}
        run: >
          exec memock check https://api.getzep.com --api zep-v4 --baseline zep-baseline.json
          --markdown "$GITHUB_STEP_SUMMARY" --junit reports/junit.xml --html reports/report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: vendor-check
          path: reports/
