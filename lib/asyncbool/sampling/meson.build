sources += files(
  'census.c',
  'dwell.c',
  'settle.c',
  'survey.c',
  'timeline.c',
  'walker.c',
)
kernels += files('walker_kernel.c')
