test_that("questions to a network agree with those to its chain", {
  chain <- markov_chain(apoptosis, weights = c(C3a = 2))
  found <- times(apoptosis, weights = c(C3a = 2), limit = 2)
  expect_equal(found$expected_time, c(mean_time(chain, clock = "time")))
  expect_identical(found[c("method", "exact", "partial", "attractors_left_out")], list(
    method = "explicit", exact = TRUE, partial = FALSE, attractors_left_out = 1
  ))
  ranked <- sensitivity(apoptosis, death, weights = c(C3a = 2))$sensitivities
  expected <- sensitivities(chain, death)
  expect_equal(ranked$sensitivity[match(expected$variable, ranked$variable)], expected$sensitivity)
  expect_output(print(found), "expected_time")
})

test_that("activities and distributions have their known values", {
  overall <- activity(apoptosis, c(free = "NFkB & !IkB"), start = c(TNF = 1))$overall
  expect_identical(names(overall), c(apoptosis$variables, "free"))
  expect_equal(overall$NFkBnuc, 8 / 19, tolerance = 1e-6)
  switch <- make_network(c(A = "!B", B = "!A"))
  places <- state_distribution(switch, 1, start = "00", weights = c(A = 3))$places
  expect_equal(places$probability[match(c("10", "01"), places$pattern)], c(0.75, 0.25))
  expect_identical(network_info(inputs(60))$states_digits, "1152921504606846976")
})

test_that("trap spaces are counted and listed", {
  found <- trap_spaces(apoptosis)
  expect_identical(found$trap_spaces$pattern[1:2], c("000001000110", "000001010001"))
  expect_output(print(found), "trap_space_count")
  fixed <- trap_spaces(apoptosis, "fixed", limit = 1)
  expect_identical(c(fixed$trap_space_count, fixed$trap_spaces_left_out), c(2, 1))
  expect_identical(trap_spaces(apoptosis, "fixed", fix = c(TNF = 1))$trap_space_count, 0)
  expect_error(trap_spaces(apoptosis, "least"), "minimal")
})

test_that("a switch by time and a phenotype have their closed forms, also from a sample", {
  network <- make_network(c(signal = "signal", done = "done | signal", x = "!x & done"))
  for (engine in c("auto", "sampling")) {
    found <- response_at(network, c(signal = 0), c(2, 0.5), start = "100", engine = engine)
    error <- found$times$probabilities[, "000"] - exp(-c(2, 0.5))
    expect_lte(max(abs(error)), 2 * found$error_bound)
    expect_output(print(found), "Response")
    ranked <- sensitivity(network, phenotype = "x", start = "100", engine = engine)
    expect_equal(max(ranked$sensitivities$up), 0.25)
  }
  expect_equal(activity(network, start = "100", engine = "sampling")$overall_upper$x, 0.5)
})

test_that("tables of all states agree with the arrays", {
  places <- times_from_each(apoptosis, to = death)$places
  expect_equal(places$probability, c(absorption_probabilities(apoptosis, death)))
  found <- fundamental(apoptosis, row = 1, limit = 5)
  expect_equal(found$components$row, fundamental_matrix(apoptosis, rows = 1)[1:5])
  expect_output(print(found), "component chain")
  path <- tempfile(fileext = ".mtx")
  expect_equal(write_matrix(toggle, path)$size, 4)
  expect_equal(as.matrix(Matrix::readMM(path)), as.matrix(transition_matrix(toggle)))
  map <- interaction_map(apoptosis, by_component = TRUE, limit = 2)
  expect_identical(map$interactions, operational_map(apoptosis)$interactions)
  expect_equal(map$by_component$component, map$components - 0:1)
  expect_output(print(map), "by_component")
  expect_identical(operational(toggle, from = "10")$rules$rule, c("1", "0"))
})

test_that("the succession diagram has tables and pictures", {
  path <- example_file("apoptosis.bnet")
  diagram <- succession(path, probabilities = TRUE, interactions = TRUE)
  leaves <- diagram$nodes[diagram$nodes$leaf, ]
  expect_equal(sort(leaves$probability), c(0.076821928768, 0.423178071232, 0.5))
  expect_equal(diagram$nodes$level[diagram$edges$target], c(2, 2, 3, 3, 3))
  expect_equal(diagram$edges$motifs[[1]], "TNF=0")
  expect_output(print(diagram), "Succession diagram")
  expect_equal(igraph::ecount(as_igraph(diagram)), 5)
  expect_match(export_graph(path, what = "succession"), "TNF=1")
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(diagram), diagram)
  expect_silent(plot(succession(make_network(c(A = "!A")))))

  wide <- make_network(stats::setNames(paste0("x", c(2:40, 1)), paste0("x", 1:40)))
  expect_warning(choice <- decision(wide, c(x1 = 0), c(x1 = 1)), "succession")
  expect_equal(choice$loops$decides, TRUE)
  expect_identical(plot(choice), choice)
})

test_that("attractors are counted without their states", {
  count <- count_attractors(example_file("apoptosis.bnet"))
  expect_equal(unlist(as.data.frame(count), use.names = FALSE), c(3, 2, 3))
  expect_output(print(count), "attractor_count +3")
})

test_that("a succession diagram prints levels", {
  network <- load_network(test_path("stored", "names.zginml"))
  network <- replace_rule(replace_rule(network, "x_b1", "y"), "x_b2", "y")
  diagram <- succession(network, interactions = TRUE)
  expect_equal(diagram$edges$motifs[[1]], "p=0")
  expect_true("x_b2" %in% unlist(diagram$nodes$at_work))
  expect_false(any(grepl("_b[0-9]", capture.output(print(diagram)))))
})
