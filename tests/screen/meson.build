test_programs += {
  'name': 'screen',
  'sources': files('oracle.c', 'screen.c', '../engines/coverage.c', '../engines/starts.c', '../support/states.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
