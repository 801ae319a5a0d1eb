new_network <- function(routine, arguments, ...) {
  network <- native(routine, arguments, ...)
  recipe <- list(text = network$snapshot, format = "snapshot")
  network$handle <- new_handle(network$handle, "parse", recipe)
  network$snapshot <- NULL
  as_result(network, "network")
}

network_handle <- function(network, fix = NULL) {
  fix_variables(network, fix)$handle
}

#' Read and write model files
#'
#' The formats are `"bnet"`, `"sbml"` (SBML-qual), `"aeon"`, `"maboss"` and, for reading only,
#' `"ginml"`, `"booleannet"` and `"sif"`. `"snapshot"` is the library's own, which loses nothing.
#' Writing warns of whatever a format cannot hold.
#'
#' @param path A file.
#' @param text The content of a file, as lines or as a raw vector.
#' @param format A format's name or extension. By default, that of the file's extension or content.
#' @param config For MaBoSS, the `.cfg` file (in `parse_network()`, its lines), or `FALSE` for none.
#'   Of several files, later ones override earlier ones. By default `load_network()` takes the one
#'   beside the model.
#' @param parameters For MaBoSS, other values for some parameters, such as `c(u_p53 = 2)`.
#' @param network A network, or anything that [as_network()] takes, such as a path.
#' @param ... Settings: see [asyncbool_settings()].
#' @return A network: a list with the names of the `variables`, a data frame `info` about them, the
#'   flags `has_rates` and `has_start`, and the `time_tick` that every flip takes, which is `NA` in
#'   continuous time, and the file's `max_time`. A variable with levels 0 to 2 appears as two
#'   Boolean ones, `NAME_b1` and `NAME_b2`, which mean "at least 1" and "at least 2".
#'
#'   `format_network()` returns one string, or a raw vector for a snapshot.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' summary(network)
#' switch <- parse_network(c("A, !B", "B, !A"))
#' cat(format_network(switch, "aeon"))
#' save_network(switch, tempfile(fileext = ".sbml"))
#' @export
load_network <- function(path, format = NULL, config = NULL, parameters = NULL, ...) {
  new_network("load", list(
    path = path, format = format, config = config,
    parameters = as_assignments(parameters, "parameters")
  ), ...)
}

#' @rdname load_network
#' @export
parse_network <- function(text, format = NULL, config = NULL, parameters = NULL, ...) {
  new_network("parse", list(
    text = if (is.raw(text)) text else joined(text, "text", "\n"), format = format,
    config = if (!is.null(config) && !isFALSE(config)) joined(config, "config", "\n"),
    parameters = as_assignments(parameters, "parameters")
  ), ...)
}

#' @rdname load_network
#' @export
save_network <- function(network, path, format = NULL, ...) {
  native("save", list(network = network_handle(network), path = path, format = format), ...)
  invisible(path)
}

#' @rdname load_network
#' @export
format_network <- function(network, format = "bnet", ...) {
  native("write", list(network = network_handle(network), format = format), ...)[[1]]
}

# The routine's items for one variable.
targets_of <- function(name, rule) {
  if (is.list(rule)) {
    return(list(list(name = name, level = 1, inputs = quoted(rule$inputs), table = rule$table)))
  }
  lapply(seq_along(rule), function(level) list(name = name, level = level, rule = rule[level]))
}

