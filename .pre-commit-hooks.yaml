- id: riglint
  name: riglint
  description: Finds shear, area drift and wrong pivots in animation rigs. Needs riglint on the PATH.
  entry: riglint check --skip-non-rigs
  language: system
  files: (?i)\.(glb|gltf|vrm|fbx|json)$
  require_serial: true # riglint uses every core itself
