test_programs += {
  'name': 'formats',
  'sources': naive_sources + files('metadata.c', 'reading.c', 'refusing.c', 'snapshots.c', 'suites.c',
    'writing.c', '../support/states.c'),
  'dependencies': [asyncbool_private_dep],
}