#' Make a network from rules
#'
#' @param rules A named character vector or list. Each element is a rule as in a `.bnet` file, such
#'   as `"a & !b"` or `"p53 >= 2"`; or a vector of such, with the conditions for levels 1, 2 and so
#'   on; or a truth table `list(inputs, table)`, in which the first input changes fastest. A name
#'   without a rule is an input, with a warning.
#' @param max_levels The highest levels of multi-level variables, by name. The default is the
#'   number of a variable's conditions.
#' @param display_names Names to show, by variable.
#' @param rates A data frame with the columns `variable`, `direction` (`"up"` or `"down"`), `rate`
#'   and, optionally, a condition `when`. The first row that holds counts; where none does, the
#'   rate is 1.
#' @inheritParams load_network
#' @return A network: see [load_network()].
#' @examples
#' make_network(c(A = "!B", B = "!A & signal", signal = "signal"))
#' make_network(list(
#'   damage = "damage",
#'   p53 = c("damage", "damage & !Mdm2"),
#'   Mdm2 = "p53 >= 2",
#'   either = list(inputs = c("Mdm2", "damage"), table = c(0, 1, 1, 0))
#' ))
#' @export
make_network <- function(rules, max_levels = NULL, display_names = NULL, rates = NULL, ...) {
  if (!is_named(rules) || anyDuplicated(names(rules)) || any(lengths(rules) == 0)) {
    fail("`rules` must have one named element for each variable")
  }
  if (!all(vapply(list(max_levels, display_names), function(x) is.null(x) || is_named(x), NA))) {
    fail("`max_levels` and `display_names` must have names")
  }
  if (!is.null(rates) && !(is.data.frame(rates) && "rate" %in% names(rates))) {
    fail("`rates` must be a data frame with the columns `variable`, `direction` and `rate`")
  }
  targets <- Map(targets_of, names(rules), rules)
  names <- unique(c(names(rules), names(max_levels), names(display_names)))
  levels <- c(as.list(max_levels), lengths(targets))[names]
  variables <- Map(
    function(name, level, shown) list(name = name, max_level = level %||% 1, display_name = shown),
    names, levels, as.list(display_names)[names]
  )
  rates <- lapply(seq_len(NROW(rates)), function(i) {
    c(as.list(rates[i, ]), rule = rates[["when"]][i] %||% "1")
  })
  targets <- unlist(targets, recursive = FALSE, use.names = FALSE)
  new_network("build", list(variables = variables, targets = targets, rates = rates), ...)
}

#' Knock out or over-express variables
#'
#' A fixed variable's other value leaves the state space.
#'
#' @param fix Values to hold, such as `c(TNF = 1, IAP = 0)` or `"TNF=1,IAP=0"`. Text may also hold
#'   a range, `"p53=0..1"`, or `"@name"` for a mutant that the model's file stores.
#' @inheritParams load_network
#' @return A new network.
#' @examples
#' fix_variables(example_file("apoptosis.bnet"), c(TNF = 0, IAP = 0))
#' @export
fix_variables <- function(network, fix) {
  network <- as_network(network)
  fix <- as_assignments(fix, "fix")
  if (is.null(fix)) network else new_network("fix", list(network = network$handle, fix = fix))
}

#' Give one variable another rule
#'
#' @inheritParams load_network
#' @param name The variable, which keeps its rates. For a multi-level one, a part such as `p53_b2`.
#' @param rule Such as `"B & !C"`.
#' @return A new network.
#' @examples
#' replace_rule(example_file("apoptosis.bnet"), "IAP", "NFkBnuc")
#' @export
replace_rule <- function(network, name, rule, ...) {
  arguments <- list(network = network_handle(network), name = name, rule = rule)
  new_network("replace_rule", arguments, ...)
}

#' Start in an attractor
#'
#' Each state of the attractor counts by its share of time. The start also suits the network's
#' mutants, so it asks what a change does to a cell that has already settled.
#'
#' @inheritParams times
#' @param changes Values that some variables then get, such as `c(TNF = 0)`.
#' @return A value for any function's `start`.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' analyze(network, start = attractor_start(network, c(TNF = 1), changes = c(TNF = 0)))
#' @export
attractor_start <- function(network, attractor, changes = NULL, weights = NULL, effort = 1, ...) {
  network <- as_network(network)
  start <- list(
    snapshot = format_network(network, "snapshot"),
    attractor = as_assignments(attractor, "attractor") %||% "",
    changes = as_assignments(changes, "changes"), weights = as_weights(weights), effort = effort
  )
  native("check_start", list(network = network$handle, start = start), ...)
  structure(start, class = "asyncbool_attractor_start")
}

