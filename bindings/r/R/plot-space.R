# Plots of a state space, by its components or by its trap spaces.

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
