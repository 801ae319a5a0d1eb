sources += files(
  'analysis.c',
  'explicit.c',
  'findings.c',
  'groups.c',
  'outcomes.c',
  'sampled.c',
  'shares.c',
  'strata.c',
)
