sources += files(
  'subcontext.c',
  'coupling.c',
  'fingerprint.c',
  'setup.c',
  'records.c',
  'row.c',
  'run.c',
  'screen.c',
  'targets.c',
)
