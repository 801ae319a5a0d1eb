#' The Markov chain on a state space
#'
#' A function that takes a `chain` also takes a state space or a network, for its state chain with
#' the model's own rates. Each result has the attribute or column `error_bound`.
#'
#' @inheritParams state_space
#' @inheritParams analyze
#' @param chain In `markov_chain()`, `"states"` or `"components"`, as in [analyze()]. Elsewhere, a
#'   chain.
#' @param start Where the process starts, as in [analyze()].
#' @param attractor An attractor of the space: its number, its pattern, one of its states, or values
#'   that it keeps, such as `c(TNF = 0, C3a = 1)`.
#' @param clock `"steps"` to count flips, or `"time"` for the model's time.
#' @return `markov_chain()` gives a chain. The others give:
#'   \item{absorb}{The attractors with their `probability`, and the attribute `expected_steps`.}
#'   \item{mean_time}{The expected time until any attractor is entered.}
#'   \item{arrival_times}{The attractors with the expected `time` of the runs that end in each.}
#'   \item{sensitivities}{For each `variable`, the `sensitivity` w dP/dw of the attractor's
#'     probability P to its weight w, which is the sum of those to `up` and `down` alone.}
#'   \item{activities}{For each attractor, the share of time for which each variable is
#'     on and each phenotype holds.}
#' @seealso [absorption_probabilities()] for results by state.
#' @examples
#' space <- state_space(example_file("apoptosis.bnet"))
#' chain <- markov_chain(space, weights = c(NFkB = 5))
#' absorb(chain, start = c(TNF = 0))
#' arrival_times(chain, clock = "time")
#' head(sensitivities(chain, c(TNF = 0, C3a = 1)))
#' activities(chain)[c("pattern", "NFkBnuc")]
#' @export
markov_chain <- function(space, weights = NULL, chain = "states", ...) {
  space <- as_space(space, ...)
  arguments <- list(space = space$handle, weights = as_weights(weights), chain = chain)
  result <- new_object("chain", "chain", arguments, ...)
  result[c("variables", "attractors")] <- space[c("variables", "attractors")]
  result
}

as_chain <- function(chain, ..., .kind = "states") {
  if (is_a(chain, "chain")) chain else markov_chain(chain, chain = .kind, ...)
}

# The routine's `values`, with its other fields as attributes.
ask_chain <- function(.routine, .chain, .arguments = list(), ...) {
  result <- native(.routine, c(list(chain = as_chain(.chain, ...)$handle), .arguments), ...)
  values <- result$values
  values[is.na(values)] <- NA
  with_attributes(values, result[names(result) != "values"])
}

with_attributes <- function(x, attributes) {
  for (name in setdiff(names(attributes), "dim")) {
    attr(x, name) <- attributes[[name]]
  }
  x
}

#' @rdname markov_chain
#' @export
absorb <- function(chain, start = NULL, ...) {
  chain <- as_chain(chain, ...)
  values <- ask_chain("absorption", chain, list(start = as_start(start)), ...)
  with_attributes(cbind(chain$attractors, probability = c(values)), attributes(values))
}

#' @rdname markov_chain
#' @export
mean_time <- function(chain, start = NULL, clock = "steps", ...) {
  ask_chain("mean_time", chain, list(start = as_start(start), clock = clock), ...)
}

#' @rdname markov_chain
#' @export
arrival_times <- function(chain, start = NULL, clock = "steps", ...) {
  chain <- as_chain(chain, ...)
  values <- ask_chain("arrival_times", chain, list(start = as_start(start), clock = clock), ...)
  cbind(chain$attractors, time = c(values), error_bound = attr(values, "error_bound"))
}

#' @rdname markov_chain
#' @export
sensitivities <- function(chain, attractor, start = NULL, ...) {
  chain <- as_chain(chain, ...)
  arguments <- list(attractor = as_attractor(attractor), start = as_start(start))
  values <- ask_chain("sensitivities", chain, arguments, ...)
  flips <- matrix(values, nrow = 2)
  data.frame(
    variable = chain$variables, sensitivity = colSums(flips), up = flips[1, ], down = flips[2, ],
    error_bound = colSums(matrix(attr(values, "error_bound"), nrow = 2))
  )
}

#' @rdname markov_chain
#' @export
activities <- function(chain, phenotypes = NULL, ...) {
  chain <- as_chain(chain, ...)
  names <- c(chain$variables, phenotype_names(phenotypes, c("pattern", chain$variables)))
  values <- ask_chain("activities", chain, list(phenotypes = phenotypes), ...)
  with_attributes(with_columns(chain$attractors["pattern"], values, names), attributes(values))
}

