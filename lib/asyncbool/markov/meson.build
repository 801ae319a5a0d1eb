sources += files(
  'absorb.c',
  'chain.c',
  'component.c',
  'factors.c',
  'krylov.c',
  'multigrid.c',
  'multigrid_solve.c',
  'lumping.c',
  'market.c',
  'pass.c',
  'push.c',
  'refine.c',
  'rows.c',
  'spread.c',
  'suitesparse.c',
  'tiling.c',
)
kernels += files(
  'elimination_kernel.c',
  'krylov_kernel.c',
  'push_kernel.c',
  'relax_kernel.c',
  'slices_kernel.c',
  'substitute_kernel.c',
  'tiling_kernel.c',
)

# SuiteSparse is loaded at run time (suitesparse.h), so the build takes only its headers. It has
# pkg-config files from version 7.2 on; before that, its headers have a folder.
suitesparse_path = ''
suitesparse = []
foreach name : ['UMFPACK', 'CHOLMOD']
  found = dependency(name, method: 'pkg-config', required: false)
  if found.found()
    dependencies += found.partial_dependency(compile_args: true, includes: true)
    suitesparse_path = found.get_variable('libdir') + '/'
    suitesparse += found
  elif get_option('python')
    suitesparse += cc.find_library(name.to_lower())
  endif
endforeach
dependencies += [
  cc.find_library('dl', required: false),
  declare_dependency(compile_args: '-DAB_SUITESPARSE_PATH="@0@"'.format(suitesparse_path)),
]
if get_option('python')
  dependencies += declare_dependency(
    compile_args: '-DAB_SUITESPARSE_FILE="$ORIGIN/libsuitesparse.so"')
endif
if not cc.has_header('umfpack.h', dependencies: dependencies)
  cc.has_header('suitesparse/umfpack.h', required: true)
  dependencies += declare_dependency(compile_args: '-DAB_SUITESPARSE_FOLDER')
endif
