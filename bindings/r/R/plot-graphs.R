# Plots of nodes and edges.

# Places for the nodes, in inches within a box. The layout uses no random numbers.
place_nodes <- function(nodes, edges, box) {
  graph <- igraph::simplify(igraph::graph_from_data_frame(edges[1:2], FALSE, data.frame(nodes)))
  distances <- igraph::distances(graph)
  # Separate parts lie a little farther apart than the ends of the longest path.
  distances[!is.finite(distances)] <- max(1, distances[is.finite(distances)]) + 1
  complete <- igraph::graph_from_adjacency_matrix(sqrt(distances), "undirected", weighted = TRUE)
  places <- igraph::layout_with_kk(complete, coords = igraph::layout_in_circle(complete))
  spread <- function(x) if (diff(range(x)) < 1e-6) 0 * x + 0.5 else (x - min(x)) / diff(range(x))
  cbind(box[1] * (0.1 + 0.8 * spread(places[, 1])), box[2] * (0.1 + 0.8 * spread(places[, 2])))
}

# The points of an edge as complex numbers: a gentle arc, or a circle above a node.
edge_path <- function(from, to) {
  along <- seq(0, 1, length.out = 200)
  if (from == to) {
    return(from + 0.16i - 0.16i * exp(2i * pi * along))
  }
  from + (to - from) * (along + 0.3i * along * (1 - along))
}

draw_edge <- function(path, sign, width, size) {
  if (length(path) < 2) {
    return()
  }
  colour <- switch(sign, "+" = inks["on"], "-" = inks["against"], inks["faint"])
  tip <- path[length(path)]
  heading <- size * exp(1i * Arg(tip - path[length(path) - 1]))
  lines(path, col = colour, lwd = width)
  switch(sign,
    "+" = polygon(tip - heading * c(0, 0.11 + 0.045i, 0.11 - 0.045i), col = colour, border = NA),
    "-" = lines(tip + heading * c(0.07i, -0.07i), col = colour, lwd = width + 1.5),
    points(tip, pch = 19, col = colour)
  )
}

