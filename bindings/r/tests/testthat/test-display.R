results_of <- function(network) {
  space <- state_space(network)
  list(
    network, analyze(network), attractors(network), space, course(network),
    operational(space, attractor = 1),
    response(space, structure(0, names = network$variables[1]))
  )
}

results <- c(results_of(apoptosis), results_of(make_network(c(A = "1"))), list(
  analyze(apoptosis, engine = "sampling"), decision(apoptosis, survival, death),
  operational_map(apoptosis),
  infer(example_file("noisy/wiring.tsv"), example_file("noisy/expression.csv"))
))

test_that("every result prints, and has a table", {
  for (result in c(results, list(markov_chain(toggle), analyze(toggle, goal = "components")))) {
    expect_output(expect_invisible(print(result)))
    expect_s3_class(summary(result), "data.frame")
    expect_s3_class(as.data.frame(result), "data.frame")
  }
  expect_output(print(analyze(inputs(6))), "and 44 more")
})

test_that("every plot draws, and leaves the margins and the random numbers alone", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  margins <- par("mar")
  set.seed(1)
  seed <- .Random.seed
  for (result in results) {
    expect_silent(plot(result))
    expect_gt(length(grDevices::recordPlot()[[1]]), 3)
  }
  expect_silent(plot(analyze(apoptosis, engine = "sampling"), "probabilities"))
  expect_silent(plot(state_space(apoptosis), max_nodes = 10))
  expect_equal(par("mar"), margins)
  expect_identical(.Random.seed, seed)
  expect_error(plot(course(toggle), "C"), "nothing called C")
})

fates <- make_network(
  list(
    signal = "signal", p = c("!a & b", "a"), a = "signal & !b", b = "signal & !a", Death = "a",
    Life = "b"
  ),
  display_names = c(p = "p53")
)

test_that("attractors and groups go by their outputs, also after saving", {
  result <- saved_and_read(analyze(fates, group_by = "Death"))
  expect_identical(pattern_labels(result), c("no output on", "p53=1 + Life", "p53=2 + Death"))
  expect_equal(unname(pattern_levels(result)[, "p53"]), 0:2)
  expect_identical(pattern_labels(result, result$groups$pattern), c("none on", "Death"))
  expect_output(print(result), "none on")
  expect_setequal(pattern_labels(attractors(fates)), pattern_labels(result))
  expect_false(any(grepl("[01]{25}", capture.output(print(attractors(inputs(30), limit = 5))))))
})

test_that("fates and coloured networks draw, with Graphviz and without", {
  grDevices::pdf(NULL)
  path <- Sys.getenv("PATH")
  on.exit({
    grDevices::dev.off()
    Sys.setenv(PATH = path)
  })
  screen <- screen_perturbations(fates, c("Death", "Life"), "a=0")
  expect_output(print(screen), "(unperturbed)", fixed = TRUE)
  expect_silent(plot(screen, "fates"))
  expect_silent(plot(analyze(fates, phenotypes = "Death")))
  expect_silent(plot(fates, colour = activity(fates)))
  expect_silent(plot(reprogram(fates, phenotypes = c("Death", "Life"))))
  Sys.setenv(PATH = paste(R.home("bin"), tempdir(), sep = ":"))
  expect_silent(plot(fates, colour = "11*0101"))
  expect_silent(plot(reprogram(fates)))
  expect_error(plot(fates, colour = 1), "must be a pattern")
})

test_that("plots name attractors, and say what they leave out", {
  expect_match(texts_drawn(plot(reprogram(fates))), "^A.: p53=2 [+] Death$", all = FALSE)
  bars <- texts_drawn(plot(analyze(fates, start = "signal=1"), "probabilities"))
  expect_true("Attractors (2 of 3)" %in% bars)
  joint <- course(fates, 0:1, group_by = c("a", "b", "p"))
  expect_true("Time course (8 of 12)" %in% texts_drawn(plot(joint)))
})

test_that("printing leaves out rows of probability 0, and says so", {
  result <- analyze(fates, start = "signal=0", phenotypes = "Death")
  lines <- capture.output(print(result))
  expect_length(grep("^[0-9] +[01]{7} ", lines), 1)
  expect_match(lines, "and 2 of probability 0", all = FALSE)
  expect_match(lines, "^1 +Death .* 0 *$", all = FALSE)
  expect_length(grep("^[0-9] +[01]{7} ", capture.output(print(result, zeros = TRUE))), 3)
})

test_that("multi-level variables are printed with their levels", {
  clock <- make_network(list(E2F1 = c("1", "E2F1 < 2")))
  shown <- list(
    analyze(fates), attractors(fates), course(fates, 0:1), activity(fates), state_space(fates),
    trap_spaces(fates), operational(state_space(clock), attractor = 1)
  )
  for (result in shown) {
    lines <- capture.output(print(result))
    expect_match(lines, "(p53|E2F1)>=2", all = FALSE)
    expect_false(any(grepl("_b[12]", lines)))
  }
  expect_output(print(analyze(fates, start = "signal=1,a=1,b=0")), "p53\n1 1111010 [^\n]* 2 *\n")
  active <- c("", "signal, p53=1, b, Life", "signal, p53=2, a, Death")
  expect_identical(summary(analyze(fates))$active, active)
  expect_identical(summary(analyze(clock))$oscillating, "E2F1")
})

test_that("the plots of a large network can be read at the default size", {
  names <- paste0("gene", 1:90)
  tangle <- paste0(names[c(2:90, 1)], " & !", names[1 + (1:90)^2 %% 90])
  chain <- make_network(structure(names[c(1, 1:89)], names = names))
  cascade <- trajectory(chain, start = "*=0,gene1=1", steps = 100)
  for (result in list(make_network(structure(tangle, names = names)), attractors(chain), cascade)) {
    drawn <- texts_drawn(plot(result))
    expect_gte(min(attr(drawn, "points")), 7)
    expect_gte(sum(drawn %in% names), if (identical(result, cascade)) 45 else 90)
  }
  expect_match(drawn, "change most [(].. of 89[)]", all = FALSE)
  expect_message(texts_drawn(plot(cascade, names)), "try a device of")
  many <- texts_drawn(plot(attractors(inputs(100), limit = 20)))
  expect_gte(min(attr(many, "points")), 7)
  expect_match(many, "same in all: 9", all = FALSE)
})

test_that("crowded nodes do not overlap", {
  centres <- asyncbool:::separate_nodes(rep(1 + 1i, 40), rep(0.6, 40), c(6, 6))
  apart <- outer(centres, centres, "-")[upper.tri(diag(40))]
  expect_true(all(abs(Re(apart)) > 0.6 | abs(Im(apart)) > 0.27))
})

test_that("variables and phenotypes called like bounds are printed", {
  network <- make_network(c(lower = "0", upper = "1"))
  expect_output(print(activity(network)), "probability lower upper *\n1 01 +1 +1 +0 +1")
  expect_output(print(course(network, 0, start = "01")), "time lower upper *\n1 0 +0 +1")
  expect_output(print(attractors(toggle, phenotypes = c(lower = "A", upper = "B"))), "lower upper")
})
