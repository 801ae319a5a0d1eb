#' Graphs for igraph and other programs
#'
#' `as_igraph()` is also the method of [igraph::as.igraph()]. `export_graph()` writes Graphviz DOT,
#' or GraphML for Cytoscape and Gephi; its components are numbered from 0.
#'
#' @inheritParams load_network
#' @param x A network, a state space or, in `as_igraph()`, the result of [operational()] or
#'   [succession()].
#' @param what `"interactions"`, the default for a network; `"components"`, the default for a state
#'   space; `"transitions"`; or, in `export_graph()`, `"succession"`.
#' @param path A file to write; by default the text is returned.
#' @param format `"dot"` or `"graphml"`; by default GraphML only for a path with that extension.
#' @param operational A result of [operational()], whose interactions are marked.
#' @param max_nodes With more nodes than this, a summary is drawn instead, which groups them by the
#'   attractors that they reach. `Inf` for no limit.
#' @return A directed igraph graph, with the columns of [interactions()], [operational()] or
#'   [component_table()] as attributes, and states named by their patterns.
#'
#'   `export_graph()` returns the text or the path, with the attribute `is_summary`.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' igraph::degree(as_igraph(network), mode = "out")
#' igraph::ecount(as_igraph(network, "components"))
#' cat(export_graph(make_network(c(A = "!B", B = "A"))))
#' @export
as_igraph <- function(x, what = NULL, ...) {
  if (is_a(x, "succession")) {
    return(igraph::graph_from_data_frame(x$edges, vertices = x$nodes))
  }
  what <- graph_kind(x, what)
  if (what == "interactions") {
    graph <- signed_graph(x, ...)
    return(igraph::graph_from_data_frame(graph$edges, vertices = data.frame(name = graph$nodes)))
  }
  space <- as_space(x, ...)
  edges <- edge_ends(space, what, ...)
  nodes <- if (what == "components") {
    component_table(space, ...)
  } else {
    data.frame(name = state_patterns(space, ...), component = state_components(space, ...))
  }
  graph <- igraph::make_graph(c(rbind(edges$from, edges$to)), n = nrow(nodes))
  igraph::vertex_attr(graph) <- as.list(nodes)
  gaps <- which(is.na(nodes$component))
  if (length(gaps) > 0) igraph::delete_vertices(graph, gaps) else graph
}

#' @rawNamespace S3method(igraph::as.igraph, asyncbool_object)
as.igraph.asyncbool_object <- function(x, ...) { # nolint: object_name_linter.
  as_igraph(x, ...)
}

graph_kind <- function(x, what) {
  what <- what %||% if (is_a(x, "space")) "components" else "interactions"
  if (!isTRUE(what %in% c("interactions", "components", "transitions"))) {
    fail("`what` must be one of \"interactions\", \"components\", \"transitions\"")
  }
  what
}

signed_graph <- function(x, ...) {
  if (is_a(x, "operational")) {
    return(list(nodes = x$variables, edges = x$interactions))
  }
  network <- as_network(x)
  list(nodes = unique(network$info$species), edges = interactions(network, ...))
}

edge_ends <- function(space, what, ...) {
  slots <- ask_space("adjacency", space, list(what = what), ...)
  list(from = rep.int(seq_len(slots$Dim[2]), diff(slots$p)), to = slots$i + 1L)
}

#' @rdname as_igraph
#' @export
export_graph <- function(x, path = NULL, what = NULL, format = NULL, operational = NULL,
                         max_nodes = 2000, ...) {
  what <- if (identical(what, "succession")) what else graph_kind(x, what)
  of_network <- what %in% c("interactions", "succession")
  graphml <- is.character(path) && any(grepl("[.]graphml$", path, ignore.case = TRUE))
  result <- native("diagram", list(
    x = if (of_network) network_handle(x) else as_space(x, ...)$handle,
    what = what, format = format %||% if (graphml) "graphml" else "dot", path = path,
    operational = if (!is.null(operational)) handle_of(operational, "operational", "operational"),
    limit = max_nodes
  ), ...)
  answer <- structure(path %||% result$text, is_summary = result$is_summary)
  if (is.null(path)) answer else invisible(answer)
}
