# `.ci/run manual` builds this site. A broken link or anchor, or a page missing from `nav`, fails it.
site_name: asyncbool
docs_dir: doc
site_dir: build-ci/manual
use_directory_urls: false  # so that pages open from disk, and <img> paths hold
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another site
  navigation_depth: 2
extra_css: [site.css]
hooks: [.ci/manual_hooks.py]
nav:
  - Home: index.md
  - Begin here:
      - concepts.md
      - Tutorial: tutorial.md
      - Installing: install.md
      - case-studies.md
      - limits.md
  - The command:
      - Commands and options: command.md
      - results.md
      - export.md
  - Your model:
      - formats.md
      - maboss.md
      - starts-and-mutants.md
      - priorities.md
  - Questions:
      - large-networks.md
      - trap-spaces.md
      - synchronous.md
      - time-and-weights.md
      - Paths: paths.md
      - succession.md
      - operational.md
      - screens.md
      - reprogramming.md
  - Expression data:
      - noisystate: noisystate.md
      - expression-tables.md
      - learned-rules.md
  - Python, R and C:
      - python-tutorial.md
      - Python reference: python.md
      - r-tutorial.md
      - R reference: r.md
      - C and C++: libraries.md
      - libasyncbool reference: api/asyncbool.md
      - libnoisystate reference: api/noisystate.md
      - abi.md
  - Measurements:
      - performance.md
      - Each model: measurements.md
  - For maintainers:
      - architecture.md
      - development.md
      - internals/bindings.md
      - Releasing: internals/releasing.md
      - Exact answers: internals/exact.md
      - internals/parts.md
      - Symbolic searches: internals/symbolic.md
      - Sampling: internals/sampling.md
      - Screens: internals/screens.md
      - internals/noisystate.md
      - internals/format-checks.md
