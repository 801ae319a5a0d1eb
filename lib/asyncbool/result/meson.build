sources += files(
  'order.c',
  'result.c',
  'writer.c',
)
