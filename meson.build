project('asyncbool', 'c',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DBASE_VERSION="@0@"'.format(meson.project_version()),
  # Fused multiply-adds would make results depend on the vector width.
  '-ffp-contract=off',
  cc.get_supported_arguments(
    # GCC would move scalar minima and maxima into vector registers, and slow the search.
    '-mno-stv',
    '-fno-math-errno', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
    '-Wformat=2', '-Wvla', '-Wno-psabi',
  ),
  language: 'c',
)

# The x87 unit rounds twice, which the error bounds do not allow for.
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

public_include = include_directories('include')

subdir('include')
subdir('lib')
subdir('pkgconfig')
# A project that embeds this one needs neither the commands nor their dependencies.
if meson.is_subproject()
  subdir_done()
endif
subdir('tools')
if get_option('python')
  subdir('bindings/python')
  subdir_done()
endif
if get_option('tests')
  subdir('tests')
endif
if get_option('benchmarks')
  subdir('bench')
endif
