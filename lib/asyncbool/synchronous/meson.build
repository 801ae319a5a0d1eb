sources += files(
  'basins.c',
  'compose.c',
  'cycles.c',
  'images.c',
  'listing.c',
  'orbits.c',
  'search.c',
  'table.c',
  'unrolling.c',
  'update.c',
)
