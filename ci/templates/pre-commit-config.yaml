# Copy into .pre-commit-config.yaml, and run `pre-commit install`. It needs riglint on the PATH.
repos:
  - repo: local
    hooks:
      - id: riglint
        name: riglint
        entry: riglint check --skip-non-rigs
        # To pass the faults that a rig already has, name a baseline in riglint.toml, or use:
        # args: [--baseline-ref, HEAD]
        language: system
        # No filter on files: a buffer, a clip, an image, a .meta or riglint.toml changes the rigs that depend on it.
        require_serial: true # riglint uses every core itself
