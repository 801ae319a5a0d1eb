is_path <- function(x) {
  is.character(x) && is.null(dim(x))
}

# A table as a list of double and character columns, with any row names first.
as_columns <- function(table, name, numbers) {
  if (length(dim(table)) != 2) {
    fail("`", name, "` must be a path, a data frame or a matrix")
  }
  table <- if (is.data.frame(table)) table else as.matrix(table)
  named_rows <- if (is.data.frame(table)) is.character(attr(table, "row.names")) else TRUE
  columns <- lapply(seq_len(ncol(table)), function(i) {
    column <- if (is.data.frame(table)) table[[i]] else table[, i]
    if (!is.atomic(column)) {
      fail("column ", i, " of `", name, "` must be numbers or text")
    }
    if (numbers && is_numbers(column)) as.double(column) else as.character(column)
  })
  names(columns) <- colnames(table) %||% character(ncol(table))
  if (numbers && named_rows && !is.null(rownames(table))) {
    columns <- c(structure(list(rownames(table)), names = ""), columns)
  }
  columns
}

# The genes without a target, then the edges.
as_edges <- function(graph) {
  if (inherits(graph, "igraph")) {
    if (!igraph::is_directed(graph) || !igraph::is_named(graph)) {
      fail("a graph in `structure` must be directed, with named vertices")
    }
    graph <- list(nodes = igraph::V(graph)$name, edges = igraph::as_data_frame(graph))
  } else {
    graph <- signed_graph(graph)
  }
  list(
    regulator = as.character(c(graph$nodes, graph$edges[[1]])),
    target = as.character(c(rep(NA, length(graph$nodes)), graph$edges[[2]])),
    sign = as.character(c(
      rep(NA, length(graph$nodes)), graph$edges[["sign"]] %||% rep(NA, nrow(graph$edges))
    ))
  )
}

# A sparse matrix by its columns, which are the rows of a matrix in C.
sparse_parts <- function(data, labels) {
  data <- methods::as(methods::as(methods::as(data, "dMatrix"), "generalMatrix"), "CsparseMatrix")
  if (!is.null(labels) && nrow(labels) != ncol(data)) {
    fail("`labels` must have a row for each of the ", ncol(data), " columns of `data`")
  }
  list(
    values = data@x, starts = data@p, indices = data@i, size = data@Dim,
    row_names = rownames(data), column_names = colnames(data),
    labels = if (length(labels) > 0) as_columns(as.data.frame(labels), "labels", numbers = FALSE)
  )
}

# Whether all cells are numbers, and the first column is not one of numbered genes.
has_weights <- function(columns) {
  numbers <- vapply(columns, is.double, NA)
  if (length(columns) == 0 || !all(numbers)) {
    return(FALSE)
  }
  first <- columns[[1]]
  !isTRUE(all(first >= 1 & first %% 1 == 0) && any(first > 1))
}

# An adjacency matrix goes as a file has it: numbers, after a column of names without a header.
edge_columns <- function(table) {
  texts <- as_columns(table, "structure", numbers = FALSE)
  genes <- rownames(table)
  columns <- tail(as_columns(table, "structure", numbers = TRUE), ncol(table))
  named_rows <- !all(grepl("^[0-9]+$", genes)) && has_weights(columns)
  if (named_rows || (length(genes) > 0 && all(genes %in% colnames(table)))) {
    columns <- c(list(genes), columns)
  } else if (length(columns) < 3 || !is.character(columns[[1]]) || !has_weights(columns[-1])) {
    return(texts)
  }
  if (length(columns) == 2) {
    fail("an adjacency matrix needs at least two targets; give the edges as a list")
  }
  structure(lapply(columns, as.character), names = c(" ", names(columns)[-1]))
}

goes_as_sparse <- function(data, labels) {
  sparse <- methods::is(data, "sparseMatrix") || (is.matrix(data) && !is.null(labels))
  if (!is.null(labels) && (!sparse || length(dim(labels)) != 2)) {
    fail("`labels` must be a data frame, and needs a matrix as `data`")
  }
  sparse
}

inference_inputs <- function(structure, data, labels = NULL) {
  absolute <- function(path) normalizePath(path, mustWork = FALSE)
  from_graph <- !is.null(structure) && !is_path(structure) && is.null(dim(structure))
  sparse <- goes_as_sparse(data, labels)
  list(
    structure = if (is_path(structure)) {
      absolute(structure)
    } else if (from_graph) {
      as_edges(structure)
    } else if (!is.null(structure)) {
      edge_columns(structure)
    },
    from_graph = from_graph,
    data = if (is_path(data)) {
      absolute(data)
    } else if (!sparse) {
      as_columns(data, "data", numbers = TRUE)
    },
    sparse = if (sparse) sparse_parts(data, labels)
  )
}

# Labels come as text. Those that were numbers become numbers again, unless that would change them.
with_labels <- function(result) {
  labels <- lapply(result$labels, function(text) {
    value <- utils::type.convert(text, as.is = TRUE, numerals = "no.loss")
    distinct <- length(unique(value)) == length(unique(text))
    if (is.numeric(value) && distinct && !any(grepl("^0[^.]", text))) value else text
  })
  result$labels <- list2DF(structure(labels, names = result$label_names), nrow(result$labels))
  result$label_names <- NULL
  result
}

# A matrix of genes by samples, laid out as the data were.
in_layout <- function(cells, result) {
  labels <- result$labels
  if (result$genes_in_rows) {
    dimnames(cells) <- list(result$genes$gene, if (ncol(labels) > 0) labels[[1]])
    return(as.data.frame(cells))
  }
  row_names <- match("", names(labels))
  if (is.na(row_names) || anyDuplicated(labels[[row_names]])) {
    return(with_columns(labels, cells, result$genes$gene))
  }
  frame <- with_columns(labels[-row_names], cells, result$genes$gene)
  rownames(frame) <- labels[[row_names]]
  frame
}

