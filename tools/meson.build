# common/ is compiled into each command; noisystate's needs -DCLI_FOR_NOISYSTATE.
cli_dep = declare_dependency(
  sources: files(
    'common/arguments.c',
    'common/cli.c',
    'common/completion.c',
    'common/files.c',
    'common/grid.c',
    'common/help.c',
    'common/manual.c',
    'common/number.c',
    'common/options.c',
    'common/output.c',
    'common/process.c',
  ),
  # With -I, a header in asyncbool/ here would hide a public one of the same name.
  compile_args: ['-iquote', meson.current_source_dir()],
  dependencies: [
    dependency('libcjson'),
    cc.find_library('csv', has_headers: 'csv.h'),
    cc.find_library('m', required: false),
  ],
)

# Each folder adds its executable under its name; the tests find them all here.
commands = {}
subdir('asyncbool')
subdir('noisystate')

# Each command writes its own manual page and completions, so a cross build needs an emulator.
data = get_option('datadir')
foreach name, program : meson.can_run_host_binaries() ? commands : {}
  foreach file, spec : {
    name + '.1': [['--manual'], get_option('mandir') / 'man1'],
    name + '.bash': [['--completion', 'bash'], data / 'bash-completion/completions'],
    '_' + name: [['--completion', 'zsh'], data / 'zsh/site-functions'],
    name + '.fish': [['--completion', 'fish'], data / 'fish/vendor_completions.d'],
  }
    custom_target(output: file, command: [program, spec[0]], capture: true,
      install: true, install_dir: spec[1])
  endforeach
endforeach
