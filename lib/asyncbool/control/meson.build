sources += files(
  'candidates.c',
  'cases.c',
  'certain.c',
  'cone.c',
  'constants.c',
  'explain.c',
  'interventions.c',
  'path.c',
  'proof.c',
  'quick.c',
  'recurrence.c',
  'witness.c',
)
