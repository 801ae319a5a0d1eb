sources += files(
  'reprogram.c',
  'stored_rows.c',
  'subcontext.c',
  'coupling.c',
  'fingerprint.c',
  'setup.c',
  'records.c',
  'row.c',
  'run.c',
  'screen.c',
  'targets.c',
  'timed.c',
)
