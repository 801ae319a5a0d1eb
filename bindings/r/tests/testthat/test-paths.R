test_that("reach gives a path or a proof", {
  network <- make_network(list(a = "!b", b = "!a", late = "a"))
  result <- reach(network, c(late = 1), start = "000", weights = c(a = 3))
  expect_equal(c(result$flips, result$probability), c(2, 0.75))
  expect_equal(result$path$variable, c(NA, "a", "late"))
  expect_output(print(result), "reachable +TRUE")
  expect_equal(reachable_states(network, "000", avoid = "b"), 3)

  barred <- reach(network, "late & !b", avoid = "a", start = "000")
  expect_false(barred$reachable)
  expect_equal(barred$trap_space, "0*0")
  expect_error(plot(barred), "no path")
})

test_that("a ring is followed in its order", {
  ring <- make_network(list(x = "!z", y = "x", z = "y"))
  run <- trajectory(ring, 3, start = "000")
  expect_equal(run$trajectory$pattern, c("000", "100", "110", "111"))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(run, by = "time"), run)
  events <- cycle_order(ring, marker = "y/down", tolerance = 0.05)$events
  expect_equal(events$variable, c("y", "z", "x", "y", "z", "x"))
})
