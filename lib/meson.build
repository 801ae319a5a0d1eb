# Each library's folder lists its sources; the loop below builds them all the same way.
libraries = {}
subdir('base')
subdir('asyncbool')
subdir('noisystate')

# Kernel files are compiled once for each of these, and picked at run time (base/simd.h).
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2,
    'avx512': avx2 + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
endif

has_version_scripts = host_machine.system() not in ['darwin', 'windows', 'cygwin']

foreach name, spec : libraries
  settings = {
    'include_directories': [public_include, include_directories('.', name)],
    'dependencies': base_dependencies + spec['dependencies'],
    'gnu_symbol_visibility': 'hidden',
  }
  defines = ['-DBASE_FOR_' + name.to_upper()]

  parts = [static_library(name + '-core', base_sources, spec['sources'],
    c_args: defines, kwargs: settings)]
  if spec['kernels'].length() > 0
    foreach set, flags : instruction_sets
      parts += static_library(name + '-' + set, spec['kernels'],
        c_args: defines + flags + ['-DBASE_SIMD_SET=' + set], kwargs: settings)
    endforeach
  endif

  # The soname ends in the major version (doc/abi.md).
  script = meson.project_source_root() / 'abi' / name + '.map'
  built = library(name, link_whole: parts, version: meson.project_version(), install: true,
    link_args: has_version_scripts ? ['-Wl,--version-script=' + script] : [],
    link_depends: script, kwargs: settings)

  public = declare_dependency(link_with: built, include_directories: public_include)
  meson.override_dependency(name, public)
  set_variable(name + '_dep', public)
  set_variable(name + '_library', built)
  # For tests that reach private functions.
  set_variable(name + '_private_dep', declare_dependency(link_with: parts, compile_args: defines,
    include_directories: settings['include_directories'], dependencies: settings['dependencies']))
endforeach
