#' Print, summarise and tabulate results
#'
#' `print()` shows the main figures and the first rows of the main tables. `as.data.frame()` gives
#' the main table. `summary()` gives a table for people: of a network, its variables and rules; of
#' attractors, the variables that are active or oscillate in each; of a state space, its levels; of
#' anything else, the main table.
#'
#' Printed tables use display names, and `p53>=2` for a level of a multi-level variable. They leave
#' out bounds that only repeat an exact figure.
#'
#' @param x,object A network or a result.
#' @param n The most rows to show of each table.
#' @param zeros Whether to show attractors, groups and states whose probability is 0.
#' @param ... Not used.
#' @return `print()` returns `x` invisibly, and the others a data frame.
#' @examples
#' result <- analyze(example_file("apoptosis.bnet"))
#' print(result, n = 2)
#' summary(result)
#' @name asyncbool-methods
NULL

method_fields <- c("method", "exact", "error_bound")

# For each class: its title, its single fields, and its tables with the main one first.
displays <- list(
  network = list("Boolean network", NULL, "info"),
  analysis = list(
    "Long-run behaviour",
    c(
      "states", "transitions", "components", "levels", "attractor_count", "expected_steps",
      "expected_steps_lower", "chain", "method", "exact", "trajectories", "error_bound"
    ),
    c("attractors", "groups", "phenotypes", "fixed_points", "trap_spaces")
  ),
  attractors = list(
    "Attractors",
    c(
      "attractor_count", "total_attractor_count", "fixed_point_count", "attractor_states", "counted"
    ),
    c("attractors", "groups", "trap_spaces")
  ),
  attractor_count = list(
    "Attractors", c("attractor_count", "fixed_point_count", "trap_space_count"), NULL
  ),
  synchronous_attractors = list(
    "Synchronous attractors", c("attractor_count", "fixed_point_count", "attractor_states"),
    c("cycle_lengths", "attractors")
  ),
  trap_spaces = list("Trap spaces", c("kind", "trap_space_count"), "trap_spaces"),
  reach = list(
    "Reachability", c("reachable", "proof", "trap_space", "flips", "probability", method_fields),
    "path"
  ),
  trajectory = list("Trajectory", c("steps", "fixed_point"), "trajectory"),
  cycle_order = list("Order of events", c("attractor", "period", "turns"), "events"),
  succession = list(
    "Succession diagram", c("node_count", "edge_count", "leaf_count", "levels", method_fields),
    c("nodes", "edges", "interactions")
  ),
  times = list(
    "Times to an attractor", c("expected_steps", "expected_time", method_fields), "attractors"
  ),
  activity = list("Long-run activity", method_fields, c("attractors", "overall")),
  sensitivity = list(
    "Sensitivities", c("attractor", "phenotype", "probability", method_fields),
    c("sensitivities", "classes")
  ),
  distribution = list("Distribution", c("steps", method_fields), "places"),
  times_from_each = list("Times to an attractor", method_fields, "places"),
  fundamental = list("Steps in the component chain", method_fields, "components"),
  matrix = list("Matrix of one step", c("chain", "size", "entries"), "rows"),
  info = list(
    "Model", c("inputs", "states", "engine", "stored_priorities"),
    c("interactions", "species", "priorities")
  ),
  course = list("Time course", method_fields, c("course", "groups")),
  reprogramming = list(
    "Reprogramming", c("pulse", "attractor_count", "exact", "error_bound"),
    c("transitions", "types", "attractors")
  ),
  space = list(
    "State space", c("states", "transitions", "components", "largest_component", "levels"),
    "attractors"
  ),
  chain = list("Markov chain", c("chain", "places"), "attractors"),
  response = list("Response to a switch", c("switch", "steps", "chain", "error_bound"), "levels"),
  response_at = list("Response to a switch", method_fields, c("times", "attractors")),
  operational = list(
    "Operational graph", c("pattern", "states", "unique", "loops_all_counted"),
    c("interactions", "loops")
  ),
  decision = list("Decision", c("between", "level"), c("points", "interactions", "loops")),
  map = list(
    "Operational map", c("components", "node_count", "levels"),
    c("interactions", "by_component", "nodes", "edges")
  ),
  screen = list(
    "Screen", c("time", "perturbation_count", "pending", "failed"), c("rows", "baseline")
  ),
  doses = list("Doses", c("drugs", "time", "exact"), "doses"),
  synergy = list("Synergy", c("pair_count", "time", "exact"), "pairs"),
  interventions = list("Smallest interventions", c("phenotype", "goal", "size"), "interventions"),
  inference = list(
    "Inferred states",
    c(
      "samples", "series", "method", "measurement", "levels", "scale", "noise", "relation",
      "uses_structure", "converged"
    ),
    "genes"
  )
)

