sources += files(
  'analysis.c',
  'course.c',
  'explicit.c',
  'groups.c',
  'options.c',
  'outcomes.c',
  'ranking.c',
  'reach.c',
  'result.c',
  'sampled.c',
  'shares.c',
  'strata.c',
)
