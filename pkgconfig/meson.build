# How other projects find each library: NAME.pc for pkg-config, and a package for CMake.
descriptions = {
  'asyncbool': 'Exact long-run behaviour of asynchronous Boolean networks',
  'noisystate': 'On/off states and Boolean rules from noisy expression data',
}

foreach name, description : descriptions
  # Meson lists what the library links as its private requirements.
  import('pkgconfig').generate(get_variable(name + '_library'), description: description)

  values = {
    'name': name,
    'version': meson.project_version(),
    'major': meson.project_version().split('.')[0],
    'libdir': get_option('prefix') / get_option('libdir'),
    'includedir': get_option('prefix') / get_option('includedir'),
    'pointer_size': cc.sizeof('void *'),
  }
  foreach file : ['config', 'config-version']
    configure_file(input: file + '.cmake.in', output: '@0@-@1@.cmake'.format(name, file),
      configuration: values, install_dir: get_option('libdir') / 'cmake' / name,
      install_tag: 'devel')
  endforeach
endforeach
