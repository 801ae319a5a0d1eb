# The programs that bench/run times, besides the commands.
executable('igraph-components', 'programs/igraph_components.c',
  dependencies: [asyncbool_dep, dependency('igraph', include_type: 'system')])
executable('noisystate-infer', 'programs/noisystate_infer.c', dependencies: noisystate_private_dep)
executable('load-model', 'programs/load_model.c', dependencies: asyncbool_dep)
executable('chain-work', 'programs/chain_work.c', dependencies: [asyncbool_dep, cc.find_library('m')])
executable('time-attractors', 'programs/attractors.c', dependencies: asyncbool_dep)
executable('time-trap-spaces', 'programs/trap_spaces.c', dependencies: asyncbool_dep)
executable('time-control', 'programs/control.c', dependencies: asyncbool_dep)
executable('time-synchronous', 'programs/synchronous.c', dependencies: asyncbool_dep)
executable('time-reach', 'programs/reach.c', dependencies: asyncbool_dep)
executable('time-feature', 'programs/feature.c', dependencies: [asyncbool_dep, noisystate_dep])
executable('bandwidth', 'programs/bandwidth.c')
executable('poll-gaps', 'programs/poll_gaps.c', dependencies: asyncbool_private_dep)
executable('noisystate-poll-gaps', 'programs/noisystate_poll_gaps.c',
  dependencies: noisystate_private_dep)
