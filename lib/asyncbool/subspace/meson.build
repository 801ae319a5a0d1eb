sources += files(
  'cubes.c',
  'subspace.c',
  'ternary.c',
)
