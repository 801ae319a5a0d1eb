sources = []
kernels = []
dependencies = []

# A folder uses only those before it.
subdir('network')
subdir('subspace')
subdir('symbolic')
subdir('wiring')
subdir('formats')
subdir('graph')
subdir('sampling')
subdir('markov')
subdir('operational')
subdir('export')
subdir('dynamics')
subdir('analysis')
subdir('screen')

libraries += {'asyncbool': {
  'description': 'Exact long-run behaviour of asynchronous Boolean networks',
  'sources': sources,
  'kernels': kernels,
  'dependencies': dependencies,
}}
