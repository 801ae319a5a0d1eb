sources += files(
  'absorb.c',
  'chain.c',
  'component.c',
  'factors.c',
  'krylov.c',
  'levels.c',
  'levels_solve.c',
  'lumping.c',
  'market.c',
  'pass.c',
  'refine.c',
  'rows.c',
  'spread.c',
  'tiling.c',
)
kernels += files(
  'elimination_kernel.c',
  'krylov_kernel.c',
  'relax_kernel.c',
  'slices_kernel.c',
  'substitute_kernel.c',
  'tiling_kernel.c',
)

# SuiteSparse has pkg-config files from version 7.2 on; before that, its headers have a folder.
foreach name : ['UMFPACK', 'CHOLMOD']
  found = dependency(name, method: 'pkg-config', required: false)
  if not found.found()
    found = cc.find_library(name.to_lower())
  endif
  dependencies += found
endforeach
if not cc.has_header('umfpack.h', dependencies: dependencies)
  cc.has_header('suitesparse/umfpack.h', required: true)
  dependencies += declare_dependency(compile_args: '-DAB_SUITESPARSE_FOLDER')
endif
