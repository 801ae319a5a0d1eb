sources += files(
  'decision.c',
  'engine.c',
  'explain.c',
  'fit.c',
  'loops.c',
  'map.c',
  'map_pairs.c',
  'map_query.c',
  'naming.c',
  'reach.c',
  'result.c',
  'signs.c',
  'states.c',
  'sufficient.c',
  'symbolic.c',
  'table.c',
)
kernels += files('map_kernel.c')