display_of <- function(x) {
  display <- displays[[sub("^asyncbool_", "", class(x)[1])]]
  structure(display, names = c("title", "fields", "tables"))
}

format_count <- function(count) {
  format(count, big.mark = ",", scientific = count >= 2^53)
}

format_field <- function(x, name) {
  value <- x[[paste0(name, "_digits")]] %||% x[[name]]
  whole <- is.numeric(value) && all(value == round(value))
  toString(if (whole) format_count(value) else format(value, justify = "none"))
}

# Rounds off errors such as 1e-15, and drops the bounds of exact figures.
without_noise <- function(table, exact) {
  figures <- names(Filter(is.numeric, table))
  for (lower in grep("^((change|epistasis|bliss)_)?lower$", figures, value = TRUE)) {
    bounds <- intersect(c(lower, sub("lower$", "upper", lower)), names(table))
    noisy <- intersect(c(sub("_lower$", "", lower), bounds), names(table))
    table[noisy] <- lapply(table[noisy], round, 9)
    if (length(bounds) == 2 && exact) {
      table[bounds] <- NULL
    }
  }
  table
}

print_table <- function(table, title) {
  cat("\n", title, ":", if (nrow(table) == 0) " none", "\n", sep = "")
  if (nrow(table) == 0) {
    return()
  }
  table[] <- lapply(table, function(x) if (is.list(x)) vapply(x, toString, "") else x)
  empty <- vapply(table, function(x) all(is.na(x)), NA) & names(table) != "reachable"
  hidden <- grepl("_digits$", names(table)) | empty |
    (names(table) == "message" & !any(nzchar(table[["message"]])))
  print(table[!hidden], digits = 6, right = FALSE)
}

# People get labels in place of long patterns and those of groups, and levels beside the others.
with_pattern_labels <- function(x, table, wants_levels) {
  patterns <- table[["pattern"]]
  if (length(patterns) == 0 || is.numeric(patterns)) {
    return(table)
  }
  if (nchar(patterns[1]) > 24 || grepl("-", patterns[1], fixed = TRUE)) {
    table$pattern <- pattern_labels(x, patterns)
    names(table)[names(table) == "pattern"] <- "label"
    table$state <- NULL
  } else if (wants_levels && !is.null(snapshot_of(x))) {
    levels <- pattern_levels(x, patterns)[, species_of(x)$max_level > 1, drop = FALSE]
    levels[is.na(levels)] <- "*"
    rownames(levels) <- NULL
    table <- cbind(table, levels)
  }
  table
}

# Variables get the names that people see, and no perturbation gets a name too.
by_name <- function(x, table, shown) {
  naming <- c("variable", "variables", "source", "target", "at_work", "drop_outs")
  for (name in intersect(naming, names(Filter(Negate(is.numeric), table)))) {
    column <- table[[name]]
    table[[name]] <- if (is.list(column)) rapply(column, shown, how = "replace") else shown(column)
  }
  if (all(x[["variables"]] %in% names(table))) {
    names(table) <- shown(names(table))
  }
  if (is_a(x, "screen")) {
    table$perturbation[!nzchar(table$perturbation)] <- "(unperturbed)"
  }
  table
}

print_part <- function(x, name, n, zeros, shown) {
  table <- if (name == "genes") x$genes[c("gene", "call", "noise", "fit", "rule")] else x[[name]]
  hides <- !zeros && name %in% c("attractors", "groups", "places") && !is_a(x, "reprogramming")
  unreached <- which(hides & table[["probability"]] == 0)
  rows <- head(setdiff(seq_len(nrow(table)), unreached), n)
  more <- nrow(table) - length(rows) - length(unreached) + x[[paste0(name, "_left_out")]] %||% 0
  # If these are exact they have no bounds, so `lower` and `upper` are variables or phenotypes.
  drops_bounds <- is_exact(x) && !is_a(x, "activity") && !is_a(x, "course")
  first <- without_noise(table[rows, , drop = FALSE], drops_bounds)
  wants_levels <- name %in% c("attractors", "trap_spaces") && !is_a(x, "activity")
  print_table(by_name(x, with_pattern_labels(x, first, wants_levels), shown), name)
  if (is.na(more)) {
    cat("... of", nrow(table), "that were met; there may be others\n")
  } else if (more > 0) {
    cat("... and", format_count(more), "more\n")
  }
  if (length(unreached) > 0) {
    cat("... and", format_count(length(unreached)), "of probability 0, which zeros = TRUE shows\n")
  }
}

