# R's collector does not see the libraries' memory, so it is told to run after this many states.
states_between_collections <- 2^24

#' The transition graph and its components
#'
#' Builds the graph of states, its strongly connected components, and the acyclic graph of those
#' (the DAG). Every edge of the DAG leads to a higher number, and attractors are numbered in that
#' order, not by probability. A function that takes a `space` also takes a network, and then builds
#' the whole space anew.
#'
#' @inheritParams analyze
#' @param start Keep only the states that this start reaches, which suits a network of any size if
#'   they are few enough. It is written as in [analyze()].
#' @param cover Whether to build all states instead, if that is cheaper.
#' @param space A state space.
#' @param component A component's number.
#' @return A list of the counts `states`, `transitions`, `components`, `largest_component`, `levels`
#'   and `attractor_count`; the number of state `indices`, some of which are no state in a
#'   multi-level model; and a data frame of the `attractors`.
#'
#'   `basins()` adds `weak_basin` and `strong_basin` to that data frame. `component_table()` gives
#'   each component's `level`, its number of `states`, and whether it is a `root` or an `attractor`.
#'   `attraction_set()` gives the components that can reach one, and `reachability_set()` those that
#'   it can reach.
#' @examples
#' space <- state_space(example_file("apoptosis.bnet"))
#' basins(space)
#' head(component_table(space))
#' length(attraction_set(space, space$attractors$component[1]))
#' plot(space)
#' @export
state_space <- function(network, fix = NULL, start = NULL, cover = FALSE, ...) {
  arguments <- list(network = network_handle(network, fix), start = as_start(start), cover = cover)
  new_large_object("space", "space", arguments, ...)
}

# For a routine that builds a graph, and tells its number of `indices`.
new_large_object <- function(class, routine, arguments, ...) {
  if (session$uncollected > states_between_collections) {
    gc()
    session$uncollected <- 0
  }
  object <- new_object(class, routine, arguments, ...)
  session$uncollected <- session$uncollected + object$indices
  object
}

as_space <- function(space, ...) {
  if (is_a(space, "space")) space else state_space(space, ...)
}

ask_space <- function(.routine, .space, .arguments = list(), ...) {
  native(.routine, c(list(space = as_space(.space, ...)$handle), .arguments), ...)
}

#' @rdname state_space
#' @export
basins <- function(space, ...) {
  space <- as_space(space, ...)
  cbind(space$attractors, ask_space("basins", space, ...)$basins)
}

#' @rdname state_space
#' @export
component_table <- function(space, ...) {
  space <- as_space(space, ...)
  table <- ask_space("components", space, ...)$components
  table$attractor <- table$component %in% space$attractors$component
  table
}

#' @rdname state_space
#' @export
attraction_set <- function(space, component, ...) {
  arguments <- list(component = component, forwards = FALSE)
  which(ask_space("connected", space, arguments, ...)$components$member)
}

#' @rdname state_space
#' @export
reachability_set <- function(space, component, ...) {
  arguments <- list(component = component, forwards = TRUE)
  which(ask_space("connected", space, arguments, ...)$components$member)
}

#' States and edges of a state space
#'
#' In the space of a whole network, the bits of a state's index less 1 are the values of the
#' variables that are not fixed, with the first as the lowest bit.
#'
#' @inheritParams state_space
#' @param index Indices of states; by default, all.
#' @param state States, as patterns without `*`.
#' @param what `"transitions"` for states by their successors, `"components"` for components by
#'   theirs, or `"members"` for components by their states.
#' @return `state_patterns()` and `state_indices()` convert between the two. By index,
#'   `state_components()` gives each state's component, and `flip_masks()` the bits that can flip.
#'   `adjacency()` gives a sparse matrix of \pkg{Matrix}.
#' @seealso [as_igraph()]
#' @examples
#' space <- state_space(make_network(c(A = "!B", B = "!A")))
#' state_patterns(space)
#' state_components(space)[state_indices(space, "10")]
#' adjacency(space)
#' @export
state_patterns <- function(space, index = NULL, ...) {
  space <- as_space(space, ...)
  if (!is.null(index)) {
    return(ask_space("state_patterns", space, list(index = index), ...)$states$pattern)
  }
  if (space$states == space$indices) {
    return(state_patterns(space, seq_len(space$indices), ...))
  }
  index <- which(!is.na(state_components(space, ...)))
  replace(rep(NA_character_, space$indices), index, state_patterns(space, index, ...))
}

#' @rdname state_patterns
#' @export
state_indices <- function(space, state, ...) {
  ask_space("state_indices", space, list(state = state), ...)$states$index
}

#' @rdname state_patterns
#' @export
state_components <- function(space, ...) {
  ask_space("state_components", space, ...)$components
}

#' @rdname state_patterns
#' @export
flip_masks <- function(space, ...) {
  ask_space("flip_masks", space, ...)$masks
}

#' @rdname state_patterns
#' @export
adjacency <- function(space, what = "transitions", ...) {
  as_sparse(ask_space("adjacency", space, list(what = what), ...))
}
