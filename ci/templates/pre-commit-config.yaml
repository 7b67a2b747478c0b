# Copy into .pre-commit-config.yaml, and run `pre-commit install`. It needs riglint on the PATH.
repos:
  - repo: local
    hooks:
      - id: riglint
        name: riglint
        entry: riglint check --skip-non-rigs
        # To pass the faults that a rig already has, one of:
        # args: [--baseline-ref, HEAD]
        # args: [--baseline, riglint-baseline.json]
        language: system
        files: (?i)\.(glb|gltf|vrm|fbx|json)$
        require_serial: true # riglint uses every core itself
