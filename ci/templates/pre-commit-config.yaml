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
        files: (?i)\.(glb|gltf|vrm|fbx|json)$
        require_serial: true # riglint uses every core itself
