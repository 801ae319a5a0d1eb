sources += files(
  'analysis.c',
  'explicit.c',
  'groups.c',
  'outcomes.c',
  'ranking.c',
  'result.c',
  'sampled.c',
  'shares.c',
  'strata.c',
)
