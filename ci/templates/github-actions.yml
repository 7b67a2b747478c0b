# Copy to .github/workflows/riglint.yml, and set RIGLINT_GIT_URL below.
name: riglint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  # For code scanning, the last step below:
  # security-events: write
  # actions: read # which the upload needs in a private repository

env:
  # SET THIS to the git URL of riglint's source. Write it here, since a pull request from a fork is given no
  # repository variables.
  RIGLINT_GIT_URL: ""
  # A tag or branch of that repository; empty for its default branch.
  RIGLINT_GIT_REF: ""

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true # the files themselves, not their pointers
          submodules: recursive # they may hold rigs; a private one needs a `token` that can read it
          fetch-depth: 0 # riglint reads the commit that the branch started from

      - name: Fetch riglint
        id: source
        run: |
          : "${RIGLINT_GIT_URL:?set RIGLINT_GIT_URL at the top of this workflow}"
          git clone --depth 1 ${RIGLINT_GIT_REF:+--branch "$RIGLINT_GIT_REF"} "$RIGLINT_GIT_URL" "$RUNNER_TEMP/riglint"
          echo "commit=$(git -C "$RUNNER_TEMP/riglint" rev-parse HEAD)" >>"$GITHUB_OUTPUT"
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends g++ cmake ninja-build libcli11-dev nlohmann-json3-dev \
            libfmt-dev libglm-dev libtomlplusplus-dev zlib1g-dev libdraco-dev libmeshoptimizer-dev rapidjson-dev \
            libutf8proc-dev libstb-dev libwebp-dev libyaml-dev libxxhash-dev libboost-dev

      - uses: actions/cache/restore@v5
        id: cache
        with:
          path: ${{ runner.temp }}/riglint-build/riglint
          key: riglint-ubuntu-24.04-${{ steps.source.outputs.commit }}

      - name: Build riglint
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          cmake -S "$RUNNER_TEMP/riglint" -B "$RUNNER_TEMP/riglint-build" -G Ninja -DCMAKE_UNITY_BUILD=ON
          cmake --build "$RUNNER_TEMP/riglint-build" --target riglint

      # Saved now, since a job that finds a fault would not save it at its end.
      - uses: actions/cache/save@v5
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/riglint-build/riglint
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Fetch the old rigs
        env:
          BEFORE: ${{ github.event.before }}
        run: |
          # A pull request is checked out merged into its target, which is the first parent. The event's base may
          # be older, and the target's later faults would then be put down to the pull request.
          start=$BEFORE
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then start=HEAD^1; fi
          # A first or a forced push may have no commit before it.
          for ref in "$start" HEAD^ HEAD; do
            if old=$(git merge-base "$ref" HEAD 2>/dev/null); then break; fi
          done
          git lfs fetch origin "$old"
          git submodule foreach --quiet --recursive git lfs pull
          echo "OLD=$old" >>"$GITHUB_ENV"

      - name: Show what changed in the rigs
        run: |
          # This is for the reviewer to read. The next step decides.
          "$RUNNER_TEMP/riglint-build/riglint" diff --against "$OLD" --format github \
            --report markdown="$GITHUB_STEP_SUMMARY" --report html="$RUNNER_TEMP/riglint-diff.html" || true

      - name: Lint the rigs
        run: |
          # A pull request lints what it changes, and a push lints everything.
          flags=()
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then flags+=(--changed "$OLD"); fi
          # Only what is new or worse fails.
          if [ -f riglint-baseline.json ]; then
            flags+=(--baseline riglint-baseline.json)
          else
            flags+=(--baseline-ref "$OLD")
          fi
          "$RUNNER_TEMP/riglint-build/riglint" check . "${flags[@]}" --format github \
            --report markdown="$GITHUB_STEP_SUMMARY" --report html="$RUNNER_TEMP/riglint.html" \
            --report sarif="$RUNNER_TEMP/riglint.sarif"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: riglint
          path: |
            ${{ runner.temp }}/riglint.html
            ${{ runner.temp }}/riglint-diff.html
            ${{ runner.temp }}/riglint.sarif

      # For code scanning, uncomment the two permissions at the top, and this step. It is for
      # pushes only, because the report of a change would close the alerts of every other file. Keep a
      # baseline file with it, even one with no findings, or each push would close the alerts of the one before.
      # - uses: github/codeql-action/upload-sarif@v4
      #   if: ${{ !cancelled() && github.event_name == 'push' }}
      #   with:
      #     sarif_file: ${{ runner.temp }}/riglint.sarif
