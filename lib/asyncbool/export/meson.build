sources += files(
  'dynamics.c',
  'interactions.c',
  'exporter.c',
  'succession.c',
  'summary.c',
)
