# Plots of signed interactions. Lengths are in inches at full size, and places are complex numbers.

node_height <- 0.27

# Beyond this many nodes, layers spread so far that no name can be read.
most_layered <- 60

# Beyond this many nodes, moving them apart takes long and gains little.
most_crowded <- 400

# Scales the places until nearly every node is clear of the others.
spread_nodes <- function(places, widths) {
  needs <- vapply(seq_along(places), function(i) {
    apart <- places != places[i]
    offsets <- places[apart] - places[i]
    room <- (widths[apart] + widths[i]) / 2
    1 / min(Inf, pmax(abs(Re(offsets)) / room, abs(Im(offsets)) / (1.6 * node_height)))
  }, 0)
  list(centres = places * 1.2 * sort(needs)[ceiling(0.9 * length(needs))])
}

# Without Graphviz. The layout uses no random numbers.
place_by_distance <- function(count, ends) {
  distances <- igraph::distances(igraph::make_graph(c(t(ends)), count, directed = FALSE))
  # Separate parts lie a little farther apart than the ends of the longest path.
  distances[!is.finite(distances)] <- max(1, distances[is.finite(distances)]) + 1
  complete <- igraph::graph_from_adjacency_matrix(sqrt(distances), "undirected", weighted = TRUE)
  places <- igraph::layout_with_kk(complete, coords = igraph::layout_in_circle(complete))
  complex(real = places[, 1], imaginary = places[, 2])
}

spline_points <- function(controls) {
  t <- seq(0, 1, length.out = 60)
  weights <- cbind((1 - t)^3, 3 * t * (1 - t)^2, 3 * t^2 * (1 - t), t^3)
  unlist(lapply(seq(1, length(controls) - 1, 3), function(k) weights %*% controls[k + 0:3]))
}

# Nodes go by number, so that Graphviz sees no name.
place_by_graphviz <- function(widths, ends, captions) {
  rooms <- gsub("\n", "\\n", gsub("[^\n]", "x", captions), fixed = TRUE)
  graph <- c(
    "digraph { nodesep=0.2 ranksep=0.35 overlap=false sep=\"+6\" edge [dir=none]",
    sprintf("node [shape=box label=\"\" height=%f]", node_height),
    sprintf("%d [width=%f]", seq_along(widths), widths),
    sprintf("%d -> %d [label=\"%s\" fontsize=10]", ends[, 1], ends[, 2], rooms), "}"
  )
  engine <- if (length(widths) <= most_layered) "-Kdot" else "-Ksfdp"
  lines <- strsplit(system2("dot", c("-Tplain", engine), stdout = TRUE, input = graph), " ")
  points_of <- function(words) {
    complex(real = as.double(words[c(TRUE, FALSE)]), imaginary = as.double(words[c(FALSE, TRUE)]))
  }
  layout <- list(centres = complex(length(widths)), routes = list(), captions = list())
  for (words in lines) {
    if (words[1] == "node") {
      layout$centres[as.integer(words[2])] <- points_of(words[3:4])
    } else if (words[1] == "edge") {
      last <- 4 + 2 * as.integer(words[4])
      pair <- paste(words[2], words[3])
      layout$routes[[pair]] <- spline_points(points_of(words[5:last]))
      if (length(words) > last + 2) {
        layout$captions[[pair]] <- points_of(words[last + 2:3])
      }
    }
  }
  layout
}

lay_out <- function(nodes, widths, ends, captions) {
  places <- complex(real = nodes$x %||% NA, imaginary = -(nodes$y %||% NA))
  if (!anyNA(places) && !anyDuplicated(places)) {
    spread_nodes(places, widths)
  } else if (nzchar(Sys.which("dot"))) {
    place_by_graphviz(widths, ends, captions)
  } else {
    spread_nodes(place_by_distance(length(widths), ends), widths)
  }
}

