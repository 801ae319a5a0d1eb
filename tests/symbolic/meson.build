test_programs += {
  'name': 'symbolic',
  'sources': files('diagrams.c', 'limits.c', 'oracle.c', 'spans.c', 'succession.c', 'suites.c',
    'traps.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
