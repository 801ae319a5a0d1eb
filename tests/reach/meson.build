test_programs += {
  'name': 'reach',
  'sources': files('methods.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
