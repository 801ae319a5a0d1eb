foreach name : ['questions', 'rare', 'reached', 'reduced', 'sampled']
  test_programs += {
    'name': name,
    'sources': files(name + '.c', 'coverage.c', 'misleading.c', 'starts.c') + naive_sources,
    'dependencies': [asyncbool_private_dep],
  }
endforeach
