sources += files(
  'census.c',
  'dwell.c',
  'mixing.c',
  'probes.c',
  'settle.c',
  'survey.c',
  'tail.c',
  'timeline.c',
  'unusual.c',
  'walker.c',
)
kernels += files('walker_kernel.c')
