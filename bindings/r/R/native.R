# The way into the C routines, and the handles that they return.

# The last screen, and the states built since the garbage collector was last told to run.
session <- list2env(list(screen = NULL, uncollected = 0))

statuses <- c(
  "argument", "no_memory", "cancelled", "time_limit", "io", "syntax", "unsupported", "too_large",
  "numeric"
)

fail <- function(..., class = "argument") {
  stop(errorCondition(paste0(...), class = paste0("asyncbool_", c(class, "error"))))
}

# A status of 0 is a warning.
signal <- function(message, status = 0) {
  if (status > 0) {
    fail(message, class = statuses[status])
  }
  warning(warningCondition(message, class = "asyncbool_warning"))
}

# A line on standard error that appears after a second. Without arguments, it is wiped.
progress_line <- function() {
  started <- Sys.time()
  width <- 0
  function(stage = NULL, fraction = NA) {
    if (if (is.null(stage)) width > 0 else Sys.time() > started + 1) {
      line <- paste0("", stage, if (!is.na(fraction)) sprintf(": %.0f%%", 100 * fraction))
      cat("\r", strrep(" ", width), "\r", line, sep = "", file = stderr())
      width <<- nchar(line)
    }
  }
}

native <- function(routine, arguments, threads = getOption("asyncbool.threads"),
                   memory = getOption("asyncbool.memory"),
                   time_limit = getOption("asyncbool.time_limit"),
                   vector_bits = getOption("asyncbool.vector_bits"),
                   progress = getOption("asyncbool.progress", interactive())) {
  snapshot <- if (startsWith(routine, "ask_")) snapshot_in(arguments[["network"]])
  for (i in seq_along(arguments)) {
    if (is.environment(arguments[[i]]) && inherits(arguments[[i]], "asyncbool_handle")) {
      arguments[[i]] <- pointer_of(arguments[[i]])
    }
  }
  if (isTRUE(progress)) {
    progress <- progress_line()
    on.exit(progress())
  } else if (!is.function(progress) && !isFALSE(progress)) {
    fail("`progress` must be TRUE, FALSE or a function")
  }
  result <- .Call(c_call_routine, routine, arguments, list(
    threads = threads, memory = memory, time_limit = time_limit, vector_bits = vector_bits,
    progress = if (is.function(progress)) progress, signal = signal
  ))
  attr(result, "snapshot") <- snapshot
  result
}

# A pointer does not survive saving, so a handle also holds the call that makes it again, and the
# checksums of any files that this reads.
new_handle <- function(pointer, routine, arguments, files = character()) {
  handle <- new.env(hash = FALSE, parent = emptyenv())
  handle$pointer <- pointer
  handle$recipe <- list(routine = routine, arguments = arguments)
  handle$checksums <- if (length(files) > 0) tools::md5sum(files)
  class(handle) <- "asyncbool_handle"
  handle
}

pointer_of <- function(handle) {
  if (.Call(c_pointer_is_live, handle$pointer)) {
    return(handle$pointer)
  }
  if (is.null(handle$recipe)) {
    fail("this object, or one that it was made from, has been released")
  }
  files <- as.character(names(handle$checksums))
  if (!identical(unname(tools::md5sum(files)), as.character(handle$checksums))) {
    fail("this object was saved, and its files have since moved or changed: ", toString(files))
  }
  handle$pointer <- native(handle$recipe$routine, handle$recipe$arguments)$handle
  handle$pointer
}

# Runs a routine whose result has a handle.
new_object <- function(class, routine, arguments, ...) {
  object <- native(routine, arguments, ...)
  object$handle <- new_handle(object$handle, routine, arguments)
  as_result(object, class)
}

as_result <- function(fields, class) {
  class(fields) <- c(paste0("asyncbool_", class), "asyncbool_object")
  fields
}

is_a <- function(x, class) {
  inherits(x, paste0("asyncbool_", class))
}

# `maker` is the function that makes objects of the class.
handle_of <- function(x, class, maker) {
  if (!is_a(x, class)) {
    fail("expected the result of ", maker, "(), not an object of class ", class(x)[1])
  }
  x$handle
}

#' Threads, memory, time and progress
#'
#' Every function that computes takes these settings through its `...`. Their defaults are the
#' options `asyncbool.threads`, `asyncbool.memory` and so on.
#'
#' \describe{
#'   \item{`threads`}{The most threads to use; by default, the CPUs available.}
#'   \item{`memory`}{The most bytes that a call may hold; by default, 90% of what the machine,
#'     container and `ulimit` allow.}
#'   \item{`time_limit`}{The seconds after which a call gives up.}
#'   \item{`vector_bits`}{The widest vectors to use: 128, 256 or 512.}
#'   \item{`progress`}{`TRUE`, the default in an interactive session, to show a line of progress;
#'     `FALSE`; or a function of the stage and the fraction done, which is `NA` if unknown.}
#' }
#' Results do not depend on `threads` or `vector_bits`.
#'
#' @param ... Settings.
#' @return A list of the two libraries' versions, and the `threads`, `memory` and `vector_bits` that
#'   a call would use.
#' @examples
#' asyncbool_settings()
#' analyze(example_file("apoptosis.bnet"), threads = 1, memory = 2^30, time_limit = 60)$states
#' @export
asyncbool_settings <- function(...) {
  native("settings", list(), ...)
}

#' Free an object's memory at once
#'
#' The garbage collector does this in time. Afterwards the object's fields can still be read, but
#' computing with it, or with a copy of it, is an error. Objects made from it go on working, and
#' keep what they need of its memory.
#'
#' @param x A network, a state space, a chain or another result.
#' @return `NULL`, invisibly.
#' @examples
#' space <- state_space(example_file("apoptosis.bnet"))
#' release(space)
#' try(basins(space))
#' @export
release <- function(x) {
  if (!is_a(x, "object")) {
    fail("`x` must be an object of this package")
  }
  handle <- x[["handle"]]
  if (!is.null(handle)) {
    .Call(c_pointer_release, handle$pointer)
    handle$recipe <- NULL
  }
  invisible()
}

# The C routines give the slots of the transposed matrix.
as_sparse <- function(slots) {
  class <- if (is.null(slots$x)) "ngCMatrix" else "dgCMatrix"
  definition <- methods::getClass(class, where = asNamespace("Matrix"))
  Matrix::t(do.call(methods::new, c(list(definition), slots)))
}
