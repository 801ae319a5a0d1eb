sources += files(
  'cache.c',
  'choices.c',
  'decompose.c',
  'estimate.c',
  'leaves.c',
  'rules.c',
  'sampled_leaves.c',
  'sums.c',
)