#' Let some variables flip before others
#'
#' With strict priority classes, as in GINsim, a variable can flip only while no variable of an
#' earlier class can. Every question to the new network follows them, and [network_info()] lists
#' them.
#'
#' @inheritParams load_network
#' @param ... The classes, the earliest first, each as `"A,B"` or `c("A", "B")`. `"A/up"` is one
#'   direction, and the variables in no class come last. `"@name"` takes a set of classes that a
#'   .zginml file stores.
#' @return A new network, with these classes in place of any that it had.
#' @examples
#' network <- prioritize(example_file("apoptosis.bnet"), c("IKKa", "IkB"), "NFkB")
#' analyze(network)
#' @export
prioritize <- function(network, ...) {
  classes <- vapply(list(...), paste, "", collapse = ",")
  new_network("prioritize", list(network = network_handle(network), classes = classes))
}

#' A network's rules and wiring
#'
#' @inheritParams load_network
#' @param state States, as patterns without `*`; or one state, as a named vector.
#' @return `rules()` gives a named character vector. `interactions()` gives a data frame of
#'   `source`, `target` and the `sign` that the rule really shows: `"+"`, `"-"`,
#'   `"+-"`, `"0"`, `"rate"` or `"unknown"`. `successor()` gives the states in which every
#'   variable has taken its rule's value at once.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' rules(network)
#' head(interactions(network))
#' successor(network, "100001010001")
#' @export
rules <- function(network, ...) {
  network <- as_network(network)
  text <- native("rules", list(network = network$handle), ...)$text
  structure(strsplit(text, "\n", fixed = TRUE)[[1]], names = network$variables)
}

#' @rdname rules
#' @export
interactions <- function(network, ...) {
  native("wiring", list(network = network_handle(network)), ...)$interactions
}

#' @rdname rules
#' @export
successor <- function(network, state, ...) {
  state <- if (is.character(state)) state else as_assignments(state, "state")
  native("successor", list(network = network_handle(network), state = state), ...)$states$successor
}

#' Weights: how readily each variable flips
#'
#' An enabled flip is taken with its weight over the sum of the enabled weights. Any function with
#' a `weights` argument takes what this one takes, or returns.
#'
#' @param weights Named numbers, such as `c(A = 2, "B/up" = 3)`; lines such as `"A, B = 5"` or
#'   `"fast: A, B = 10"`, which names a class of weights; or a data frame with the columns
#'   `variable`, `up` and `down`. They multiply the model's own rates.
#' @param file A file of such lines, which `weights` override.
#' @inheritParams load_network
#' @return A data frame of `variable`, `up`, `down`, `up_class` and `down_class`.
#' @examples
#' flip_weights(example_file("apoptosis.bnet"), c("fast: NFkB, IkB = 5", "C3a/down = 0.1"))
#' @export
flip_weights <- function(network, weights = NULL, file = NULL) {
  arguments <- list(network = network_handle(network), weights = as_weights(weights), file = file)
  native("weights", arguments)$weights
}

#' Patterns as values, levels or names
#'
#' @param x A result with `variables` and `attractors`, or a network.
#' @param patterns The patterns; by default, those of the attractors.
#' @return An integer matrix with a row for each pattern and a column for each variable. It has `NA`
#'   where a variable takes both values. `pattern_levels()` gives the same by display name, with
#'   one column for a multi-level variable. `pattern_labels()` gives a short name for each pattern:
#'   the outputs that are on, and values that tell it from the others.
#' @examples
#' pattern_values(analyze(example_file("apoptosis.bnet")))
#' @export
pattern_values <- function(x, patterns = x$attractors$pattern) {
  if (!is_a(x, "object") || !is.character(patterns) || anyNA(patterns) ||
    any(nchar(patterns) != length(x$variables))) {
    fail("`patterns` must have a digit for each variable of `x`")
  }
  digits <- charToRaw(paste(patterns, collapse = ""))
  matrix(
    match(as.integer(digits), utf8ToInt("01")) - 1L,
    ncol = length(x$variables), byrow = TRUE, dimnames = list(patterns, x$variables)
  )
}
