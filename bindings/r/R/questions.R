#' Times, activities, sensitivities, distributions and timed switches
#'
#' Each takes a network and a start, and the library chooses how to answer: exactly, or from a
#' sample of `trajectories` with 95% intervals. For results from every
#' state, or for many questions to one graph, see [markov_chain()].
#'
#' @inheritParams analyze
#' @param attractor An attractor: its pattern, one of its states, or values that it keeps, such as
#'   `c(TNF = 0, C3a = 1)`.
#' @param phenotype In place of an attractor: a condition, such as `"C3a & !IAP"`.
#' @param switch The new values, such as `c(TNF = 0)`.
#' @param times The times at which to make the switch.
#' @param hold Whether the variables keep those values, rather than follow their rules again.
#' @param steps A number of flips.
#' @param limit The most rows to list; `Inf` for all.
#' @return A list with the fields and data frames of the command's JSON, among them `method`,
#'   `exact`, `partial` and `error_bound`, and:
#'   \item{times}{`expected_steps` and `expected_time` until any attractor is entered, and those of
#'     the runs that end in each of the `attractors`.}
#'   \item{activity}{The share of time for which each variable is on and each phenotype holds, in
#'     each of the `attractors` and `overall`.}
#'   \item{sensitivity}{The `sensitivities` w dP/dw of a `probability` P to each variable's weight
#'     w, and to `classes` of weights.}
#'   \item{state_distribution}{The `places` where the network is after some flips.}
#'   \item{response_at}{For each of the `times` of a switch, the `probabilities` of the
#'     `attractors` that follow it.}
#'   \item{network_info}{The `inputs`, the signed `interactions`, the `species`, the
#'     `stored` states and mutants, and what an analysis would cost.}
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' times(network, fix = c(TNF = 0))
#' activity(network, phenotypes = c(free = "NFkB & !IkB"))$overall$free
#' sensitivity(network, c(TNF = 0, C3a = 1), limit = 3)
#' state_distribution(network, 5, start = "100001010001", limit = 3)
#' response_at(network, c(TNF = 0), c(1, 5, 20), start = "100001010001")
#' network_info(network)$engine
#' @export
times <- function(network, fix = NULL, start = NULL, weights = NULL, chain = "states",
                  engine = "auto", tolerance = NULL, seed = 0, effort = 1, limit = Inf,
                  partial = FALSE, ...) {
  ask("times", as.list(environment()), ...)
}

#' @rdname times
#' @export
activity <- function(network, phenotypes = NULL, fix = NULL, start = NULL, weights = NULL,
                     engine = "auto", tolerance = NULL, seed = 0, effort = 1, limit = Inf,
                     partial = FALSE, ...) {
  result <- ask("activity", as.list(environment()), ...)
  tables <- intersect(c("attractors", "overall", "overall_lower", "overall_upper"), names(result))
  result[tables] <- lapply(result[tables], spread)
  result
}

#' @rdname times
#' @export
sensitivity <- function(network, attractor = NULL, fix = NULL, start = NULL, weights = NULL,
                        chain = "states", engine = "auto", tolerance = NULL, seed = 0, effort = 1,
                        limit = Inf, partial = FALSE, phenotype = NULL, ...) {
  if (is.null(attractor) == is.null(phenotype)) {
    fail("give either an `attractor` or a `phenotype`")
  }
  if (!is.null(attractor)) {
    attractor <- as_assignments(attractor, "attractor")
  }
  ask("sensitivity", c(as.list(environment()), list(phenotypes = phenotype)), ...)
}

#' @rdname times
#' @export
state_distribution <- function(network, steps, fix = NULL, start = NULL, weights = NULL,
                               chain = "states", engine = "auto", tolerance = NULL, seed = 0,
                               effort = 1, limit = Inf, partial = FALSE, ...) {
  steps <- steps %||% NA
  ask("distribution", as.list(environment()), ...)
}

#' @rdname times
#' @export
response_at <- function(network, switch, times, hold = FALSE, fix = NULL, start = NULL,
                        weights = NULL, engine = "auto", tolerance = NULL, seed = 0, effort = 1,
                        limit = Inf, partial = FALSE, ...) {
  switch <- as_assignments(switch, "switch")
  ask("response_at", as.list(environment()), ...)
}

