#' Perturbation screens, and the smallest interventions
#'
#' `screen_perturbations()` finds the probability of some phenotypes under each knock-out or
#' over-expression, and ranks them by its change. `interventions()` finds the smallest
#' perturbations that make a phenotype certain: true in every state of every attractor that the
#' start can reach.
#'
#' @section Stopping and resuming:
#' After an interrupt or an error, `last_screen()` has the rows that were finished. Repeat the call
#' with `resume = last_screen()` to do the rest. With `resume = "file"`, each row goes to that file
#' as soon as it is finished, so that a later call goes on from there even if R was killed.
#'
#' A row does not depend on the others. So parts of a screen can run in separate processes, and
#' `resume = list(...)` merges them. Rows from another model, time or options are refused.
#'
#' @inheritParams analyze
#' @param phenotypes,phenotype Conditions such as `c(death = "C3a & !IAP")`. The first one ranks the
#'   rows. A screen's default is the outputs that the model's file names.
#' @param at The time at which to read the phenotypes. By default it is the long run, with a warning
#'   if the model's file has a `max_time`; `Inf` gives the long run without that.
#' @param stored Whether to try the mutants that the model's file stores, in place of all. Their
#'   rows have a `name`.
#' @param targets The variables to perturb. By default all that are not fixed or, in
#'   `interventions()`, part of the phenotype.
#' @param perturb `"both"`, `"knock-out"`, `"over-express"` or `"every-level"`.
#' @param size The most variables to perturb at once.
#' @param perturbations Those to try, in place of all (or besides, if `targets` are given): text
#'   such as `c("A=0", "A=0,B=1")`, or a list of named vectors.
#' @param file A file with such text on each line.
#' @param rank Which come first: the greatest `"change"`, `"increase"` or `"decrease"`.
#' @param resume A file, an earlier screen, or a list of screens.
#' @param partial Whether to return what is known, with a warning, when `time_limit` is reached.
#' @param oscillating Whether to make the phenotype keep switching on and off instead.
#' @return A screen is a list of two data frames: `baseline`, for the unperturbed network, and
#'   `rows`. They have a row for each `perturbation` and `phenotype`, with its `probability`, the
#'   bounds `lower` and `upper`, the `change`, its bounds `change_lower` and `change_upper`,
#'   and a `state`: `"exact"`; `"sampled"`, where the
#'   bounds are a 95% interval; `"partial"` or `"failed"`, with a `message`; or `"pending"`.
#'
#'   `interventions()` gives a list with the data frame `interventions`: each `perturbation`, its
#'   `size`, and a `verdict`, `"certain"` or `"undecided"`. If the phenotype is certain already,
#'   the one perturbation is `""`.
#' @examples
#' network <- fix_variables(example_file("apoptosis.bnet"), c(TNF = 0))
#' result <- screen_perturbations(network, c(death = "C3a"), size = 2)
#' print(result, n = 5)
#' plot(result, "pairs")
#' interventions(network, "!C3a")
#' @export
screen_perturbations <- function(network, phenotypes = NULL, perturbations = NULL, targets = NULL,
                                 perturb = "both", size = 1, file = NULL, rank = "change",
                                 resume = NULL, fix = NULL, start = NULL, weights = NULL,
                                 chain = "states", engine = "auto", tolerance = NULL, seed = 0,
                                 effort = 1, partial = FALSE, stored = FALSE, at = NULL, ...) {
  if (!isTRUE(rank %in% c("change", "increase", "decrease"))) {
    fail("`rank` must be one of \"change\", \"increase\", \"decrease\"")
  }
  network <- fix_variables(network, fix)
  if (is.null(at) && isTRUE(network$max_time > 0)) {
    signal(paste("this is the long run; for the file's max_time, give at =", network$max_time))
  }
  setup <- list(
    network = network$handle, phenotypes = phenotypes, at = at, start = as_start(start),
    weights = as_weights(weights), chain = chain, engine = engine, tolerance = tolerance,
    seed = seed, effort = effort
  )
  pointer <- native("screen", c(setup, list(
    targets = targets, perturb = perturb, size = size,
    perturbations = as_perturbations(perturbations), list = file,
    all = !is.null(targets) || (is.null(perturbations) && is.null(file) && !isTRUE(stored)),
    resume = if (is.character(resume)) resume, saved = saved_rows(resume), partial = partial,
    stored = stored
  )), ...)$handle
  tryCatch(
    native("run_screen", list(screen = pointer), ...),
    asyncbool_time_limit = function(error) {
      if (!partial) {
        fail(error$message, "; last_screen() has the finished rows", class = "time_limit")
      }
    },
    finally = suspendInterrupts(session$screen <- finish_screen(pointer, rank, setup))
  )
  warn_of_gaps(session$screen)
}

as_perturbations <- function(x, name = "perturbations") {
  if (is.list(x)) vapply(x, function(one) as_assignments(one, name) %||% "", "") else x
}

saved_rows <- function(resume) {
  if (is.character(resume)) {
    return(NULL)
  }
  screens <- if (is_a(resume, "screen")) list(resume) else resume
  if (!all(vapply(screens, is_a, NA, "screen"))) {
    fail("`resume` must be a path, a screen or a list of screens")
  }
  vapply(screens, `[[`, "", "saved")
}

# Reads the screen, and closes any file that it writes.
finish_screen <- function(pointer, rank, setup) {
  on.exit(.Call(c_pointer_release, pointer))
  found <- native("read_screen", list(screen = pointer, rank = rank), progress = FALSE)
  found[c("baseline", "rows")] <- list(
    by_phenotype(found$rows[1, ], found$phenotypes),
    by_phenotype(found$rows[-1, ], found$phenotypes)
  )
  structure(as_result(found, "screen"), setup = setup)
}

# The library gives each phenotype six columns, after the perturbation.
by_phenotype <- function(table, names) {
  rows <- rep(seq_len(nrow(table)), each = length(names))
  own <- c(probability = 1, lower = 2, upper = 3, change = 4, change_lower = 5, change_upper = 6)
  figures <- lapply(own, function(figure) {
    as.double(t(table[1 + figure + length(own) * (seq_along(names) - 1)]))
  })
  message <- replace(table$message, is.na(table$message), "")
  list2DF(c(
    list(perturbation = table$perturbation[rows], phenotype = rep(names, nrow(table))), figures,
    list(state = table$state[rows], message = message[rows]),
    if (!is.null(table[["name"]])) list(name = table[["name"]][rows])
  ))
}

warn_of_gaps <- function(screen) {
  if (screen$partial) {
    states <- c(screen$baseline$state, screen$rows$state)
    counts <- table(states[!states %in% c("exact", "sampled")]) / length(screen$phenotypes)
    signal(paste("the screen has rows that are not whole:", toString(paste(counts, names(counts)))))
  }
  screen
}

#' @rdname screen_perturbations
#' @export
last_screen <- function() {
  session$screen %||% fail("no screen has been run yet")
}

#' @rdname screen_perturbations
#' @export
interventions <- function(network, phenotype, targets = NULL, perturb = "both", size = 2,
                          fix = NULL, start = NULL, effort = 1, partial = FALSE,
                          oscillating = FALSE, ...) {
  result <- native("interventions", list(
    network = network_handle(network, fix), phenotypes = phenotype, targets = targets,
    perturb = perturb, size = size, start = as_start(start), effort = effort,
    partial = partial, oscillating = oscillating
  ), ...)
  as_result(c(list(phenotype = result$phenotypes), result), "interventions")
}
