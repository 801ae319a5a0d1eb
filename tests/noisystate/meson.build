test_programs += {
  'name': 'noisystate',
  'sources': files('kernels.c', 'library.c', 'methods.c', 'posterior.c', 'suites.c'),
  'dependencies': [noisystate_private_dep],
}

# The command, and the library against its NumPy oracles.
noisystate_pytest = find_program('pytest', 'pytest-3', required: false)
noisystate_infer = executable('noisystate-infer', '../../bench/programs/noisystate_infer.c',
  dependencies: noisystate_private_dep)
if noisystate_pytest.found()
  test('noisystate-command', noisystate_pytest, args: ['-q', meson.current_source_dir()],
    depends: [commands['asyncbool'], commands['noisystate'], noisystate_infer], timeout: 900,
    env: {
      'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': meson.project_source_root() / 'tests' / 'command',
      'ASYNCBOOL': commands['asyncbool'].full_path(),
      'NOISYSTATE': commands['noisystate'].full_path(),
      'NOISYSTATE-INFER': noisystate_infer.full_path(),
    })
endif
