test_programs += {
  'name': 'absorption',
  'sources': files('absorption.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
test_programs += {
  'name': 'fallbacks',
  'sources': files('fallbacks.c'),
  'dependencies': [asyncbool_private_dep],
}
test_programs += {
  'name': 'push',
  'sources': files('push.c') + naive_sources,
  'dependencies': [asyncbool_private_dep],
}
