site_name: driftsim
use_directory_urls: false  # So that the site can be read from the disk.
exclude_docs: |
  reference.py
  __pycache__/
theme:
  name: mkdocs
  color_mode: auto
  highlightjs: false  # It would be loaded from the network.
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Start:
      - Contents: index.md
      - tutorial.md
      - concepts.md
  - Guides: [datasets.md, own-loop.md, production.md, tau2.md, training.md, labelling.md]
  - Look up:
      - tasks.md
      - environments.md
      - faults.md
      - user.md
      - agents.md
      - models.md
      - integrations.md
      - evaluation.md
      - scoring.md
      - runs.md
      - exports.md
      - agreement.md
      - binding.md
      - delegation.md
      - extending.md
      - architecture.md
  - reference.md
  - results.md