#' @rdname times
#' @export
network_info <- function(network, fix = NULL, ...) {
  ask("info", as.list(environment()), ...)
}

#' Tables with a row for each state or component
#'
#' These need the whole graph: that of all states or, given a `start`, of those that it reaches.
#' They give the command's tables. For plain vectors and matrices, see [absorption_times()].
#'
#' @inheritParams times
#' @param start Only the states that this start reaches count. It is written as in [analyze()].
#' @param to An attractor, to add its probability and the times of the runs that end there.
#' @param row,column A component, to add its row or its column of the fundamental matrix.
#' @param dense Whether to add the whole fundamental matrix.
#' @param path The Matrix Market file to write.
#' @param by_component Whether to list the components too.
#' @return A list with the fields and data frames of the command's JSON:
#'   \item{times_from_each}{The expected `steps` and `time` from each of the `places`.}
#'   \item{fundamental}{The mean and variance of the `steps` from each of the `components`, in the
#'     component chain.}
#'   \item{write_matrix}{What each of the `rows` of one step's probabilities stands for.}
#'   \item{interaction_map}{Where each of the `interactions` is at work, as in [operational_map()].}
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' times_from_each(network, to = c(TNF = 0, C3a = 1), limit = 3)
#' fundamental(network, row = 1, limit = 3)
#' write_matrix(network, tempfile(fileext = ".mtx"), chain = "components", limit = 3)
#' interaction_map(network, by_component = TRUE, limit = 3)
#' @export
times_from_each <- function(network, to = NULL, fix = NULL, start = NULL, weights = NULL,
                            chain = "states", engine = "auto", limit = Inf, ...) {
  if (!is.null(to)) {
    to <- as_assignments(to, "to")
  }
  ask("times_from_each", as.list(environment()), ...)
}

#' @rdname times_from_each
#' @export
fundamental <- function(network, row = NULL, column = NULL, dense = FALSE, fix = NULL, start = NULL,
                        weights = NULL, engine = "auto", limit = Inf, ...) {
  ask("fundamental", as.list(environment()), ...)
}

#' @rdname times_from_each
#' @export
write_matrix <- function(network, path, fix = NULL, start = NULL, weights = NULL, chain = "states",
                         engine = "auto", limit = Inf, ...) {
  ask("matrix", as.list(environment()), ...)
}

#' @rdname times_from_each
#' @export
interaction_map <- function(network, by_component = FALSE, fix = NULL, start = NULL,
                            engine = "auto", limit = Inf, ...) {
  ask("map", as.list(environment()), ...)
}

#' Trap spaces and fixed points
#'
#' A trap space gives values to some variables, which then keep them whatever the others do. Each
#' minimal one holds at least one attractor. Counts are exact, over all values of the inputs.
#'
#' @inheritParams analyze
#' @param kind `"minimal"`; `"maximal"`, for the largest other than the whole state space; or
#'   `"fixed"`, for the fixed points alone.
#' @param limit The most to list; `Inf` for all.
#' @return A list with `trap_space_count`, `partial`, and the data frame `trap_spaces`. Its
#'   `pattern` has a digit for each variable, or `*` for a free one.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' trap_spaces(network)
#' trap_spaces(network, "fixed", fix = c(TNF = 0))$trap_space_count
#' @export
trap_spaces <- function(network, kind = "minimal", fix = NULL, limit = 10000, partial = FALSE,
                        ...) {
  ask("trap_spaces", as.list(environment()), ...)
}

#' Count attractors without their states
#'
#' The count is exact, and often comes far sooner than from [attractors()].
#'
#' @inheritParams analyze
#' @param start Leaves out other values of the inputs. It is written as in [analyze()].
#' @return A list with `attractor_count`, `fixed_point_count`, and the `trap_space_count` of the
#'   minimal trap spaces.
#' @examples
#' count_attractors(example_file("apoptosis.bnet"))
#' @export
count_attractors <- function(network, fix = NULL, start = NULL, ...) {
  ask("attractor_count", as.list(environment()), ...)
}

