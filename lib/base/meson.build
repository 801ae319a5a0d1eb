base_sources = files(
  'context.c',
  'file.c',
  'machine.c',
  'memory.c',
  'names.c',
  'parallel.c',
  'public.c',
  'sheet.c',
  'text.c',
)
base_dependencies = [
  dependency('threads'),
  dependency('zlib'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('m', required: false),
]
