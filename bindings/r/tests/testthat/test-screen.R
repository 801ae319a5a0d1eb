phenotypes <- c(death = "C3a", active = "NFkBnuc")
singles <- screen_perturbations(apoptosis, phenotypes)

test_that("each row is the analysis of its perturbation, and the first phenotype ranks them", {
  expect_equal(nrow(singles$rows), 2 * 24)
  expect_equal(singles$baseline$probability, c(0.576821928768, 4 / 19), tolerance = 1e-6)
  for (perturbation in unique(singles$rows$perturbation)) {
    rows <- singles$rows[singles$rows$perturbation == perturbation, ]
    expected <- analyze(apoptosis, fix = perturbation, phenotypes = phenotypes)$phenotypes
    expect_equal(rows$probability, expected$probability, tolerance = 1e-6)
    expect_equal(rows$change, rows$probability - singles$baseline$probability)
    expect_equal(rows$change_lower, rows$lower - singles$baseline$upper)
    expect_equal(rows$change_upper, rows$upper - singles$baseline$lower)
  }
  expect_false(is.unsorted(-round(abs(singles$rows$change[singles$rows$phenotype == "death"]), 8)))
  lowest <- screen_perturbations(apoptosis, "C3a", perturb = "knock-out", rank = "decrease")
  expect_equal(lowest$rows$probability[1], 0)
})

test_that("perturbations come as text, vectors, a file or targets", {
  tried <- function(...) sort(screen_perturbations(toggle, "A", ...)$rows$perturbation)
  file <- tempfile()
  writeLines(c("B=1, A=0", "# a note", "B=0"), file)
  expected <- c("A=0,B=1", "B=0")
  expect_equal(tried(perturbations = expected), expected)
  expect_equal(tried(perturbations = list(c(A = 0, B = 1), c(B = 0))), expected)
  expect_equal(tried(file = file), expected)
  expect_equal(tried(targets = "B"), c("B=0", "B=1"))
  expect_length(tried(size = 2), 8)
  expect_error(tried(targets = character()), "`targets`")
})

test_that("parts merge, a file resumes, and another screen's rows are refused", {
  halves <- lapply(list(1:6, 7:12), function(some) {
    saved_and_read(screen_perturbations(apoptosis, phenotypes, targets = apoptosis$variables[some]))
  })
  expect_equal(screen_perturbations(apoptosis, phenotypes, resume = halves), singles)
  file <- tempfile()
  screen_perturbations(apoptosis, phenotypes, targets = "IAP", resume = file)
  written <- length(readLines(file))
  expect_equal(screen_perturbations(apoptosis, phenotypes, resume = file), singles)
  expect_equal(length(readLines(file)), written + 22)
  expect_error(screen_perturbations(apoptosis, "IAP", resume = singles), class = "asyncbool_error")
})

test_that("an interrupted screen keeps its finished rows, and resumes", {
  network <- random_network(4, seed = 2)
  run <- function(...) screen_perturbations(network, "x1", ...)
  file <- tempfile()
  interrupt <- function(stage, fraction) {
    if (file.exists(file) && length(readLines(file)) > 2) tools::pskill(Sys.getpid(), tools::SIGINT)
    report_next_poll()
  }
  expect_null(tryCatch(
    run(resume = file, progress = interrupt, threads = 1),
    interrupt = function(e) NULL
  ))
  stopped <- last_screen()
  expect_true(stopped$partial)
  expect_gt(stopped$pending, 0)
  expect_lt(stopped$pending, stopped$perturbation_count)
  expect_equal(run(resume = stopped)$rows, run()$rows)

  # The limit is set while the screen is being made, so that it holds only for the run.
  run_out_of_time <- function(...) {
    on.exit(options(asyncbool.time_limit = NULL))
    run(progress = function(stage, fraction) options(asyncbool.time_limit = at_first_poll), ...)
  }
  expect_error(run_out_of_time(), "last_screen", class = "asyncbool_time_limit")
  expect_warning(run_out_of_time(partial = TRUE), "pending")
})

test_that("interventions are the smallest that make a phenotype certain", {
  network <- make_network(c(a = "a", b = "b", c = "c", out = "a | b & !c"))
  found <- interventions(network, "out")
  expect_equal(found$interventions, data.frame(
    perturbation = c("a=1", "b=1,c=0"), size = 1:2, verdict = "certain"
  ))
  expect_output(print(found), "b=1,c=0")
  expect_equal(interventions(network, "out", start = c(a = 1))$interventions$perturbation, "")
})

test_that("interventions can make a variable oscillate", {
  network <- make_network(c(clock = "power & !clock", power = "power"))
  found <- interventions(network, "clock", oscillating = TRUE)
  expect_equal(found$interventions$perturbation, "power=1")
  expect_equal(found$goal, "oscillates")
})

test_that("a screen prints and plots", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_output(print(singles), "and 28 more")
  expect_silent(plot(singles))
  pairs <- screen_perturbations(toggle, "A", size = 2)
  expect_silent(plot(pairs, "pairs"))
  changes <- asyncbool:::changes_by_pair(pairs$rows, 20)
  expect_equal(changes["B=0", c("B=0", "A=0", "B=1")], c("B=0" = 0.5, "A=0" = -0.5, "B=1" = NA))
})

