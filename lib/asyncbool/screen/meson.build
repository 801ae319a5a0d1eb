sources += files(
  'subcontext.c',
  'certain.c',
  'fingerprint.c',
  'interventions.c',
  'proof.c',
  'setup.c',
  'records.c',
  'run.c',
  'screen.c',
  'targets.c',
  'witness.c',
)
