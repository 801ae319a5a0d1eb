sources = []
kernels = []
dependencies = []

# A folder uses only those before it.
subdir('network')
subdir('result')
subdir('subspace')
subdir('reduce')
subdir('symbolic')
subdir('wiring')
subdir('formats')
subdir('graph')
subdir('plan')
subdir('synchronous')
subdir('sampling')
subdir('markov')
subdir('operational')
subdir('export')
subdir('dynamics')
subdir('reach')
subdir('decompose')
subdir('analysis')
subdir('screen')
subdir('control')
subdir('questions')

libraries += {'asyncbool': {
  'sources': sources,
  'kernels': kernels,
  'dependencies': dependencies,
}}
