# What people call a result's variables and patterns.

# The snapshot of the network from which a handle was made, in however many steps.
snapshot_in <- function(handle) {
  while (is.environment(handle) && !identical(handle$recipe$routine, "parse")) {
    handle <- Find(is.environment, handle$recipe$arguments)
  }
  if (is.environment(handle)) handle$recipe$arguments$text
}

snapshot_of <- function(x) {
  attr(x, "snapshot") %||% snapshot_in(x[["handle"]])
}

# A result that was stored without its network has Boolean variables, and no more is known of them.
network_of <- function(x) {
  if (is_a(x, "network") || is_a(x, "operational")) {
    return(as_network(x))
  }
  snapshot <- snapshot_of(x)
  if (is.null(snapshot)) {
    return(make_network(structure(rep("0", length(x$variables)), names = x$variables)))
  }
  parse_network(snapshot, "snapshot")
}

# A network's `info`, with whether each variable is an `output`, its place, and how it is `shown`.
variables_of <- function(x) {
  network <- network_of(x)
  info <- cbind(network$info, native("roles", list(network = network$handle))$roles)
  info$shown <- ifelse(info$threshold > 0, paste0(info$label, ">=", info$threshold), info$label)
  info
}

# A function that gives variables the names that people see, and leaves other text alone.
namer_of <- function(x) {
  snapshot <- snapshot_of(x)
  if (is.null(snapshot)) {
    return(identity)
  }
  info <- variables_of(suppressWarnings(parse_network(snapshot, "snapshot")))
  function(names) {
    shown <- c(info$shown, info$label)[match(names, c(info$variable, info$species))]
    ifelse(is.na(shown), names, shown)
  }
}

species_of <- function(x) {
  info <- variables_of(x)
  info[info$threshold <= 1, ]
}

# From a column for each variable, one for each species, with their sum.
sum_levels <- function(x, values) {
  labels <- network_of(x)$info$label
  t(rowsum(t(values), labels, reorder = FALSE))
}

#' @rdname pattern_values
#' @export
pattern_levels <- function(x, patterns = x$attractors$pattern) {
  sum_levels(x, pattern_values(x, patterns))
}

#' @rdname pattern_values
#' @export
pattern_labels <- function(x, patterns = x$attractors$pattern) {
  native("labels", list(network = network_of(x)$handle, patterns = patterns))$labels$label
}

# For the margin of a plot.
wrap_labels <- function(labels) {
  labels <- ifelse(nchar(labels) > 50, gsub(", ?", ", ", labels), labels)
  vapply(strwrap(labels, 50, simplify = FALSE), paste, "", collapse = "\n")
}

attractor_labels <- function(x, patterns) {
  labels <- pattern_labels(x, patterns)
  ifelse(nzchar(labels), labels, paste("attractor", seq_along(labels)))
}
