sources += files(
  'basins.c',
  'batch.c',
  'components.c',
  'csr.c',
  'dag.c',
  'graph.c',
  'hierarchy.c',
  'layout.c',
  'planes.c',
  'program.c',
  'reached.c',
  'runs.c',
  'sweep.c',
  'whole.c',
)
kernels += files('basins_kernel.c', 'closure_kernel.c', 'batch_kernel.c', 'fates_kernel.c', 'planes_kernel.c', 'program_kernel.c', 'search_kernel.c', 'tarjan_kernel.c')
