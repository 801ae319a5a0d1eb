zginml = custom_target(output: 'model.zginml',
  input: ['inputs/regulatoryGraph.ginml', 'inputs/reg2dyn_parameters', 'inputs/initialState',
    'inputs/mutant'],
  command: [find_program('python3'), '-m', 'zipfile', '-c', '@OUTPUT@', '@INPUT@'])
test_environment += {'ZGINML': zginml.full_path()}
# Without TZ, libzip's calls of mktime() reload the zone, under a lock that ThreadSanitizer misses.
test_environment += {'TZ': 'UTC0'}
trust_needs = [zginml]

localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/tr_TR')
  trust_needs += custom_target(output: 'turkish-test',
    command: [localedef, '-i', 'tr_TR', '-f', 'ISO-8859-9', '@OUTPUT@'])
  trust_locales = {'LOCPATH': meson.current_build_dir()}
else
  trust_locales = {}
endif

foreach name, sources : {
  'asyncbool': files('given.c', 'models.c', 'changes.c', 'graphs.c', 'engines.c', 'control.c',
    'synchronous.c', 'questions.c',
    'scenarios.c'),
  'noisystate': files('noisystate.c'),
}
  test_programs += {
    'name': 'trust-' + name,
    'sources': sources + files('conditions.c', 'malloc.c', 'system.c', 'trial.c'),
    'dependencies': [get_variable(name + '_private_dep')],
    'needs': trust_needs,
    'environment': trust_locales,
    'priority': 1,
  }
endforeach

if get_option('default_library') != 'static'
  test_programs += {
    'name': 'unloading',
    'sources': files('unloading.c'),
    'dependencies': [asyncbool_dep.partial_dependency(includes: true),
      cc.find_library('dl', required: false)],
    'needs': [zginml, asyncbool_library, noisystate_library],
    'environment': {
      'LIBASYNCBOOL': asyncbool_library.full_path(),
      'LIBNOISYSTATE': noisystate_library.full_path(),
    },
  }
endif
