test_that("the apoptosis model has its known figures", {
  result <- analyze(apoptosis)
  expect_equal(
    unlist(result[c("states", "transitions", "components", "levels")], use.names = FALSE),
    c(4096, 22528, 1472, 38)
  )
  expect_equal(result$attractors, tolerance = 1e-10, data.frame(
    pattern = c(oscillation, survival, death), states = c(56, 1, 1),
    weak_basin = c(2048, 2032, 1344), strong_basin = c(2048, 704, 16),
    probability = c(0.5, 0.423178071232, 0.076821928768)
  ))
  expect_equal(result$expected_steps, 16.678113682)
  expect_equal(result$expected_steps_lower, 16.678113682)
  expect_equal(analyze(apoptosis, chain = "components")$expected_steps, 13.202696495)
  expect_identical(analyze(apoptosis, goal = "components")$expected_steps, NA_real_)
  expect_equal(summary(result)$active, c("TNF, C3a, C8a", "IkB, IAP, CARP", "IkB, C3a, C8a"))
  expect_identical(analyze(apoptosis, threads = 1, vector_bits = 128), result)
  expect_gt(memory_needed(apoptosis), 4096)
})

test_that("every way to write a start means the same", {
  expected <- analyze(toggle, start = "A=1,B=0.5")$attractors
  expect_equal(expected$probability, c(0.75, 0.25))
  for (start in list(
    "1*", c(A = 1), c(A = TRUE), list(A = 1), c(1, 0.5), c("10", "11"), c("A=1", "B=0.5"),
    data.frame(pattern = c("10", "11"), weight = 2)
  )) {
    expect_equal(analyze(toggle, start = start)$attractors, expected)
  }
})

test_that("groups and phenotypes sum over attractors", {
  result <- analyze(apoptosis, group_by = "C3a", phenotypes = c(death = "C3a", "NFkBnuc"))
  expect_equal(result$groups$probability, c(0.576821928768, 0.423178071232))
  expect_equal(result$phenotypes$phenotype, c("death", "NFkBnuc"))
  expect_equal(result$phenotypes$probability, c(0.576821928768, 4 / 19), tolerance = 1e-6)
})

test_that("a sample says so, and follows its seed", {
  sample <- function(seed) analyze(apoptosis, engine = "sampling", seed = seed)
  result <- sample(1)
  expect_false(result$exact)
  expect_equal(probability_of(result$attractors, survival), 0.4232, tolerance = 0.03)
  expect_true(all(result$attractors$lower <= result$attractors$upper))
  expect_identical(sample(1), result)
  expect_false(identical(sample(2), result))
})

test_that("counts past 2^53 keep their digits", {
  found <- attractors(inputs(70), limit = 5)
  expect_equal(found$attractor_count_digits, "1180591620717411303424")
  expect_equal(nrow(found$attractors), 5)
  expect_output(print(found), "1180591620717411303424")
  names <- paste0("x", 1:60)
  blinking <- make_network(structure(paste0("!", names), names = names))
  expect_equal(attractors(blinking)$attractors$states_digits, "1152921504606846976")
  expect_equal(analyze(blinking)$attractors$states_digits, "1152921504606846976")
})

test_that("symbolic basins and groups are those of the explicit graph", {
  found <- attractors(apoptosis, group_by = "TNF", phenotypes = c(death = "C3a"), basins = TRUE)
  columns <- c("pattern", "states", "weak_basin", "strong_basin")
  expect_equal(nrow(merge(found$attractors[columns], analyze(apoptosis)$attractors[columns])), 3)
  expect_equal(found$groups$pattern, paste0(c(0, 0, 1), "-----------"))
  expect_equal(found$groups$death, c("0", "1", "1"))
  expect_equal(found$groups$attractor_states, c(1, 1, 56))
  expect_equal(locate_attractor(found, death, basins = TRUE)$strong_basin, 16)
  halves <- attractors(inputs(61), group_by = "x1", limit = 1)$groups
  expect_equal(halves$attractor_count_digits, rep("1152921504606846976", 2))
})

test_that("a state is located in its attractor", {
  found <- attractors(apoptosis)
  expect_setequal(found$attractors$pattern, c(oscillation, survival, death))
  located <- locate_attractor(found, c(found$attractors$state, "111111111111"))
  expect_equal(located$pattern, c(found$attractors$pattern, NA))
  expect_equal(attractors(apoptosis, start = c(TNF = 1))$attractor_states, 56)
})

test_that("a column of patterns behaves as any character vector", {
  fresh <- function() analyze(inputs(3))$attractors$pattern
  expected <- c("000", "001", "010", "011", "100", "101", "110", "111")
  expect_identical(fresh()[c(2L, NA, 9L)], c("001", NA, NA))
  expect_identical(fresh()[-1], expected[-1])
  expect_identical(rev(sort(fresh())), rev(expected))
  expect_identical(saved_and_read(fresh()), expected)
  original <- changed <- fresh()
  changed[1] <- "other"
  expect_identical(c(original[1], changed[1:2]), c("000", "other", "001"))
})

test_that("a time course follows the exponential law", {
  times <- c(2, 0, 0.5)
  rising <- make_network(c(A = "1"))
  result <- course(rising, times, start = "0", weights = c(A = 2), phenotypes = c(off = "!A"))
  expected <- data.frame(time = times, A = 1 - exp(-2 * times), off = exp(-2 * times))
  expect_equal(result$course, expected, tolerance = 1e-5)
  expect_error(course(toggle, phenotypes = c(A = "B")), "taken")
})

test_that("a phenotype cannot replace a column of the groups", {
  groups <- attractors(toggle, phenotypes = c(on = "A"))$groups
  expect_equal(groups$values, groups$on)
  expect_equal(groups$attractor_states, c(1, 1))
  for (name in setdiff(names(groups), "on")) {
    expect_error(attractors(toggle, phenotypes = structure("A", names = name)), "is taken")
  }
})

test_that("a column whose name is taken gets a number", {
  network <- make_network(c(probability = "0", states = "0", states_2 = "1", time = "1"))
  expect_equal(as.list(activity(network, c(pattern = "time"))$attractors), list(
    pattern = "0011", states = 1, probability = 1,
    probability_2 = 0, states_3 = 0, states_2 = 1, time = 1, pattern_2 = 1
  ))
  result <- course(make_network(c(time = "1")), c(0, 2), start = "0")
  expected <- data.frame(time = c(0, 2), time_2 = c(0, 1 - exp(-2)))
  expect_equal(result$course, expected, tolerance = 1e-5)
  expect_true("time" %in% texts_drawn(plot(result)))
  expect_true("time" %in% texts_drawn(plot(result, "time")))
})
