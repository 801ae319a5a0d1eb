sources += files(
  'analysis.c',
  'ancestors.c',
  'branches.c',
  'explicit.c',
  'findings.c',
  'groups.c',
  'outcomes.c',
  'reduced.c',
  'sampled.c',
  'shares.c',
  'strata.c',
)
