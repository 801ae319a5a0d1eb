sources += files(
  'budget.c',
  'explore.c',
  'options.c',
  'plan.c',
  'request.c',
)
