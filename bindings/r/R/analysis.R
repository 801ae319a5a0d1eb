#' Attractors, their basins and their probabilities
#'
#' Finds where a network ends up, how likely each end is, and how many flips it takes. The answer
#' is exact up to 28 variables, and beyond if the parts that decide it are small or the start
#' reaches few states. Otherwise the attractors are still exact, and the probabilities come from a
#' sample, with 95% intervals.
#'
#' @inheritParams load_network
#' @inheritParams fix_variables
#' @param start Where the process starts: a pattern such as `"1*0*"`; probabilities of being on, by
#'   name (`c(TNF = 1, C3a = 0.1)`) or for all variables; several patterns; or a data frame of
#'   `pattern` and `weight`. The default is the model's own start, or else all states alike.
#' @param weights How readily each variable flips: see [flip_weights()].
#' @param phenotypes Conditions such as `c(death = "C3a & !IAP")`, to find the probability of.
#' @param group_by Variables; the probabilities of attractors that agree on them are summed.
#' @param chain `"states"` for the process itself, or `"components"` for the approximation of
#'   Tournier and Chaves.
#' @param goal `"probabilities"`; `"components"` for only the counts of the graph; or
#'   `"phenotypes"` for only those, quickly.
#' @param engine `"auto"`, or one to insist on: `"explicit"`, `"reached"` or `"sampling"`.
#' @param tolerance The error allowed in a probability: by default 0.005 for a sample, and 1e-6 for
#'   an exact time course.
#' @param seed A whole number. The same one gives the same sample; [set.seed()] has no effect.
#' @param effort Multiplies the work allowed before an engine is passed over.
#' @param limit A sampled result lists all attractors if they are at most this many, or 2^17.
#' @param partial Whether to return what is known, with a warning, when `time_limit` or `memory`
#'   is reached. Otherwise that is an error.
#' @return A list with the fields of the command's JSON, among them:
#'   \item{attractors}{A data frame, the most probable first: `pattern`, `states`, `weak_basin`,
#'     `strong_basin`, `probability` and, for a sample, its bounds `lower` and `upper`.}
#'   \item{groups, phenotypes}{Data frames of their probabilities, where there are any.}
#'   \item{states, transitions, components, largest_component, levels, attractor_count}{Counts.}
#'   \item{expected_steps, expected_steps_error, expected_steps_lower}{The mean number of flips
#'     before an attractor is entered, how far off it may be, and a lower bound. The first two are
#'     `NA` if rare trajectories may be far longer than any in the sample.}
#'   \item{method, exact, partial, error_bound}{How the result was found, and how far it holds.}
#'
#'   `memory_needed()` gives the bytes that enumerating all states takes at least.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' result <- analyze(network)
#' result
#' result$attractors$probability
#' plot(result)
#' analyze(network, fix = c(TNF = 0), weights = c(C3a = 5), phenotypes = c(death = "C3a"))
#' @export
analyze <- function(network, fix = NULL, start = NULL, weights = NULL, phenotypes = NULL,
                    group_by = NULL, chain = "states", goal = "probabilities", engine = "auto",
                    tolerance = NULL, seed = 0, effort = 1, limit = NULL, partial = FALSE, ...) {
  result <- native("ask_analysis", list(
    network = network_handle(network, fix), start = as_start(start), weights = as_weights(weights),
    phenotypes = phenotypes, group_by = as_names(group_by, "group_by"),
    chain = chain, goal = goal, engine = engine, tolerance = tolerance, seed = seed,
    effort = effort, limit = limit, partial = partial
  ), ...)
  for (table in intersect(if (result$exact) c("attractors", "groups"), names(result))) {
    result[[table]][c("lower", "upper")] <- NULL
  }
  if (!is.null(result$phenotypes)) {
    result$phenotypes <- cbind(phenotype = result$phenotypes$name, result$phenotypes[-1])
  }
  as_result(result, "analysis")
}

#' @rdname analyze
#' @export
memory_needed <- function(network, goal = "probabilities") {
  native("memory", list(network = network_handle(network), goal = goal))$bytes
}