# Moves overlapping nodes apart, each pair mostly by the shorter way, and keeps all within `room`.
separate_nodes <- function(centres, widths, room) {
  x <- Re(centres)
  y <- Im(centres)
  side <- function(apart) sign(apart + 1e-9 * (row(apart) - col(apart)))
  for (round in 1:1000) {
    x <- pmin(pmax(x, widths / 2), room[1] - widths / 2)
    y <- pmin(pmax(y, node_height / 2), room[2] - node_height / 2)
    across <- outer(x, x, "-")
    up <- outer(y, y, "-")
    wide <- outer(widths, widths, "+") / 2 + 0.14 - abs(across)
    high <- node_height + 0.14 - abs(up)
    overlap <- wide > 0.02 & high > 0.02 & row(wide) != col(wide)
    if (!any(overlap)) {
      break
    }
    sideways <- ifelse(wide < 2 * high, 0.5, 0.05)
    x <- x + rowSums(overlap * sideways * wide * side(across))
    y <- y + rowSums(overlap * (0.55 - sideways) * high * side(up))
  }
  complex(real = x, imaginary = y)
}

# Keeps the nodes' order, but spreads them evenly over the plot, for drawing at the scale `size`.
crowd_nodes <- function(centres, widths, size) {
  evenly <- function(places) {
    scaled <- (places - min(places)) / max(1e-9, diff(range(places)))
    (scaled + (rank(places) - 0.5) / length(places)) / 2
  }
  room <- par("pin") / size - c(0.3, 0.5)
  places <- complex(real = room[1] * evenly(Re(centres)), imaginary = room[2] * evenly(Im(centres)))
  list(centres = separate_nodes(places, widths, room))
}

# The points of an edge that lie outside both its nodes: by default an arc, or a circle above.
edge_path <- function(layout, widths, ends) {
  along <- seq(0, 1, length.out = 600)
  from <- layout$centres[ends[1]]
  path <- layout$routes[[paste(ends[1], ends[2])]] %||% if (ends[1] == ends[2]) {
    from + 0.17i - 0.17i * exp(2i * pi * along)
  } else {
    from + (layout$centres[ends[2]] - from) * (along + 0.2i * along * (1 - along))
  }
  for (node in ends) {
    offset <- path - layout$centres[node]
    gaps <- pmax(abs(Re(offset)) - widths[node] / 2, abs(Im(offset)) - node_height / 2)
    path <- path[gaps > 0.03]
  }
  path
}

draw_edge <- function(path, sign, width) {
  if (length(path) < 2) {
    return()
  }
  colour <- switch(sign, "+" = inks["on"], "-" = inks["against"], inks["faint"])
  tip <- path[length(path)]
  heading <- exp(1i * Arg(tip - path[length(path) - 1]))
  lines(path, col = colour, lwd = width)
  switch(sign,
    "+" = polygon(tip - heading * c(0, 0.11 + 0.045i, 0.11 - 0.045i), col = colour, border = NA),
    "-" = lines(tip + heading * c(0.07i, -0.07i), col = colour, lwd = 1.8 * width),
    points(tip, pch = 19, col = colour, cex = min(1, width))
  )
}

# Adds the `paths` of the edges, the `points` to keep in view, and the `size` at which all fits.
with_paths <- function(layout, widths, ends, captions) {
  paths <- lapply(seq_len(nrow(ends)), function(i) edge_path(layout, widths, ends[i, ]))
  half <- complex(real = widths / 2, imaginary = node_height / 2)
  reach <- max(0, strwidth(captions, "inches", cex = 0.65)) / 2
  sides <- outer(as.complex(unlist(layout$captions)), c(-reach, reach), "+")
  points <- c(layout$centres - half, layout$centres + half, unlist(paths), sides)
  size <- min(1.2, par("pin") / (0.1 + c(diff(range(Re(points))), diff(range(Im(points))))))
  c(layout, list(paths = paths, points = points, size = size))
}

# Captions need the room that the layout gave them, so only a graph without any is crowded.
fit_layout <- function(nodes, widths, ends, captions) {
  layout <- with_paths(lay_out(nodes, widths, ends, captions), widths, ends, captions)
  filled <- sum((widths + 0.14) * (node_height + 0.14)) / prod(par("pin"))
  size <- min(1.08 * legible / 0.85, sqrt(0.55 / filled))
  if (layout$size < 0.9 * size && !any(nzchar(captions)) && length(widths) <= most_crowded) {
    layout <- with_paths(crowd_nodes(layout$centres, widths, size), widths, ends, captions)
  }
  layout
}

