- id: riglint
  name: riglint
  description: Finds shear, area drift and wrong pivots in rigs, scenes and prefabs. Needs riglint on the PATH.
  entry: riglint check --skip-non-rigs
  language: system
  # No filter on files: a buffer, a clip, an image, a .meta or riglint.toml changes the rigs that depend on it.
  require_serial: true # riglint uses every core itself
