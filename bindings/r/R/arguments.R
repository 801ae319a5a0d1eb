# R's vectors and tables, spelt as the C library reads them.

quoted <- function(names) {
  mark <- ifelse(grepl('"', names, fixed = TRUE), "'", '"')
  paste0(mark, names, mark, recycle0 = TRUE)
}

is_named <- function(x) {
  !is.null(names(x)) && !anyNA(names(x)) && all(nzchar(names(x)))
}

is_numbers <- function(x) {
  is.numeric(x) || is.logical(x)
}

is_plain_text <- function(x) {
  is.character(x) && is.null(names(x))
}

joined <- function(x, name, separator) {
  if (!is.character(x) || anyNA(x)) {
    fail("`", name, "` must be text, without NA")
  }
  paste(x, collapse = separator)
}

as_names <- function(x, name) {
  if (!is.null(x)) joined(if (is.character(x) && !anyNA(x)) quoted(x) else x, name, ",")
}

# Named numbers, or text such as "A=1" or a pattern.
as_assignments <- function(x, name) {
  if (is.list(x) && all(lengths(x) == 1)) {
    x <- unlist(x)
  }
  if (length(x) == 0) {
    return(NULL)
  }
  if (is_plain_text(x)) {
    return(joined(x, name, ","))
  }
  if (!is_numbers(x) || !is_named(x) || anyNA(x)) {
    fail("`", name, "` must be named numbers without NA, such as c(A = 1), or text such as \"A=1\"")
  }
  paste0(quoted(names(x)), "=", sprintf("%.17g", as.double(x)), collapse = ",")
}

as_start <- function(start) {
  if (inherits(start, "asyncbool_attractor_start")) {
    return(unclass(start))
  }
  if (is.data.frame(start)) {
    if (!identical(setdiff(names(start), "weight"), "pattern")) {
      fail("a table in `start` must have the column `pattern`, and may have `weight`")
    }
    return(start)
  }
  if (is_plain_text(start) && sum(!grepl("[=@]", start)) > 1) {
    return(list(pattern = start))
  }
  if (is_numbers(start) && is.null(names(start))) {
    return(start)
  }
  as_assignments(start, "start")
}

as_weights <- function(weights) {
  if (is.data.frame(weights)) {
    if (!all(c("variable", "up", "down") %in% names(weights))) {
      fail("a table in `weights` must have the columns `variable`, `up` and `down`")
    }
    return(weights)
  }
  if (is_plain_text(weights)) {
    return(joined(weights, "weights", "\n"))
  }
  as_assignments(weights, "weights")
}

# A number, or what as_assignments() takes.
as_attractor <- function(x, name = "attractor") {
  if (is.numeric(x) && is.null(names(x))) x else as_assignments(x, name)
}

# A phenotype without a name goes by its condition.
phenotype_names <- function(phenotypes, taken = character()) {
  names <- as.character(names(phenotypes))[seq_along(phenotypes)]
  unnamed <- is.na(names) | !nzchar(names)
  names[unnamed] <- as.character(phenotypes)[unnamed]
  clash <- c(unique(taken), names)[duplicated(c(unique(taken), names))]
  if (length(clash) > 0) {
    fail("the name ", clash[1], " is taken; give that phenotype another")
  }
  names
}

`%||%` <- function(x, otherwise) {
  if (is.null(x)) otherwise else x
}
