# The wheel: three packages, and a private copy of each library and command. It needs no Python
# headers, so one wheel serves every version of Python.
python = import('python').find_installation(modules: ['cffi'])
site = python.get_install_dir(pure: false)
in_core = {'install': true, 'install_dir': site / '_asyncbool_core', 'install_tag': 'python-runtime'}

foreach name, spec : libraries
  library = get_variable(name + '_private_dep').as_link_whole()
  shared_module(name, name_prefix: 'lib', name_suffix: 'so', kwargs: in_core, dependencies: library)
  # The library is linked in, so no search path can put another version in its place.
  executable(name + '-command', objects: commands[name].extract_all_objects(recursive: true),
    dependencies: [library, cli_dep.partial_dependency(link_args: true, links: true)],
    kwargs: in_core)
  custom_target(output: name + '_ffi.py', depfile: name + '_ffi.d', kwargs: in_core,
    input: files('declare.py', '../../include' / name / name + '.h'),
    command: [python, '@INPUT0@', '@OUTPUT@', '@INPUT1@', '@DEPFILE@'])
endforeach

shared_module('suitesparse', 'suitesparse.c', name_suffix: 'so', kwargs: in_core,
  install_rpath: suitesparse_path,
  dependencies: [
    suitesparse,
    asyncbool_private_dep.partial_dependency(compile_args: true, includes: true),
  ])

foreach package : ['_asyncbool_core', 'asyncbool', 'noisystate']
  install_subdir(package, install_dir: site, install_tag: 'python-runtime',
    exclude_directories: ['__pycache__'])
endforeach