#' A chain's results for every state or component
#'
#' A *place* is a state's index in the state chain (see [state_patterns()]), and a component in the
#' component chain. Vectors have an element for each place, and the attribute `error_bound`.
#'
#' @inheritParams markov_chain
#' @param chain A chain from [markov_chain()].
#' @param steps A number of flips.
#' @param rows,columns Components. Giving either computes only those rows or columns.
#' @return
#'   \item{absorption_probabilities}{The probability of the attractor, from each place.}
#'   \item{absorption_times}{The expected time to any attractor or, if one is given, among the runs
#'     that end in it.}
#'   \item{distribution}{The probability of each place after some steps.}
#'   \item{transition_matrix}{One step's probabilities, as a sparse matrix of \pkg{Matrix}.}
#'   \item{fundamental_matrix}{For the component chain, the expected steps spent in the column's
#'     component, from the row's. An attractor counts once, so its column holds its probability.}
#'   \item{step_moments}{For the component chain, the `mean` and `variance` of the steps to an
#'     attractor.}
#' @examples
#' space <- state_space(make_network(c(A = "!B", B = "!A")))
#' chain <- markov_chain(space, weights = c(A = 3))
#' data.frame(state = state_patterns(space), a_wins = absorption_probabilities(chain, "10"))
#' transition_matrix(chain)
#' fundamental_matrix(markov_chain(space, chain = "components"))
#' @export
absorption_probabilities <- function(chain, attractor, ...) {
  ask_chain("probabilities", chain, list(attractor = as_attractor(attractor)), ...)
}

#' @rdname absorption_probabilities
#' @export
absorption_times <- function(chain, attractor = NULL, clock = "steps", ...) {
  ask_chain("times", chain, list(attractor = as_attractor(attractor), clock = clock), ...)
}

#' @rdname absorption_probabilities
#' @export
distribution <- function(chain, steps, start = NULL, ...) {
  ask_chain("distribution", chain, list(steps = steps %||% NA, start = as_start(start)), ...)
}

#' @rdname absorption_probabilities
#' @export
transition_matrix <- function(chain, ...) {
  as_sparse(native("step_matrix", list(chain = as_chain(chain, ...)$handle), ...))
}

#' @rdname absorption_probabilities
#' @export
fundamental_matrix <- function(chain, rows = NULL, columns = NULL, ...) {
  if (!is.null(rows) && !is.null(columns)) {
    fail("give `rows` or `columns`, not both")
  }
  chain <- as_chain(chain, ..., .kind = "components")
  values <- ask_chain("fundamental", chain, list(rows = rows, columns = columns), ...)
  if (is.null(columns)) t(values) else values
}

#' @rdname absorption_probabilities
#' @export
step_moments <- function(chain, ...) {
  ask_chain("step_moments", as_chain(chain, ..., .kind = "components"), ...)
}

#' The response to a sudden switch, by level
#'
#' The experiment of Tournier and Chaves: take the states of one level of the DAG that a switch
#' would change, change them, and average the probability of each attractor from there.
#'
#' @inheritParams analyze
#' @param space A state space or a network; or an earlier response, to repeat its switch with other
#'   weights at less cost.
#' @param switch The new values, such as `c(TNF = 0)`.
#' @param hold Whether the variables keep those values, rather than follow their rules again.
#' @param start For a network: only the states that this start reaches count. The default is the
#'   start in the model's file, if it has one.
#' @param steps The number of flips after the switch; `Inf` for as many as it takes.
#' @return A list of the `attractors` with their mean `probability`, the `error_bound`, and the
#'   data frame `levels`: each `level`, its number of changed `states`, and a matrix
#'   `probabilities` with a column for each attractor.
#' @examples
#' result <- response(example_file("apoptosis.bnet"), c(TNF = 0), steps = 50, chain = "components")
#' tail(result$levels)
#' plot(result)
#' faster <- response(result, weights = "NFkB, NFkBnuc, IkB, IKKa = 5")
#' @export
response <- function(space, switch, hold = FALSE, steps = Inf, weights = NULL, chain = "states",
                     start = NULL, ...) {
  has_states <- is_a(space, "space") || is_a(space, "response")
  if (has_states && !is.null(start)) {
    fail("a state space or an earlier response keeps its states, so it takes no `start`")
  }
  if (!is_a(space, "response")) {
    switch <- as_assignments(switch, "switch")
    states <- if (has_states) {
      list(space = space$handle)
    } else {
      list(network = network_handle(space), start = as_start(start))
    }
    arguments <- c(states, list(switch = switch, hold = hold))
    space <- new_large_object("response", "switch", arguments, ...)
    space$indices <- NULL
    space$switch <- gsub("\"", "", switch, fixed = TRUE)
  } else if (!missing(switch) || !missing(hold)) {
    fail("an earlier response keeps its `switch` and `hold`")
  }
  found <- native("respond", list(
    switch = space$handle, steps = steps %||% Inf, weights = as_weights(weights), chain = chain
  ), ...)
  by_number <- order(found$attractors$component)
  found$levels$probabilities <- found$levels$probabilities[, by_number, drop = FALSE]
  found$attractors <- list2DF(found$attractors[by_number, c("pattern", "states", "probability")])
  found$steps <- steps
  space[names(found)] <- found
  space
}