# `edges` has a source, a target and a sign.
draw_signed <- function(nodes, edges, main, ..., bold = FALSE) {
  local_margins(0.5, 0.5, 3, 0.5)
  plot.new()
  box <- par("pin")
  plot.window(c(0, box[1]), c(0, box[2]), xaxs = "i", yaxs = "i")
  title(main, ...)
  if (length(nodes) == 0) {
    return(text(box[1] / 2, box[2] / 2, "No interactions"))
  }
  places <- place_nodes(nodes, edges, box)
  centres <- complex(real = places[, 1], imaginary = places[, 2])
  size <- max(0.4, min(1, 4 / sqrt(length(nodes))))
  half_width <- strwidth(nodes, cex = size) / 2 + 0.07 * size
  half_height <- 0.13 * size
  outside <- function(path, node) {
    offset <- path - centres[node]
    abs(Re(offset)) > half_width[node] + 0.04 | abs(Im(offset)) > half_height + 0.04
  }
  widths <- rep_len(ifelse(bold, 3.5, 1.5 * size), nrow(edges))
  for (i in seq_len(nrow(edges))) {
    ends <- match(c(edges$source[i], edges$target[i]), nodes)
    path <- edge_path(centres[ends[1]], centres[ends[2]])
    path <- path[outside(path, ends[1]) & outside(path, ends[2])]
    draw_edge(path, edges$sign[i], widths[i], size)
  }
  rect(
    places[, 1] - half_width, places[, 2] - half_height,
    places[, 1] + half_width, places[, 2] + half_height,
    col = inks["off"], border = inks["faint"]
  )
  text(places, nodes, cex = size)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_network <- function(x, main = "Interactions", ...) {
  graph <- signed_graph(x)
  draw_signed(graph$nodes, graph$edges, main, ...)
  invisible(x)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_operational <- function(x, main = "Operational graph", ...) {
  edges <- x$interactions
  draw_signed(union(edges$source, edges$target), edges, main, ...)
  invisible(x)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_decision <- function(x, point = 1, main = "Decision, with its loops in bold", ...) {
  if (!isTRUE(point %in% seq_len(nrow(x$points)))) {
    fail("there is no such decision point")
  }
  component <- x$points$component[point]
  edges <- x$interactions[x$interactions$component %in% component, -1]
  loops <- x$loops$variables[x$loops$component %in% component & x$loops$decides]
  deciding <- unlist(lapply(loops, function(loop) paste(loop, c(loop[-1], loop[1]), sep = "\n")))
  bold <- paste(edges$source, edges$target, sep = "\n") %in% deciding
  draw_signed(union(edges$source, edges$target), edges, main, ..., bold = bold)
  invisible(x)
}

# Heights for the components: those of a level are ordered by the mean of their predecessors.
stack_levels <- function(levels, edges) {
  heights <- numeric(length(levels))
  sources <- split(edges$from, factor(edges$to, seq_along(levels)))
  for (members in split(seq_along(levels), levels)) {
    pull <- vapply(sources[members], function(from) sum(heights[from]) / max(1, length(from)), 0)
    places <- rank(pull, ties.method = "first") - (length(members) + 1) / 2
    heights[members] <- places / sqrt(length(members))
  }
  heights
}

draw_dag <- function(space) {
  table <- component_table(space)
  edges <- edge_ends(space, "components")
  x <- table$level
  y <- stack_levels(x, edges)
  empty_plot(range(x), range(y) + c(-0.2, 0.2))
  shade <- adjustcolor("grey30", max(0.06, min(0.7, 6 / sqrt(length(edges$to) + 1))))
  segments(x[edges$from], y[edges$from], x[edges$to], y[edges$to], col = shade)
  size <- max(0.35, min(1.5, 12 / sqrt(nrow(table)))) * (1 + log2(table$states) / 4)
  kind <- ifelse(table$attractor, 3, ifelse(table$states > 1, 2, 1))
  colours <- c("grey25", inks[["on"]], inks[["against"]])
  size[table$attractor] <- pmax(size[table$attractor], 1.3)
  last <- order(kind)
  points(x[last], y[last], pch = 16, cex = size[last], col = colours[kind[last]], xpd = NA)
  legend_above(legend = c("one state", "several states", "attractor"), pch = 16, col = colours)
}

draw_level_sizes <- function(space) {
  levels <- summary(space)
  empty_plot(range(levels$level) + c(-0.5, 0.5), c(0.7, max(levels$components)), log = "y")
  heights <- cbind(levels$components, pmax(levels$attractors, 0.7))
  colours <- inks[c("on", "against")]
  x <- levels$level
  rect(x - 0.4, 0.7, x + 0.4, heights, col = colours[col(heights)], border = NA)
  axis(2, las = 1)
  legend_above(legend = c("components", "attractors"), fill = colours, border = NA)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_space <- function(x, max_nodes = 2000, main = "Components by level", ...) {
  whole <- x$components <= max_nodes
  local_margins(4.5, if (whole) 1.5 else 4.5, 4.5, 1.5)
  if (whole) draw_dag(x) else draw_level_sizes(x)
  axis(1, ticks_to(x$levels))
  title(main, xlab = "Level", ...)
  invisible(x)
}

with_probabilities <- function(labels, table) {
  shares <- table[["probability"]] %||% rep(NA, nrow(table))
  paste0(labels, ifelse(is.na(shares), "", paste0("\n", signif(as.numeric(shares), 3))))
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_succession <- function(x, main = "Succession diagram", ...) {
  local_margins(4.5, 1.5, 4.5, 1.5)
  from <- x$edges$source
  to <- x$edges$target
  across <- x$nodes$level
  up <- -stack_levels(across, list(from = from, to = to))
  empty_plot(range(across) + c(-0.1, 0.1), range(up) + c(-0.2, 0.2))
  shade <- adjustcolor("grey30", max(0.06, min(0.7, 6 / sqrt(length(to) + 1))))
  segments(across[from], up[from], across[to], up[to], col = shade)
  colours <- inks[c("on", "against")]
  size <- max(0.35, min(1.5, 12 / sqrt(length(up))))
  points(across, up, pch = 16, cex = size, col = colours[1 + x$nodes$leaf %in% TRUE])
  if (length(to) %in% 1:30) {
    labels <- with_probabilities(paste("node", x$nodes$node), x$nodes)
    text(across, up, labels, pos = 3, cex = 0.8, xpd = NA)
    motifs <- vapply(x$edges$motifs, function(m) toString(paste(m, collapse = " or "), 40), "")
    along <- function(places) 0.4 * places[from] + 0.6 * places[to]
    text(along(across), along(up), with_probabilities(motifs, x$edges), cex = 0.7, xpd = NA)
  }
  legend_above(legend = c("trap space", "minimal trap space"), pch = 16, col = colours)
  axis(1, ticks_to(max(across)))
  left_out <- if (x$nodes_left_out > 0) paste(format_count(x$nodes_left_out), "more are not shown")
  title(main, left_out, xlab = "Level", ...)
  invisible(x)
}
