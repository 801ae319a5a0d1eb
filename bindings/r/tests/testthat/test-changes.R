race <- "node a { rate_up = b ? 0 : $k; } node b { rate_up = a ? 0 : 1; }"
config <- "$k = 1; max_time = 7; a.istate = 0; b.istate = 0; b.is_internal = 1;"

test_that("parameters, outputs, rules and joint states reach the library", {
  network <- parse_network(race, config = config, parameters = c(k = 3))
  expect_equal(network$max_time, 7)
  expect_warning(long <- screen_perturbations(network), "long run.* give at = 7")
  expect_equal(long$baseline$probability, 0.75)
  replaced <- screen_perturbations(replace_rule(network, "a", "1"), at = Inf)
  expect_equal(replaced$baseline$probability, 1)
  early <- screen_perturbations(network, at = 0.5)
  expect_equal(early$baseline$probability, 0.75 * (1 - exp(-2)), tolerance = 1e-5)
  expect_equal(early$time, 0.5)
  expect_error(screen_perturbations(network, at = 1, resume = early), "time")
  expect_error(screen_perturbations(network, at = -1), "`at`")
  joint <- course(network, 0.5, group_by = c("a", "b"))
  expect_equal(joint$groups[["{}"]], exp(-2), tolerance = 1e-4)
  expect_error(parse_network(race, config = config, parameters = c(j = 3)), "no parameter")
})

test_that("stored states and mutants survive serialisation", {
  network <- load_network(test_path("stored", "names.zginml"))
  mutant <- unserialize(serialize(fix_variables(network, "@y KO, x [0,1]"), NULL))
  expect_equal(network_info(mutant)$stored, network_info(network)$stored)
  places <- state_distribution(mutant, 0, start = c("@at rest", "@high"))$places
  expect_setequal(places$pattern, c("001110", "101110"))
  rows <- screen_perturbations(network, "@at rest", stored = TRUE)$rows
  expect_setequal(rows$name, c("y KO, x [0,1]", "leaky", "deaf"))
})

test_that("an attractor is a start, as in reprogramming", {
  network <- load_network(example_file("apoptosis.bnet"))
  start <- unserialize(serialize(attractor_start(network, c(TNF = 1)), NULL))
  expect_equal(course(network, 0, start = start)$course$NFkBnuc, 8 / 19)
  withdrawn <- analyze(network, fix = c(TNF = 0), start = start, phenotypes = "IAP")
  types <- reprogram(network, list(c(TNF = 0)), c(alive = "IAP", cycling = "TNF"))$types
  expect_equal(
    types$probability[types$from == "cycling" & types$to == "alive"],
    withdrawn$phenotypes$probability
  )
  expect_error(attractor_start(network, c(TNF = 0)), "2 attractors fit")
  first <- state_distribution(network, 0, start = c("*" = 0, TNF = 1))$places$pattern
  expect_equal(first, "100000000000")
})
