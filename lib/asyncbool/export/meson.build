sources += files(
  'dynamics.c',
  'interactions.c',
  'exporter.c',
  'summary.c',
)
