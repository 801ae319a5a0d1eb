sources += files(
  'activity.c',
  'attractor_start.c',
  'fundamental.c',
  'matrix.c',
  'passage.c',
  'places.c',
  'product.c',
  'response.c',
  'sensitivity.c',
  'sparse_steps.c',
  'steps.c',
  'switch.c',
  'turns.c',
  'uniformise.c',
)
kernels += files('product_kernel.c', 'steps_kernel.c')
