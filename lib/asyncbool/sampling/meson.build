sources += files(
  'absorption.c',
  'average_apart.c',
  'incremental.c',
  'likelihood.c',
  'mixing.c',
  'probes.c',
  'retrace.c',
  'sample.c',
  'share_runs.c',
  'snapshot.c',
  'tail.c',
  'tally.c',
  'time_average.c',
  'time_course.c',
  'unusual.c',
  'walker.c',
)
kernels += files('walker_kernel.c')
