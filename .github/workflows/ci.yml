name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep downloaded models
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/lyra
            ~/.cache/huggingface
          key: models-${{ hashFiles('src/lyra/llm/**') }}
          restore-keys: models-
      - run: .ci/run
