# Version 0.1.0 saved this list, whose parts it made as below. Never write it anew.
test_that("objects that an earlier release saved still open", {
  stored <- readRDS(test_path("stored", "0.1.0.rds"))
  network <- make_network(c(i = "i", a = "!b", b = "!a", c = "a & !c | i"))
  expect_identical(analyze(stored$network), analyze(fix_variables(network, c(i = 0))))
  expect_identical(basins(stored$space), basins(state_space(network)))
  expect_identical(absorb(stored$chain), absorb(markov_chain(network, weights = c(a = 2))))
  expect_identical(rules(stored$operational), rules(operational(network, attractor = "0010")))
  expect_equal(sort(as.data.frame(stored$analysis)$probability), rep(0.25, 4))
  expect_output(print(stored$analysis), "1101")
})
