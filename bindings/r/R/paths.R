#' Reachability, trajectories and the order of events
#'
#' `reach()` decides whether the start can get to a condition, be it only in passing.
#' `trajectory()` follows one random run. `cycle_order()` samples the turns of a cyclic attractor.
#'
#' @inheritParams analyze
#' @param to A condition such as `"C3a & !IAP"`, a pattern, or values such as `c(C3a = 1)`.
#' @param avoid The same, for what no state on the way may meet.
#' @param probability Whether to add the probability of ever getting there, which usually takes
#'   longest.
#' @param steps The most flips.
#' @param attractor Its pattern, one of its states, or values that it keeps. It is needed only if
#'   several are cyclic.
#' @param marker The flip that begins a turn, such as `"IkB/down"`. By default, the rise that recurs
#'   most regularly.
#' @return \describe{
#'   \item{reach}{`reachable` and its `proof`, the fewest `flips`, such a `path` as a data frame,
#'     and the `probability` with its `lower` and `upper` bounds.}
#'   \item{reachable_states}{The number of states in reach, those of the start included.}
#'   \item{trajectory}{The data frame `trajectory`, with a row for the first state and each flip,
#'     and whether it ends in a `fixed_point`.}
#'   \item{cycle_order}{The `events` of a turn in their usual order, and the `period`.}
#' }
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' reach(network, "C3a", avoid = "NFkBnuc", start = "100001010001")
#' reachable_states(network, "100001010001")
#' plot(trajectory(network, start = "100001010001"))
#' cycle_order(network, tolerance = 0.02)
#' @export
reach <- function(network, to, avoid = NULL, probability = TRUE, fix = NULL, start = NULL,
                  weights = NULL, engine = "auto", tolerance = NULL, seed = 0, effort = 1,
                  partial = FALSE, ...) {
  to <- as_assignments(to, "to")
  avoid <- as_assignments(avoid, "avoid")
  ask("reach", as.list(environment()), ...)
}

#' @rdname reach
#' @export
reachable_states <- function(network, start = NULL, avoid = NULL, fix = NULL, ...) {
  avoid <- as_assignments(avoid, "avoid")
  ask("reachable_states", as.list(environment()), ...)$states
}

#' @rdname reach
#' @export
trajectory <- function(network, steps = 50, fix = NULL, start = NULL, weights = NULL, seed = 0,
                       ...) {
  steps <- steps %||% NA
  ask("trajectory", as.list(environment()), ...)
}

#' @rdname reach
#' @export
cycle_order <- function(network, attractor = NULL, marker = NULL, fix = NULL, weights = NULL,
                        tolerance = NULL, seed = 0, effort = 1, ...) {
  attractor <- as_assignments(attractor, "attractor")
  ask("cycle_order", as.list(environment()), ...)
}

#' Plot a trajectory or a path
#'
#' Each variable is a band, which is dark where it is on.
#'
#' @param x A result of [trajectory()] or [reach()].
#' @param variables The names of those to draw. By default, those that flip: as many as can be
#'   read, and those that flip most.
#' @param by `"step"` or, for a trajectory, `"time"`.
#' @param main The title.
#' @param ... Graphical parameters for [title()].
#' @return `x`, invisibly.
#' @examples
#' plot(trajectory(example_file("apoptosis.bnet"), start = "100001010001"), by = "time")
#' @export
plot.asyncbool_trajectory <- function(x, variables = NULL, by = c("step", "time"), main = NULL,
                                      ...) {
  table <- as.data.frame(x)
  by <- match.arg(by)
  starts <- table[[by]]
  if (length(starts) == 0) {
    fail("this result has no path to plot by ", by)
  }
  shares <- t(pattern_levels(x, table$pattern)) / species_of(x)$max_level
  flips <- rowSums(shares[, -1, drop = FALSE] != shares[, -ncol(shares), drop = FALSE])
  changing <- which(flips > 0 | !any(flips > 0))
  busiest <- head(changing[order(-flips[changing])], legible_rows(names(changing)))
  shown <- variables %||% names(sort(busiest))
  shares <- shares[pick_names(shown, rownames(shares)), , drop = FALSE]
  span <- diff(range(starts))
  ends <- c(starts[-1], max(starts) + if (span > 0) span / (length(starts) - 1) else 1)

  size <- fitting_rows(rownames(shares))
  local_margins(4.5, lines_for(rownames(shares), size), 4.5, 2)
  empty_plot(range(starts, ends), c(nrow(shares) + 0.5, 0.5), xaxs = "i", yaxs = "i")
  rect(
    starts[col(shares)], row(shares) - 0.45, ends[col(shares)], row(shares) + 0.45,
    col = shade_of(shares), border = NA
  )
  axis(1)
  label_axis(2, rownames(shares), size)
  legend_above(legend = c("on", "off"), fill = inks[1:2], border = inks["faint"])
  if (is.null(variables) && length(shown) < length(changing)) {
    main <- main %||% first_of("Variables that change most", length(shown), length(changing))
  }
  title(main, xlab = c(step = "Step", time = "Time")[[by]], ...)
  invisible(x)
}

#' @export
plot.asyncbool_reach <- plot.asyncbool_trajectory
