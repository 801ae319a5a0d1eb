test_programs += {
  'name': 'synchronous',
  'sources': files('synchronous.c', '../engines/starts.c', '../support/states.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
