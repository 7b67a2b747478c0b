# Copy into .gitlab-ci.yml, or include it from there, and set RIGLINT_GIT_URL below.
riglint:
  image: debian:12
  variables:
    # SET THIS to the git URL of riglint's source. Write it here, since a merge request from a fork runs without
    # the project's CI/CD variables.
    RIGLINT_GIT_URL: ""
    RIGLINT_GIT_REF: "" # a tag or branch of that repository; empty for its default branch
    GIT_DEPTH: "0" # riglint reads the commit that the branch started from
    GIT_SUBMODULE_STRATEGY: recursive # they may hold rigs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache:
    key: riglint-debian-12
    paths: [.riglint]
    when: always
  before_script:
    - |
      : "${RIGLINT_GIT_URL:?set RIGLINT_GIT_URL in the variables of this job}"
      apt-get update -qq
      apt-get install -y -qq --no-install-recommends ca-certificates git git-lfs g++ cmake ninja-build libcli11-dev \
        nlohmann-json3-dev libfmt-dev libglm-dev libtomlplusplus-dev zlib1g-dev libdraco-dev libmeshoptimizer-dev \
        libutf8proc-dev rapidjson-dev libstb-dev libwebp-dev libyaml-dev libxxhash-dev libboost1.81-dev
    - |
      # The files themselves, not their pointers.
      git config --global --add safe.directory '*' # the project and its submodules
      git lfs install --local
      git lfs pull
      git submodule foreach --quiet --recursive 'git lfs install --local && git lfs pull'
    - |
      git clone --depth 1 ${RIGLINT_GIT_REF:+--branch "$RIGLINT_GIT_REF"} "$RIGLINT_GIT_URL" /tmp/riglint
      riglint=.riglint/$(git -C /tmp/riglint rev-parse HEAD)
      if [ ! -x "$riglint" ]; then
        cmake -S /tmp/riglint -B /tmp/riglint-build -G Ninja -DCMAKE_UNITY_BUILD=ON
        cmake --build /tmp/riglint-build --target riglint
        rm -rf .riglint
        install -D /tmp/riglint-build/riglint "$riglint"
      fi
  script:
    - |
      # A merged results pipeline holds the target's later commits too, whose faults are not the merge request's.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      # A first or a forced push may have no commit before it.
      for ref in "$base" "${CI_COMMIT_BEFORE_SHA:-}" HEAD^ HEAD; do
        if old=$(git merge-base "$ref" HEAD 2>/dev/null); then break; fi
      done
      git lfs fetch origin "$old"
    - |
      # This is for the reviewer to read. The next command decides.
      "$riglint" diff --against "$old" --report markdown=riglint-diff.md --report html=riglint-diff.html || true
    - |
      # A merge request lints what it changes, and the default branch lints everything.
      set -- --report junit=riglint-junit.xml --report gitlab=riglint-quality.json --report html=riglint.html \
        --report markdown=riglint.md
      if [ -n "$base" ]; then set -- "$@" --changed "$base"; fi
      # Only what is new or worse fails.
      if [ -f riglint-baseline.json ]; then
        set -- "$@" --baseline riglint-baseline.json
      else
        set -- "$@" --baseline-ref "$old"
      fi
      "$riglint" check . "$@"
  artifacts:
    when: always
    expose_as: riglint report
    paths: [riglint.html, riglint-diff.html, riglint.md, riglint-diff.md] # GitLab has no summary of a job
    reports:
      junit: riglint-junit.xml
      codequality: riglint-quality.json
