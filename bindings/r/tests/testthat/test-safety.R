large <- random_network(24, seed = 1)

test_that("the library's errors and warnings are conditions with classes", {
  expect_error(parse_network("A, B &", "bnet"), class = "asyncbool_syntax")
  expect_error(load_network(tempfile()), class = "asyncbool_io")
  expect_error(analyze(apoptosis, fix = c(TNG = 1)), "TNF", class = "asyncbool_argument")
  expect_error(state_space(large, memory = 1e6), class = "asyncbool_no_memory")
  expect_error(state_space(large, time_limit = at_first_poll), class = "asyncbool_time_limit")
  rated <- make_network(c(A = "!A"), rates = data.frame(variable = "A", direction = "up", rate = 2))
  expect_warning(format_network(rated, "bnet"), class = "asyncbool_warning")
})

test_that("settings come from options, and arguments override them", {
  old <- options(asyncbool.threads = 1, asyncbool.memory = 2^20)
  on.exit(options(old))
  expect_equal(asyncbool_settings()[c("threads", "memory")], list(threads = 1, memory = 2^20))
  expect_equal(asyncbool_settings(memory = 2^30)$memory, 2^30)
  expect_error(analyze(toggle, strat = "00"), "strat")
})

test_that("an interrupt or an error during the work stops it, and frees its memory", {
  resident <- function() scan("/proc/self/statm", quiet = TRUE)[2] * 4096
  skip_if_not(file.exists("/proc/self/statm"))
  interrupt <- function(stage, fraction) tools::pskill(Sys.getpid(), tools::SIGINT)
  whole_graph <- function(progress) analyze(large, engine = "explicit", progress = progress)
  stop_once <- function() {
    outcome <- tryCatch(whole_graph(interrupt), interrupt = function(e) "interrupted")
    expect_equal(outcome, "interrupted")
    calls <- 0
    fail_later <- function(stage, fraction) {
      if ((calls <<- calls + 1) > 1) stop("from R")
      report_next_poll()
    }
    expect_error(whole_graph(fail_later), "from R")
  }
  stop_once()
  before <- resident()
  for (i in 1:4) stop_once()
  # Each of these eight calls has filled a graph of 64 MiB.
  expect_lt(resident() - before, 2^26)
  expect_equal(analyze(toggle)$attractor_count, 2)
})

test_that("a released object is an error to use, and those made from it live on", {
  network <- make_network(c(A = "!B", B = "!A"))
  space <- state_space(network)
  chain <- markov_chain(space)
  release(network)
  release(space)
  release(space)
  expect_error(analyze(network), "released")
  expect_error(basins(space), "released")
  gc()
  expect_equal(absorb(chain)$probability, c(0.5, 0.5))
  expect_error(absorb(saved_and_read(chain)), "released")
  expect_error(analyze(large, progress = function(...) release(large)), "under way")
})

test_that("objects survive saving, and forking", {
  network <- fix_variables(apoptosis, c(TNF = 0))
  chain <- markov_chain(network, weights = c(C3a = 2))
  graph <- operational(apoptosis, attractor = oscillation)
  expect_identical(analyze(saved_and_read(network)), analyze(network))
  expect_identical(absorb(saved_and_read(chain)), absorb(chain))
  expect_identical(rules(saved_and_read(graph)), rules(graph))
  results <- parallel::mclapply(1:2, function(i) analyze(network), mc.cores = 2)
  expect_identical(results[[2]], analyze(network))
})

test_that("bad values raise errors that name the argument", {
  space <- state_space(toggle)
  expect_error(analyze(42), "expected a network")
  expect_error(analyze(toggle, start = c(0.5, NaN)), "`start`.*NaN")
  expect_error(analyze(toggle, start = c(0.5, 0.5, 0.5)), "`start`.*length 2, not 3")
  expect_error(analyze(toggle, weights = c(A = NA)), "`weights`")
  expect_error(analyze(toggle, weights = 1:2), "`weights`")
  expect_error(analyze(toggle, engine = "fast"), "`engine`.*\"sampling\"")
  expect_error(analyze(toggle, threads = -1), "`threads`")
  expect_error(course(toggle, times = c(1, NA)), "`times`")
  expect_error(attraction_set(space, 5), "`component`.*1 to 4")
  expect_error(state_patterns(space, 1.5), "`index`")
  expect_error(reveal(diag(2), diag(3)), "one shape")
  expect_error(reveal(diag(2), 2 * diag(2)), "`successors`")
  expect_error(make_network(list(y = list(inputs = "a", table = 0:2))), "`table`.*length 2")
  expect_error(at_work(space), "operational_map")
  swapped <- space
  swapped$handle <- toggle$handle
  expect_error(basins(swapped), "`space`")
})

test_that("no value in any argument crashes R", {
  space <- state_space(toggle)
  chain <- markov_chain(space, chain = "components")
  edges <- data.frame(regulator = "a", target = "b")
  values <- data.frame(a = c(-1, 1, 1, -1), b = c(1, -1, 1, 1))
  good <- list(
    network = toggle, space = space, chain = chain, map = operational_map(space), x = toggle,
    text = "A, B", rules = c(A = "B"), state = "10", attractor = 1, first = 1, second = 2,
    component = 1, steps = 1, switch = "A=1", states = diag(2), structure = edges, data = values,
    fix = "A=1", path = file.path(tempfile(), "absent.bnet"), file = "apoptosis.bnet",
    phenotype = "A", phenotypes = "A"
  )
  odd <- list(
    NULL, NA, NaN, -1, Inf, 1e300, "", NA_character_, character(), c("a", "b"), list(),
    list(list(1)), raw(2), sum, globalenv(), factor("a"), matrix(0, 0, 0), data.frame(),
    data.frame(pattern = 1, variable = 1), space$handle, 1i
  )
  old <- setwd(tempdir())
  on.exit(setwd(old))
  refused <- 0
  for (name in getNamespaceExports("asyncbool")) {
    formals <- formals(getExportedValue("asyncbool", name))
    required <- names(Filter(is.symbol, formals))
    for (argument in setdiff(names(formals), if (name == "release") "x" else "...")) {
      for (value in odd) {
        arguments <- good[intersect(required, names(good))]
        arguments[argument] <- list(value)
        outcome <- tryCatch(suppressWarnings(do.call(name, arguments)), error = identity)
        refused <- refused + inherits(outcome, "error")
      }
    }
  }
  expect_gt(refused, 2000)
})

test_that("results are whole though the collector runs at every allocation", {
  space <- state_space(toggle)
  settings <- list(signal = asyncbool:::signal)
  for (call in list(
    list("decision", list(space = space$handle$pointer, first = 1, second = 2)),
    list("attractors", list(network = toggle$handle$pointer, basins = TRUE, effort = 1))
  )) {
    expected <- .Call(asyncbool:::c_call_routine, call[[1]], call[[2]], settings)
    routine <- asyncbool:::c_call_routine
    gctorture2(step = 3)
    found <- .Call(routine, call[[1]], call[[2]], settings)
    gctorture2(step = 0)
    expect_identical(found[names(found) != "handle"], expected[names(found) != "handle"])
  }
})
