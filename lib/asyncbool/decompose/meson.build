sources += files(
  'cache.c',
  'choices.c',
  'decompose.c',
  'estimate.c',
  'leaves.c',
  'rules.c',
  'sums.c',
)