# The reverse, as a matrix of samples by genes.
cells_of <- function(result, field) {
  frame <- result[[field]]
  genes <- tail(seq_along(frame), nrow(result$genes))
  cells <- if (result$genes_in_rows) t(frame) else as.matrix(frame[genes])
  colnames(cells) <- result$genes$gene
  cells
}

#' On/off states from noisy expression data
#'
#' Given who regulates whom, finds the state behind each measurement and, by default, each gene's
#' rule.
#'
#' @inheritParams load_network
#' @param structure The wiring: the path of an edge list or a SIF file; a data frame or matrix of
#'   regulators, targets and any signs; one of numbers, with a named row for each regulator and a
#'   column for each target; a directed igraph graph, whose edges may have a `sign`; or a network.
#'   With `NULL`, only the states are called.
#' @param data The path of a table, a data frame, or a matrix with names. Genes may be in columns or
#'   in rows, and `NA` is a missing value. Columns such as `series` and `time` are recognised. A
#'   sparse `Matrix` has its genes in rows, unless the structure's genes name its columns.
#' @param labels For a matrix with genes in rows, a data frame with a row for each of its columns.
#'   Those of its own columns are used that are called `series`, `time`, `knockout` and the like.
#' @param steady Whether each sample is a steady state, rather than a point of a time series.
#' @param method `"rules"` learns states and rules together; `"entropy"` is the descent of Karlebach
#'   (2013); `"threshold"` compares each value with the boundary.
#' @param levels Where off and on lie: `"auto"`; `"centred"` around 0; `"shared"` by all genes;
#'   `"per-gene"`; or three numbers, the means of off and on and the noise's standard deviation.
#' @param steps The most sweeps of rule learning, or the steps of the entropy descent.
#' @param stop When the descent stops: at the `"peak"` of its gain, after a `"fixed"` number of
#'   `steps`, or when a step gains less than `"tau"`. By default, whichever of those is given.
#' @param eta,tau The descent's step size, 1 by default, and its threshold, 0.005.
#' @param thresholds Numbers named by gene: each of these genes is on wherever it is above its own.
#' @param x The result of `infer()`.
#' @param path A file to write; by default the text is returned.
#' @param output `"states"`, `"probabilities"`, `"genes"`, `"edges"`, or `"bnet"` for the learned
#'   network.
#' @return A list with, among others:
#'   \item{states, probabilities, values}{Data frames laid out as `data` is: the states, the
#'     probabilities of being on, and the values as they were read.}
#'   \item{genes}{A data frame of each gene's `call`, levels, `noise`, `fit`, `rule`, `regulators`,
#'     and `table`: the probability that each row gives 1, with the first regulator changing
#'     fastest.}
#'   \item{interactions}{A data frame of each edge's `given_sign`, learned `sign`, `probability`,
#'     and `support` by the data alone.}
#'   \item{labels}{A data frame of what describes each sample, such as its series and time.}
#'   \item{entropies}{For the descent, the entropy at the start and after each step.}
#'
#'   [as_network()] gives the learned network. `entropy()` gives the descent's objective,
#'   `entropy`, and its `gradient`, for values that are log-odds.
#' @examples
#' result <- infer(example_file("noisy/wiring.tsv"), example_file("noisy/expression.csv"))
#' result
#' head(result$states)
#' plot(result, samples = 1:60)
#' analyze(result)
#' @export
infer <- function(structure = NULL, data, steady = FALSE, method = "rules", levels = "auto",
                  steps = NULL, stop = NULL, eta = NULL, tau = NULL, labels = NULL,
                  thresholds = NULL, ...) {
  if (missing(data)) {
    data <- structure
    structure <- NULL
  }
  if (!identical(method, "entropy") && length(c(stop, eta, tau)) > 0) {
    fail("`stop`, `eta` and `tau` need method = \"entropy\"")
  }
  if (length(thresholds) > 0 && is.null(names(thresholds))) {
    fail("`thresholds` must be named by gene, as in c(SOX2 = 0.5)")
  }
  inputs <- inference_inputs(structure, data, labels)
  arguments <- c(inputs, list(
    steady = steady, method = method, levels = levels, steps = steps, eta = eta, tau = tau,
    thresholds = unlist(thresholds), threshold_genes = names(thresholds),
    stop = stop %||% if (!is.null(tau)) "tau" else if (!is.null(steps)) "fixed" else "peak"
  ))
  result <- with_labels(native("infer", arguments, ...))
  result$handle <- new_handle(result$handle, "infer", arguments, unlist(Filter(is_path, inputs)))
  for (field in c("states", "probabilities", "values")) {
    result[[field]] <- in_layout(result[[field]], result)
  }
  as_result(result, "inference")
}

#' @rdname infer
#' @export
write_inference <- function(x, path = NULL, output = "states", ...) {
  arguments <- list(x = handle_of(x, "inference", "infer"), path = path, output = output)
  text <- native("write_inference", arguments, ...)$text
  if (is.null(path)) text else invisible(path)
}

#' @rdname infer
#' @export
entropy <- function(structure, data, steady = FALSE, ...) {
  arguments <- c(inference_inputs(structure, data), list(steady = steady))
  result <- with_labels(native("entropy", arguments, ...))
  list(entropy = result$entropy, gradient = in_layout(result$gradient, result))
}
