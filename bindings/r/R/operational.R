#' The interactions at work in a region
#'
#' A region is all the states that some start can reach. Its operational graph has, for each
#' variable, the first of the smallest sets of regulators that determine its rule there.
#' `reveal()` finds such sets, among all variables, from observed states and their synchronous
#' successors.
#'
#' @inheritParams analyze
#' @inheritParams markov_chain
#' @param network A network of any size or, for `attractor` and `component`, a state space.
#' @param from States, as a pattern or as values such as `c(TNF = 1)`.
#' @param component A component's number. Give one of `from`, `attractor` and `component`.
#' @param limit The most loops, and sets for each variable, to list; `Inf` for all.
#' @param states,successors Matrices or data frames of 0 and 1, with a row for each observation and
#'   a column for each variable, in the same order. Without `successors`, the rows of `states` are
#'   one series in time. `states` may instead be the path of a CSV file with the states' columns
#'   and then their successors', as the command takes it.
#' @return A list of the region's `pattern` and number of `states`, and the data frames
#'   \item{interactions}{`source`, `target`, `sign`, and whether every sufficient set has it
#'     (`necessary`).}
#'   \item{loops}{The `variables` and `sign` of each feedback loop, the shortest first.}
#'   \item{smallest_sets}{Each `variable` with all its `sets`, and how far the `search` got.}
#'   \item{rules}{Each `variable` with its `rule` in the region.}
#'
#'   `unique` says whether each variable has just one smallest set. [as_network()] gives the reduced
#'   network, and [rules()] its rules.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' oscillation <- operational(network, attractor = c(TNF = 1))
#' oscillation
#' plot(oscillation)
#'
#' observed <- read.csv(example_file("observations.csv"))
#' rules(reveal(observed[1:4], observed[5:8]))
#' rules(reveal(example_file("observations.csv")))
#' @export
operational <- function(network, from = NULL, attractor = NULL, component = NULL, limit = 10000,
                        ...) {
  if (sum(lengths(list(from, attractor, component)) > 0) != 1) {
    fail("give one of `from`, `attractor` and `component`")
  }
  attractor <- as_attractor(attractor)
  arguments <- if (length(from) > 0) {
    list(network = network_handle(network), from = as_assignments(from, "from"))
  } else if (is.character(attractor) && !is_a(network, "space")) {
    list(network = network_handle(network), attractor = attractor)
  } else {
    list(space = as_space(network, ...)$handle, attractor = attractor, component = component)
  }
  new_object("operational", "operational", c(arguments, list(limit = limit)), ...)
}

#' @rdname operational
#' @export
reveal <- function(states, successors = NULL, limit = 10000, ...) {
  if (is.character(states) && is.null(dim(states)) && is.null(successors)) {
    arguments <- list(path = normalizePath(states, mustWork = FALSE), limit = limit)
    object <- native("reveal_file", arguments, ...)
    # A pipe has no size, and cannot be read twice.
    files <- arguments$path[which(file.size(arguments$path) > 0)]
    object$handle <- new_handle(object$handle, "reveal_file", arguments, files)
    return(as_result(object, "operational"))
  }
  if (length(dim(states)) != 2 || !identical(dim(states), dim(successors %||% states))) {
    fail("`states` and `successors` must be tables of one shape")
  }
  states <- as.matrix(states)
  if (is.null(successors)) {
    successors <- states[-1, , drop = FALSE]
    states <- states[-nrow(states), , drop = FALSE]
  }
  names <- colnames(states) %||% paste0("x", seq_len(ncol(states)))
  if (setequal(names, colnames(successors)) && !anyDuplicated(names)) {
    successors <- successors[, names, drop = FALSE]
  }
  new_object("operational", "reveal", list(
    variables = names, states = t(states), successors = t(successors), limit = limit
  ), ...)
}

#' Where a network chooses between two attractors
#'
#' A decision point is a component that can reach both, at the highest level of all that can.
#'
#' @inheritParams state_space
#' @param first,second Attractors: each a number, a pattern, a state, or values that it keeps.
#' @param limit The most points, and loops of each, to list; `Inf` for all.
#' @return A list of the patterns that it is `between`, the points' `level`, and the data frames
#'   `points`, `interactions` and `loops`, which give the operational graph of what each point's
#'   `component` reaches. A loop `decides` if it can make the choice.
#' @examples
#' choice <- decision(example_file("apoptosis.bnet"), c(TNF = 0, C3a = 0), c(TNF = 0, C3a = 1))
#' choice
#' plot(choice)
#' @export
decision <- function(space, first, second, limit = 10000, ...) {
  arguments <- list(
    first = as_attractor(first, "first"), second = as_attractor(second, "second"), limit = limit
  )
  # Attractors have numbers only in a state space.
  if (is_a(space, "space") || is.numeric(arguments$first) || is.numeric(arguments$second)) {
    return(as_result(ask_space("decision", space, arguments, ...), "decision"))
  }
  ask("decision", c(list(network = space), arguments), ...)
}

#' Where each interaction drops out
#'
#' An interaction is at work in a component if it is necessary in the region that the component
#' reaches. Along a trajectory, interactions only ever drop out.
#'
#' @inheritParams state_space
#' @param map The result of `operational_map()`.
#' @param components Numbers of components; by default, all.
#' @return A list with the data frame `interactions`: for each `source` and `target`, in how many
#'   `components` and `attractors` it is at work, its `first_idle_level` and its `last_level`.
#'
#'   The others give a matrix of components by interactions: `at_work()` a logical one, and
#'   `drop_outs()` a sparse one of those at work in a direct predecessor but not in the component.
#' @examples
#' map <- operational_map(example_file("apoptosis.bnet"))
#' plot(map)
#' which(at_work(map, map$components)[1, ])
#' @export
operational_map <- function(space, ...) {
  new_object("map", "map", list(space = as_space(space, ...)$handle), ...)
}

interaction_names <- function(map) {
  paste(map$interactions$source, "->", map$interactions$target, recycle0 = TRUE)
}

#' @rdname operational_map
#' @export
at_work <- function(map, components = seq_len(map$components), ...) {
  handle <- handle_of(map, "map", "operational_map")
  arguments <- list(map = handle, components = components, last = map$components)
  flags <- native("at_work", arguments, ...)$flags
  colnames(flags) <- interaction_names(map)
  flags
}

#' @rdname operational_map
#' @export
drop_outs <- function(map, ...) {
  flags <- as_sparse(native("drop_outs", list(map = handle_of(map, "map", "operational_map")), ...))
  colnames(flags) <- interaction_names(map)
  flags
}
