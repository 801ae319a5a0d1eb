test_programs += {
  'name': 'control',
  'sources': files('control.c', '../screen/oracle.c', '../engines/starts.c', '../support/states.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
