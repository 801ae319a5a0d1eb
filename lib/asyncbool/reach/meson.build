sources += files(
  'diagrams.c',
  'landmarks.c',
  'layers.c',
  'path.c',
  'probability.c',
  'problem.c',
  'search.c',
)
