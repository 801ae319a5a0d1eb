written <- function(text, extension) {
  path <- tempfile(fileext = extension)
  writeLines(text, path)
  path
}

test_that("a later configuration overrides an earlier one", {
  model <- written(c("node a { rate_up = b ? 0 : $k; }", "node b { rate_up = !a; }"), ".bnd")
  first <- written("$k = 3; a.istate = 0; b.istate = 0;", ".cfg")
  network <- load_network(model, config = c(first, written("$k = 9;", ".cfg")))
  expect_equal(analyze(network)$attractors$probability[1], 0.9)
  expect_true(is.na(network$time_tick))
})

test_that("saving over a model keeps its configuration", {
  model <- written("node a { rate_up = $k; }", ".bnd")
  config <- sub("bnd$", "cfg", model)
  writeLines("$k = 3;", config)
  expect_warning(save_network(load_network(model), model), "kept as")
  expect_equal(readLines(paste0(config, ".bak")), "$k = 3;")
})

test_that("a response takes the file's start", {
  network <- parse_network("node x {} node y {}", config = "x.istate = 0; y.istate = 0;")
  expect_equal(response(network, c(y = 1))$attractors$pattern, "01")
  expect_equal(response(network, c(y = 1), start = "**")$levels$probabilities[[1, "11"]], 0.5)
})

test_that("attractors say whether the start reaches them", {
  found <- attractors(make_network(c(a = "!b", b = "!a")), start = "10")$attractors
  expect_equal(found$reachable[match(c("10", "01"), found$pattern)], c(TRUE, FALSE))
})