#' The succession diagram
#'
#' A stable motif is a set of values that sustain each other. Once the network has one, it stays in
#' a smaller trap space, where further motifs may form. The leaves are the minimal trap spaces.
#'
#' @inheritParams analyze
#' @param probabilities Whether to add the `probability` of entering each node, and that of each
#'   edge's target once its source is entered.
#' @param interactions Whether to add those `at_work` in each node, and each edge's `drop_outs`.
#' @param start Where runs start, as in [analyze()]. A trap space around it is then the root.
#' @param limit The most nodes to list, with the edges between them; `Inf` for all.
#' @return A list with `node_count`, `edge_count`, `leaf_count`, `levels`, and the data frames
#'   \item{nodes}{Each `node` with its `level` and `pattern`, and whether it is a `leaf`.}
#'   \item{edges}{The `source`, the `target`, and the `motifs` that lead from one to the other.}
#' @examples
#' diagram <- succession(example_file("apoptosis.bnet"), probabilities = TRUE)
#' diagram
#' plot(diagram)
#' @export
succession <- function(network, probabilities = FALSE, interactions = FALSE, fix = NULL,
                       start = NULL, weights = NULL, engine = "auto", tolerance = NULL, seed = 0,
                       effort = 1, limit = 10000, partial = FALSE, ...) {
  ask("succession", as.list(environment()), ...)
}

#' Attractors under synchronous update
#'
#' With all variables updated at once, each attractor is a fixed point or a cycle of states. Counts
#' are exact, over all values of the inputs.
#'
#' @inheritParams analyze
#' @param start Gives only the attractors that it leads to, with their probabilities.
#' @param basins Whether to count the basins beyond 16 variables too, as the `effort` allows.
#' @param limit The most to list, the shortest first; `Inf` for all.
#' @return A list with `attractor_count`, `fixed_point_count`, `attractor_states`, and the data
#'   frames
#'   \item{cycle_lengths}{The `attractor_count` of each `length`.}
#'   \item{attractors}{Each one's `pattern`, `states`, `basin`, `probability` and `cycle`.}
#' @examples
#' found <- synchronous_attractors(example_file("apoptosis.bnet"))
#' found
#' found$attractors$cycle[[3]]
#' @export
synchronous_attractors <- function(network, fix = NULL, start = NULL, basins = FALSE, effort = 1,
                                   limit = 10000, partial = FALSE, ...) {
  ask("synchronous_attractors", as.list(environment()), ...)
}

#' Where attractors go under changes of inputs, or pulses
#'
#' Makes each change in each attractor that the start reaches, and finds the probability of each
#' attractor that follows. Those are followed in turn. A change sets its variables once, so an input
#' keeps its new value and any other variable follows its rule again.
#'
#' @inheritParams times
#' @param changes Text such as `c("IL4=1", "@pro_Th1")`, or a list of named vectors. By default the
#'   inputs that the file stores, or else each level of each input, or else of each variable.
#' @param phenotypes Types of cells, such as `c(dead = "C3a")`, to sum the attractors into.
#' @param pulse Whether to hold each change until the network has settled, and then withdraw it.
#' @return A list with the data frames `attractors`, `transitions` and, given phenotypes, `types`.
#'   The last two begin with `from` and `to`, as `igraph::graph_from_data_frame()` takes them. `dot`
#'   is the graph for Graphviz.
#' @examples
#' reprogram(example_file("apoptosis.bnet"), phenotypes = c(dead = "C3a"))
#' @export
reprogram <- function(network, changes = NULL, phenotypes = NULL, pulse = FALSE, fix = NULL,
                      start = NULL, weights = NULL, engine = "auto", tolerance = NULL, seed = 0,
                      effort = 1, limit = Inf, partial = FALSE, ...) {
  changes <- as_perturbations(changes, "changes")
  ask("reprogramming", as.list(environment()), ...)
}

# Puts a question to the library, with the arguments of the function that the user called.
ask <- function(.question, .arguments, ...) {
  .arguments[c("network", "start", "weights", "rows", "limit")] <- list(
    network_handle(.arguments$network, .arguments[["fix"]]), as_start(.arguments[["start"]]),
    as_weights(.arguments[["weights"]]), .arguments[["limit"]], NULL
  )
  as_result(native(paste0("ask_", .question), .arguments, ...), .question)
}
