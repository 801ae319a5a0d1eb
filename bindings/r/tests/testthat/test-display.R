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

texts_drawn <- function(drawing) {
  file <- tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  force(drawing)
  grDevices::dev.off()
  lines <- grep(" Tj$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\", "", sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines), fixed = TRUE)
}

test_that("plots name attractors, and say what they leave out", {
  expect_match(texts_drawn(plot(reprogram(fates))), "^A.: p53=2 [+] Death$", all = FALSE)
  bars <- texts_drawn(plot(analyze(fates, start = "signal=1"), "probabilities"))
  expect_true("Attractors (2 of 3)" %in% bars)
  joint <- course(fates, 0:1, group_by = c("a", "b", "p"))
  expect_true("Time course (8 of 12)" %in% texts_drawn(plot(joint)))
})