# `nodes` has the `name` that edges use and a `label`, and may have `x`, `y` and `share`.
# `edges` has a `source`, `target` and `sign`, and may have a `caption`.
draw_signed <- function(nodes, edges, main, ..., bold = FALSE) {
  local_margins(0.5, 0.5, if (is.null(nodes$share)) 3 else 4.5, 0.5)
  if (nrow(nodes) == 0) {
    empty_plot(0:1, 0:1)
    title(main, ...)
    return(text(0.5, 0.5, "No interactions"))
  }
  widths <- strwidth(nodes$label, "inches", cex = 0.85) + 0.2
  ends <- cbind(match(edges$source, nodes$name), match(edges$target, nodes$name))
  layout <- fit_layout(nodes, widths, ends, edges[["caption"]] %||% character(nrow(edges)))
  half <- complex(real = widths / 2, imaginary = node_height / 2)
  size <- layout$size
  suggest_larger(0.85 * size)
  around <- function(values, inches) mean(range(values)) + c(-0.5, 0.5) * inches / size
  empty_plot(
    around(Re(layout$points), par("pin")[1]), around(Im(layout$points), par("pin")[2]),
    xaxs = "i", yaxs = "i"
  )
  Map(draw_edge, layout$paths, edges$sign, size * rep_len(ifelse(bold, 3.5, 1.5), nrow(edges)))
  for (i in seq_along(edges[["caption"]])) {
    place <- layout$captions[[paste(ends[i, 1], ends[i, 2])]] %||% mean(layout$paths[[i]])
    text(Re(place), Im(place), edges$caption[i], cex = 0.65 * size, xpd = NA)
  }
  shares <- nodes$share %||% 0
  rect(
    Re(layout$centres - half), Im(layout$centres - half),
    Re(layout$centres + half), Im(layout$centres + half),
    col = shade_of(shares), border = inks["faint"], lwd = size
  )
  text(Re(layout$centres), Im(layout$centres), nodes$label, cex = 0.85 * size, col = ink_on(shares))
  if (!is.null(nodes$share)) {
    kinds <- seq_len(2 + anyNA(shares))
    legend_above(legend = c("on", "off", "oscillating")[kinds], fill = inks[kinds])
  }
  title(main, ...)
}

# A share of being on for each variable.
shares_of <- function(network, colour) {
  if (is.character(colour) && length(colour) == 1) {
    return(pattern_values(network, colour))
  }
  if (!is_a(colour, "activity") || !identical(colour$variables, network$variables)) {
    fail("`colour` must be a pattern, or the activity() of this network")
  }
  as.matrix(colour$overall[network$variables])
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_network <- function(x, main = "Interactions", ..., colour = NULL) {
  species <- species_of(x)
  nodes <- data.frame(name = species$species, species[c("label", "x", "y")])
  if (!is.null(colour)) {
    nodes$share <- c(sum_levels(x, shares_of(x, colour))) / species$max_level
  }
  edges <- interactions(x)
  keeps_input <- edges$source == edges$target & edges$source %in% species$species[species$input]
  draw_signed(nodes, edges[!keeps_input, ], main, ...)
  invisible(x)
}

interacting <- function(x, edges) {
  info <- variables_of(x)
  names <- union(edges$source, edges$target)
  data.frame(name = names, label = info$shown[match(names, info$variable)])
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_operational <- function(x, main = "Operational graph", ...) {
  draw_signed(interacting(x, x$interactions), x$interactions, main, ...)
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
  draw_signed(interacting(x, edges), edges, main, ..., bold = bold)
  invisible(x)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_reprogramming <- function(x, least = 0.01, main = "Reprogramming", ...) {
  by_type <- length(x$phenotypes) > 0
  names <- unique(x$attractors[[if (by_type) "type" else "name"]])
  table <- x[[if (by_type) "types" else "transitions"]]
  table <- table[table$from != table$to & table$probability >= least, ]
  pairs <- paste(match(table$from, names), match(table$to, names))
  changes <- strtrim(sub("^@", "", table$change), 30)
  lines <- split(sprintf("%s (%.2g)", changes, table$probability), pairs)
  first <- match(names(lines), pairs)
  edges <- data.frame(
    source = table$from[first], target = table$to[first], sign = rep("+", length(first)),
    caption = vapply(lines, paste, "", collapse = "\n")
  )
  labels <- if (by_type) names else sub(": $", "", paste0(names, ": ", pattern_labels(x)))
  draw_signed(data.frame(name = names, label = labels), edges, main, ...)
  invisible(x)
}