#' All attractors of a network of any size
#'
#' Finds them symbolically, without listing the network's states.
#'
#' @inheritParams analyze
#' @param start Leaves out the attractors whose inputs have values that this start never gives.
#'   The counts include those that it cannot reach. The column `reachable` tells them apart, and is
#'   `NA` where that was too costly.
#' @param group_by,phenotypes Variables, and conditions such as `c(death = "C3a & !IAP")`. The data
#'   frame `groups` then counts all attractors by what these do in them: `"1"` for always on, `"0"`
#'   for never, and `"*"` for both.
#' @param basins Whether to count each attractor's `weak_basin` and `strong_basin`. One that is too
#'   costly is `NA`.
#' @param effort How long to try for each one's basins, and for `reachable`; 1 is about a second.
#' @param limit The most attractors to list; `Inf` for all. All are counted.
#' @param x The result of `attractors()`.
#' @param state States, as patterns without `*`.
#' @return A list of `attractor_count`, `fixed_point_count`, `attractor_states`, `partial`,
#'   `attractors_left_out` and the data frame `attractors`, with each one's `pattern`, its number of
#'   `states`, and one `state` that identifies it.
#'
#'   `locate_attractor()` gives such a row for each state, listed or not, and `NA` for a state that
#'   lies in no attractor.
#' @examples
#' found <- attractors(example_file("apoptosis.bnet"))
#' found
#' attractors(example_file("apoptosis.bnet"), phenotypes = c(death = "C3a"), basins = TRUE)
#' locate_attractor(found, c("000001010001", "111111111111"))
#' @export
attractors <- function(network, fix = NULL, start = NULL, phenotypes = NULL, group_by = NULL,
                       basins = FALSE, effort = 1, limit = 1e6, partial = FALSE, ...) {
  names <- phenotype_names(phenotypes, c(
    "values", "attractor_count", "fixed_point_count", "attractor_states", "pattern"
  ))
  result <- new_object("attractors", "attractors", list(
    network = network_handle(network, fix), start = as_start(start), phenotypes = phenotypes,
    group_by = as_names(group_by, "group_by"), basins = basins, effort = effort, limit = limit,
    partial = partial
  ), ...)
  if (length(names) > 0 && !is.null(result$groups)) {
    # A group's values end with a character for each phenotype.
    places <- length(result$grouped_by) - length(names) + seq_along(names)
    holds <- lapply(places, function(at) substr(result$groups$values, at, at))
    result$groups[names] <- holds
  }
  if (!is.null(result$stopped_by)) {
    signal(paste0("there may be more attractors: ", result$stopped_by))
  }
  result
}

#' @rdname attractors
#' @export
locate_attractor <- function(x, state, basins = FALSE, effort = 1, ...) {
  found <- native("locate", list(
    x = handle_of(x, "attractors", "attractors"), state = state, basins = basins, effort = effort
  ), ...)$attractors
  found <- found[match(seq_along(state), found$query), names(found) != "query"]
  structure(found, row.names = seq_along(state))
}

#' Follow variables and phenotypes through time
#'
#' Each enabled flip happens at its rate times its weight; in discrete time, one happens each tick.
#'
#' @inheritParams analyze
#' @param times The times to report, from 0 on.
#' @param group_by Variables whose joint states to follow too, in the data frame `groups`.
#' @return A list of `method`, `exact`, `trajectories`, `error_bound`, the names of the `variables`
#'   and `phenotypes`, and the data frame `course`: the `time`, then the probability of each.
#' @examples
#' result <- course(
#'   example_file("apoptosis.bnet"),
#'   times = seq(0, 20, 0.5), start = "100001010001", phenotypes = c(dying = "C3a & !IAP")
#' )
#' plot(result, c("NFkBnuc", "IkB", "dying"))
#' @export
course <- function(network, times = seq(0, 10, 0.5), fix = NULL, start = NULL, weights = NULL,
                   phenotypes = NULL, engine = "auto", tolerance = NULL, seed = 0, effort = 1,
                   group_by = NULL, ...) {
  phenotype_names(phenotypes, "time")
  result <- native("ask_course", list(
    network = network_handle(network, fix), times = times, start = as_start(start),
    weights = as_weights(weights), phenotypes = phenotypes, engine = engine,
    tolerance = tolerance, seed = seed, effort = effort, group_by = as_names(group_by, "group_by")
  ), ...)
  tables <- intersect(c("course", "groups"), names(result))
  result[tables] <- lapply(result[tables], spread)
  as_result(result, "course")
}

# A name that an earlier one has taken gets the first number that no other has, as in time_2.
number_repeats <- function(names) {
  for (at in which(duplicated(names))) {
    names[at] <- setdiff(paste0(names[at], "_", 1 + seq_along(names)), names)[1]
  }
  names
}

# Gives each column of a data frame's matrices a column of its own.
spread <- function(frame) {
  columns <- lapply(names(frame), function(name) {
    x <- frame[[name]]
    if (!is.matrix(x)) {
      return(frame[name])
    }
    structure(lapply(seq_len(ncol(x)), function(i) unname(x[, i])), names = colnames(x))
  })
  columns <- do.call(c, columns)
  list2DF(structure(columns, names = number_repeats(names(columns))), nrow = nrow(frame))
}

# Adds the rows of a matrix to a data frame as columns, which keep their names as they are.
with_columns <- function(frame, transposed, names) {
  columns <- lapply(seq_along(names), function(i) transposed[i, ])
  list2DF(c(frame, structure(columns, names = names)), nrow = ncol(transposed))
}
