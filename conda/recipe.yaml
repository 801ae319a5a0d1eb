# Build with: rattler-build build --recipe conda --channel conda-forge --output-dir build-conda
package:
  name: asyncbool
  version: 0.2.0

source:
  - path: ..
    target_directory: asyncbool
  # These two are one C file each, and are linked in.
  - url: https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
    sha256: d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4
    target_directory: libcsv
  - url: https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
    sha256: 3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5
    target_directory: cjson

build:
  skip: not linux

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ stdlib('c') }}
    - meson
    - ninja
    - pkg-config
  host:
    - cffi >=1.15
    - expat
    - gmp
    - libzip
    - python
    - suitesparse
    - zlib
  run:
    - cffi >=1.15
    - matplotlib-base >=3.6
    - networkx >=2.8
    - numpy >=1.24
    - pandas >=1.5
    - python
    - scipy >=1.10
    - tqdm >=4.64

tests:
  - script: sh asyncbool/tests/packages/smoke asyncbool/examples
    files:
      source:
        - asyncbool/examples/
        - asyncbool/tests/packages/smoke

about:
  summary: Exact long-run behaviour of asynchronous Boolean networks, and their states from noisy data
  # libasyncbool loads UMFPACK and CHOLMOD.
  license: LGPL-2.1-or-later AND GPL-2.0-or-later AND MIT
  license_file:
    - asyncbool/COPYING
    - cjson/LICENSE