is_exact <- function(x) {
  exact <- if (is_a(x, "screen")) c(x$baseline$state, x$rows$state) == "exact" else x[["exact"]]
  length(exact) > 0 && isTRUE(all(exact)) && !isTRUE(x[["partial"]])
}

print_heading <- function(x, title, fields, shown) {
  cat(title, if (isTRUE(x[["partial"]])) " (partial)", "\n", sep = "")
  fields <- Filter(function(name) !is.null(x[[name]]) && !anyNA(x[[name]]), fields)
  if ("expected_steps" %in% fields) {
    fields <- setdiff(fields, "expected_steps_lower")
  }
  values <- vapply(fields, format_field, "", x = x)
  cat(sprintf("  %s  %s\n", format(fields), values), sep = "")
  # The variables explain the digits of patterns, which these results do not have.
  plain <- inherits(x, paste0("asyncbool_", c("screen", "doses", "synergy", "interventions")))
  if (!is.null(x[["variables"]]) && !plain) {
    listed <- toString(shown(x$variables), width = 6 * getOption("width"))
    writeLines(strwrap(paste("variables:", listed), indent = 2, exdent = 4))
  }
}

#' @rdname asyncbool-methods
#' @method print asyncbool_object
#' @export
print.asyncbool_object <- function(x, n = 20, ..., zeros = FALSE) {
  display <- display_of(x)
  shown <- namer_of(x)
  print_heading(x, display$title, display$fields, shown)
  for (name in intersect(display$tables, names(x))) {
    print_part(x, name, n, zeros, shown)
  }
  invisible(x)
}

#' @method print asyncbool_network
#' @export
print.asyncbool_network <- function(x, n = 20, ...) {
  info <- x$info[!duplicated(x$info$species), ]
  fixed <- tapply(x$info$fixed, x$info$species, sum)[info$species]
  lists <- list(
    variables = info$label, inputs = info$label[info$input],
    fixed = paste0(info$label, "=", fixed)[!is.na(fixed)]
  )
  cat("Boolean network of", nrow(info), ngettext(nrow(info), "variable\n", "variables\n"))
  for (name in names(Filter(length, lists))) {
    more <- if (length(lists[[name]]) > 5 * n) "..."
    line <- paste0(name, ": ", toString(c(head(lists[[name]], 5 * n), more)))
    writeLines(strwrap(line, indent = 2, exdent = 4))
  }
  invisible(x)
}

#' @method print asyncbool_handle
#' @export
print.asyncbool_handle <- function(x, ...) {
  cat("<handle>\n")
  invisible(x)
}

#' @rdname asyncbool-methods
#' @export
as.data.frame.asyncbool_object <- function(x, ...) {
  display <- display_of(x)
  if (is.null(display$tables)) as.data.frame(unclass(x)[display$fields]) else x[[display$tables[1]]]
}

#' @rdname asyncbool-methods
#' @method summary asyncbool_object
#' @export
summary.asyncbool_object <- function(object, ...) {
  as.data.frame(object)
}

#' @method summary asyncbool_network
#' @export
summary.asyncbool_network <- function(object, ...) {
  cbind(object$info[c("variable", "input", "fixed")], rule = unname(rules(object)))
}

#' @method summary asyncbool_analysis
#' @export
summary.asyncbool_analysis <- function(object, ...) {
  levels <- pattern_levels(object)
  labels <- colnames(levels)[col(levels)]
  graded <- species_of(object)$max_level[col(levels)] > 1
  active <- ifelse(graded, paste0(labels, "=", levels), labels)
  listed <- function(names, flags) {
    unname(vapply(split(names[flags], factor(c(row(levels)))[flags]), toString, ""))
  }
  cbind(
    object$attractors[intersect(c("pattern", "states", "probability"), names(object$attractors))],
    active = listed(active, which(levels > 0)), oscillating = listed(labels, is.na(levels))
  )
}

#' @method summary asyncbool_attractors
#' @export
summary.asyncbool_attractors <- summary.asyncbool_analysis

#' @method summary asyncbool_space
#' @export
summary.asyncbool_space <- function(object, ...) {
  table <- component_table(object)
  counts <- cbind(components = 1, states = table$states, attractors = table$attractor)
  data.frame(level = seq_len(object$levels), rowsum(counts, table$level), row.names = NULL)
}
