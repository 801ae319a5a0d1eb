sources += files(
  'subcontext.c',
  'fingerprint.c',
  'setup.c',
  'records.c',
  'run.c',
  'screen.c',
  'targets.c',
)
