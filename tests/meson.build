check_dep = dependency('check')
test_include = include_directories('.')
test_environment = {
  'SOURCE_DIR': meson.project_source_root(),
  'CK_DEFAULT_TIMEOUT': meson.is_cross_build() ? '1200' : '120',
}

# Each folder adds {'name', 'sources', 'dependencies'}: one Check program, run by support/main.c.
# It may add 'needs' (targets), an 'environment', and a 'priority' with which a long one starts early.
test_programs = []
naive_sources = files('support/naive.c')
subdir('base')
subdir('control')
subdir('dynamics')
subdir('engines')
subdir('formats')
subdir('fuzz')
subdir('graph')
subdir('network')
subdir('noisystate')
subdir('operational')
subdir('markov')
subdir('reach')
subdir('screen')
subdir('symbolic')
subdir('synchronous')
subdir('tools')
subdir('trust')

foreach program : test_programs
  test(program['name'],
    executable('test-' + program['name'], 'support/files.c', 'support/main.c', program['sources'],
      dependencies: [check_dep] + program['dependencies'], include_directories: test_include),
    env: test_environment + program.get('environment', {}), depends: program.get('needs', []),
    priority: program.get('priority', 0), timeout: 900)
endforeach

# The commands, through pytest: every test_*.py in command/.
pytest = find_program('pytest', 'pytest-3', required: false)
command_environment = {'PYTHONDONTWRITEBYTECODE': '1', 'SANITIZERS': get_option('b_sanitize')}
command_environment += {'PAPER': paper_example.full_path()}
polled = executable('asyncbool-polled', 'command/clock.c',
  objects: commands['asyncbool'].extract_all_objects(recursive: true),
  dependencies: [asyncbool_dep, cli_dep.partial_dependency(link_args: true, links: true)])
command_environment += {'POLLED': polled.full_path()}
command_programs = [paper_example, polled]
foreach name, program : commands
  command_environment += {name.to_upper(): program.full_path()}
  command_programs += program
endforeach
if not pytest.found()
  warning('The commands will not be tested, since pytest is missing')
elif commands.has_key('asyncbool')
  test('command', pytest, args: ['-q', meson.current_source_dir() / 'command'],
    depends: command_programs, env: command_environment, timeout: 900, priority: 1)
endif
