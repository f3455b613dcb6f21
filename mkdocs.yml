site_name: Football betting simulator
use_directory_urls: false
theme:
  font: false
  features: [content.code.copy, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
markdown_extensions:
  - pymdownx.superfences
  - toc:
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}} # the anchors that forges make
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            filters: ["!^_", "!^model_config$"]
            heading_level: 3
            members_order: source
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            separate_signature: true
            show_signature_annotations: true
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - How to:
      - systems.md
      - try-a-model.md
      - bring-your-data.md
      - judging.md
      - paper-betting.md
      - tutorial.md
  - Reading the results:
      - verdicts.md
      - report.md
      - assumptions.md
      - results.md
      - classic-study.md
  - Reference:
      - scenarios.md
      - commands.md
      - conditions.md
      - markets.md
      - staking.md
      - sweeps.md
      - predicting.md
      - bet-logs.md
      - data.md
      - sources.md
      - quotes.md
      - joining.md
      - features.md
      - committees.md
      - cache.md
      - plugins.md
      - api.md
      - glossary.md
  - Models:
      - models/README.md
      - models/goals.md
      - models/fuzzy.md
      - models/svr.md
      - models/classifiers.md
      - models/closing-line.md
      - models/baselines.md
      - models/ranking.md
  - The engine:
      - architecture.md
      - performance.md