test_that("doses and synergy follow from a screen, even one that was saved", {
  network <- parse_network(c("a, a", "b, b", "grows, a | b"))
  screen <- screen_perturbations(network, "grows", targets = c("a", "b"), size = 2)
  screen <- unserialize(serialize(screen, NULL))
  pair <- subset(synergy(screen)$pairs, first == "a=0" & second == "b=0")
  expect_equal(c(pair$epistasis, pair$bliss), c(-1 / 4, 4 / 9), tolerance = 1e-5)
  grid <- dose_grid(screen, c(a = 0), "b=0", doses = c(0, 0.5))
  expect_equal(grid$doses$probability, c(3 / 4, 5 / 8, 5 / 8, 7 / 16), tolerance = 1e-5)
  expect_output(print(grid), "a=0, b=0")
  pdf(NULL)
  on.exit(dev.off())
  expect_invisible(plot(grid, "bliss"))
  expect_invisible(plot(dose_grid(screen, "a=0")))
  expect_error(plot(grid, phenotype = "dies"), "nothing called dies")
  expect_error(dose_grid(screen, "grows=0"), "row of grows=0")
  expect_error(dose_grid(screen, "a=0", doses = 50), "from 0 to 1")
  expect_error(synergy(network), "screen_perturbations")
})

test_that("plots name stored mutants, the time, and what they leave out", {
  network <- load_network(test_path("stored", "names.zginml"))
  screen <- screen_perturbations(network, "y", stored = TRUE, at = 2)
  for (what in c("rows", "fates", "pairs")) {
    drawn <- texts_drawn(plot(screen, what))
    expect_true(all(c("leaky", "deaf") %in% drawn))
    expect_match(drawn, "at time 2", all = FALSE)
  }
  expect_true("Fates (2 of 3)" %in% texts_drawn(plot(screen, "fates", n = 2)))
  expect_true("Dose of leaky" %in% texts_drawn(plot(dose_grid(screen, "@leaky"))))
})

test_that("synergy runs the single perturbations that a pair lacks", {
  network <- parse_network(c("a, a", "b, b", "grows, a | b"))
  pair <- synergy(screen_perturbations(network, "grows", "a=0,b=0"))$pairs
  expect_equal(c(pair$epistasis, pair$bliss), c(-1 / 4, 4 / 9), tolerance = 1e-5)
})

test_that("pairs keep ranges and conditions whole, and count larger perturbations", {
  network <- make_network(list(p = c("a", "b"), a = "a", b = "b", "c,d" = "a"))
  parts <- c("p=0..1", "p=2 if all(a, b)", "p=0..1,p=2 if b", "b:p=1", "\"c,d\"=1")
  tried <- c(parts, paste0(parts, ",a=1 if b"), "p=0,a=1,b=1")
  screen <- screen_perturbations(network, "p_b2", tried)
  changes <- asyncbool:::changes_by_pair(screen$rows, 20)
  expect_setequal(rownames(changes), c(parts, "a=1 if b"))
  for (part in parts) {
    alone <- screen_perturbations(network, "p_b2", part)$rows$change
    both <- screen_perturbations(network, "p_b2", paste0(part, ",a=1 if b"))$rows$change
    expect_equal(unname(changes[part, c(part, "a=1 if b")]), c(alone, both))
  }
  expect_true("Not shown: 1 with three or more variables" %in% texts_drawn(plot(screen, "pairs")))
  expect_error(plot(screen_perturbations(network, "a", tail(tried, 1)), "pairs"), "one or two")
})

test_that("no two fates look alike, and a row that failed is marked", {
  expect_equal(anyDuplicated(asyncbool:::fills(100)), 0)
  strokes <- vapply(8:9, function(count) {
    file <- tempfile()
    grDevices::pdf(file, compress = FALSE)
    names <- paste0("fate", seq_len(count))
    shares <- matrix(seq_len(count) == count, 1, dimnames = list("row", names))
    asyncbool:::draw_stacked(shares + 0, 0, "")
    grDevices::dev.off()
    sum(grepl(" l +S$", readLines(file, warn = FALSE), useBytes = TRUE))
  }, 0)
  expect_gt(strokes[2], strokes[1] + 100)
  network <- random_network(40, 1)
  held <- paste0("x", 11:40, "=0", collapse = ",")
  screen <- suppressWarnings(screen_perturbations(network, "x1", held, engine = "explicit"))
  expect_true("not known" %in% texts_drawn(plot(screen, "fates")))
})

test_that("synergy plots, and only what is not exact shows bounds", {
  network <- parse_network(c("a, a", "b, b", "grows, a | b"))
  for (engine in c("sampling", "auto")) {
    screen <- screen_perturbations(network, "grows", c("a=0", "b=0", "a=0,b=0"), engine = engine)
    for (result in list(screen, synergy(screen), dose_grid(screen, "a=0", "b=0"))) {
      expect_equal(any(grepl("upper", capture.output(print(result)))), engine == "sampling")
    }
    drawn <- texts_drawn(plot(synergy(screen), "bliss"))
    expect_equal(any(grepl("Give or take", drawn)), engine == "sampling")
  }
  expect_equal(sum(drawn == "+0.444"), 2)
})
