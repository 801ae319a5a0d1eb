#' Plot results
#'
#' \describe{
#'   \item{[analyze()], [attractors()]}{The `"phenotypes"` as bars with any 95% intervals, or else
#'     the `"groups"`, or else the `"attractors"` as a table of the variables that tell them apart.
#'     `"probabilities"` gives the attractors as bars.}
#'   \item{[state_space()]}{The DAG by level; past `max_nodes` components, the size of each level.}
#'   \item{A network, [operational()], [decision()]}{The interactions. An arrow activates and a bar
#'     inhibits; a dot does both, or neither. The layout is that of the model's file, or else that
#'     of Graphviz if it is installed.}
#'   \item{[reprogram()]}{The types or attractors, with the changes that lead between them.}
#'   \item{[operational_map()]}{The levels at which each interaction is at work.}
#'   \item{[response()], [course()]}{Probabilities by level, and through time.}
#'   \item{[screen_perturbations()]}{A heat map of the changes: of each phenotype in the first rows
#'     or, with `what = "pairs"`, of one phenotype by pair, with singles on the diagonal.
#'     `"fates"` gives the phenotypes as stacked bars.}
#'   \item{[dose_grid()]}{A grid for two drugs, or a curve for one, of the `"probability"`, the
#'     `"change"`, the `"epistasis"` or the excess over `"bliss"`.}
#'   \item{[synergy()]}{A heat map of the pairs' `"epistasis"`, or their excess over `"bliss"`.}
#'   \item{[infer()]}{The noisy values beside the inferred states.}
#' }
#'
#' A plot fits the device. Where text would become too small, a network's nodes move closer, and a
#' table leaves out its last variables or attractors and says so. A larger device shows more.
#'
#' @param x A network or a result.
#' @param what Which plot to draw.
#' @param colour For a network: a state, an attractor's pattern, or the result of [activity()].
#' @param n The most attractors, lines or perturbations to draw. By default, an analysis has up to
#'   20 rows, or as many as can be read.
#' @param max_nodes The most components to draw one by one.
#' @param least The least probability of a change to draw.
#' @param point Which of the decision points to draw.
#' @param variables,genes The names of those to draw. By default, the phenotypes, or else the
#'   outputs or other variables that change most; and the first 40 genes.
#' @param samples The numbers of the samples to draw.
#' @param phenotype The name of the one to draw.
#' @param main The title.
#' @param ... Graphical parameters for [title()].
#' @return `x`, invisibly.
#' @examples
#' network <- load_network(example_file("apoptosis.bnet"))
#' plot(network)
#' plot(analyze(network), "probabilities")
#' @name asyncbool-plots
NULL

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
inks <- c(on = "#0072B2", off = "#EEEEEE", both = "#E69F00", against = "#D55E00", faint = "#999999")

# The smallest text size for print: 7 points, where the device has 12.
legible <- 0.58

line_colours <- function(count) {
  rep_len(palette.colors(9)[c(6, 7, 4, 8, 2, 3, 1, 9)], count)
}

# The margin, in lines, that some labels need, up to a third of the figure.
lines_for <- function(labels, cex = 1) {
  inches <- min(max(0, strwidth(labels, "inches", cex = cex)), min(par("fin")) / 2.5)
  inches / par("csi") + 1.2
}

# The text size at which `count` labels fit side by side along one side of the figure.
fitting <- function(count, side) {
  max(0.35, min(0.9, c(0.65, 0.8)[side] * par("fin")[side] / (count * par("csi"))))
}

label_lines <- function(labels) {
  length(labels) * max(1, 1.1 * lengths(strsplit(labels, "\n", fixed = TRUE)) - 0.1)
}

# The text size at which a label for each row fits in the left margin.
fitting_rows <- function(labels) {
  min(fitting(label_lines(labels), 2), min(par("fin")) / 2.5 / max(strwidth(labels, "inches")))
}

# How many of the first labels can be read in the left margin.
legible_rows <- function(labels) {
  fits <- vapply(seq_along(labels), function(n) fitting(label_lines(head(labels, n)), 2), 0)
  max(1, sum(fits >= legible))
}

suggest_larger <- function(cex) {
  if (cex < 0.8 * legible) {
    inches <- ceiling(par("din") * legible / cex)
    message("The text is small; try a device of ", inches[1], " by ", inches[2], " inches.")
  }
}

# Sets the margins until the function that called this one returns.
local_margins <- function(..., frame = parent.frame()) {
  old <- par(mar = c(...))
  do.call(on.exit, list(call("par", old), add = TRUE), envir = frame)
}

label_axis <- function(side, labels, cex, at = seq_along(labels)) {
  suggest_larger(cex)
  mtext(labels, side, line = 0.4, at = at, las = 2, cex = cex * par("cex"))
}

legend_above <- function(...) {
  legend(
    "bottom", ...,
    inset = c(0, 1), horiz = TRUE, bty = "n", xpd = NA, cex = 0.85, text.width = NA
  )
}

legend_right <- function(legend, ...) {
  size <- min(0.85, min(par("fin")) / 2.5 / max(strwidth(legend, "inches")))
  legend("topleft", legend = legend, inset = c(1.01, 0), bty = "n", xpd = NA, cex = size, ...)
}

empty_plot <- function(xlim, ylim, ...) {
  plot.new()
  plot.window(xlim, ylim, ...)
}

# Cells of size 1, with the first at the top left.
tile_plot <- function(columns, rows) {
  empty_plot(c(0.5, columns + 0.5), c(rows + 0.5, 0.5), xaxs = "i", yaxs = "i")
}

# 1, some round numbers, and `last`.
ticks_to <- function(last) {
  round <- pretty(c(1, last))
  unique(c(1, intersect(round[round < 0.92 * last], seq_len(last)), last))
}

# A matrix of colours, with its rows below `top` and its columns from `left` on.
draw_tiles <- function(colours, left = 0, border = if (max(dim(colours)) <= 60) "white" else NA,
                       top = 0) {
  x <- left + col(colours)
  y <- top + row(colours)
  rect(x - 0.5, y - 0.5, x + 0.5, y + 0.5, col = colours, border = border)
}

first_of <- function(title, shown, total) {
  whole <- if (is.na(total)) "those met" else format_count(total)
  if (isTRUE(shown >= total)) title else paste0(title, " (", shown, " of ", whole, ")")
}

# Colours for shares of being on; NA is oscillating.
shade_of <- function(shares) {
  ramp <- grDevices::colorRampPalette(inks[c("off", "on")])(101)
  shares[] <- ifelse(is.na(shares), inks[["both"]], ramp[1 + round(100 * shares)])
  shares
}

# Of many species, those that differ: first the inputs, then the outputs.
telling_species <- function(levels, species) {
  differing <- which(apply(levels, 2, function(column) length(unique(column)) > 1))
  if (nrow(species) <= 30 || length(differing) == 0) {
    return(seq_len(nrow(species)))
  }
  differing[order(!species$input[differing], !species$output[differing])]
}

# Columns that do not fit side by side go on in further bands, as far as there is room. Gives the
# `columns` of each, their text `size`, and the `gap` below each, in rows.
plan_bands <- function(names, labels, row_size, inches) {
  pitch <- 0.9 * par("csi")
  across <- max(1, floor(inches[1] / (legible * pitch)))
  below <- lines_for(names, legible) * par("csi")
  room <- floor((inches[2] + below) / (label_lines(labels) * row_size * pitch + below))
  count <- max(1, min(room, ceiling(length(names) / across)))
  across <- min(across, ceiling(length(names) / count))
  shown <- seq_len(min(length(names), count * across))
  row <- (inches[2] - (count - 1) * below) / (count * length(labels))
  list(
    columns = split(shown, (shown - 1) %/% across), gap = below / row,
    size = if (count > 1) legible else min(0.75, inches[1] / (across * pitch))
  )
}

draw_band <- function(levels, highest, top, size) {
  shares <- levels / highest[col(levels)]
  draw_tiles(shade_of(shares), border = "white", top = top)
  figures <- ifelse(highest[col(levels)] > 1 & levels > 0, levels, "")
  text(col(levels), top + row(levels), figures, cex = size, col = ink_on(shares))
  below <- top + nrow(levels) + 0.5 + yinch(-0.05)
  text(seq_len(ncol(levels)), below, colnames(levels), adj = 1, srt = 90, cex = size, xpd = NA)
}

note_variables <- function(total, differing, drawn) {
  notes <- c(
    if (differing < total) paste("Variables that are the same in all:", total - differing),
    if (drawn < differing) paste("Variables that need a wider device:", differing - drawn)
  )
  text <- paste(notes, collapse = ". ")
  mtext(text, 1, line = par("mar")[1] - 1.1, adj = 1, cex = 0.7 * par("cex"))
}

draw_attractors <- function(x, table, labels) {
  species <- species_of(x)
  levels <- pattern_levels(x, table$pattern)
  shown <- telling_species(levels, species)
  known <- any(is.finite(table$probability))
  size <- fitting_rows(labels)
  names <- colnames(levels)[shown]
  local_margins(
    lines_for(names, 0.75) + 0.5, lines_for(labels, size), 4.5, if (known) 4.5 else 1
  )
  bands <- plan_bands(names, labels, size, par("pin"))
  size <- if (length(bands$columns) > 1) min(size, 0.7) else size
  tops <- (seq_along(bands$columns) - 1) * (nrow(table) + bands$gap)
  tile_plot(length(bands$columns[[1]]), max(tops) + nrow(table))
  for (k in seq_along(tops)) {
    columns <- shown[bands$columns[[k]]]
    draw_band(levels[, columns, drop = FALSE], species$max_level[columns], tops[k], bands$size)
    label_axis(2, labels, size, tops[k] + seq_along(labels))
  }
  if (known) {
    label_axis(4, sprintf("%.3g", table$probability), size)
    mtext("probability", 4, line = 0.4, at = 0.5, las = 2, padj = -0.5, cex = 0.8 * par("cex"))
  }
  note_variables(nrow(species), length(shown), length(unlist(bands$columns)))
  legend_above(legend = c("on", "off", "oscillating"), fill = inks[1:3], border = inks["faint"])
}

ink_on <- function(shares) {
  ifelse(!is.na(shares) & shares > 0.55, "white", "black")
}

draw_probabilities <- function(table, labels, sampled) {
  rows <- seq_len(nrow(table))
  size <- fitting_rows(labels)
  local_margins(4.5, lines_for(labels, size), 4.5, 2)
  empty_plot(c(0, max(table$probability, table$upper)), c(nrow(table) + 0.5, 0.5))
  rect(0, rows - 0.35, table$probability, rows + 0.35, col = inks["on"], border = NA)
  if (sampled) {
    segments(table$lower, rows, table$upper, rows, lwd = 2)
  }
  axis(1)
  label_axis(2, labels, size)
  title(xlab = if (sampled) "Probability, with its 95% interval" else "Probability")
}

rows_to_plot <- function(table, what) {
  if (what == "probabilities" && any(table$probability > 0, na.rm = TRUE)) {
    table <- table[which(table$probability > 0), ]
  }
  if (NROW(table) == 0 || (what != "attractors" && !any(is.finite(table$probability)))) {
    fail("this result has no ", what, " to plot")
  }
  table
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_analysis <- function(x, what = NULL, n = NULL, main = NULL, ...) {
  summaries <- if (is_a(x, "analysis")) intersect(c("phenotypes", "groups"), names(x))
  kinds <- c("attractors", "probabilities", "phenotypes", "groups")
  default <- c(Filter(function(name) NROW(x[[name]]) > 0, summaries), kinds)[1]
  what <- match.arg(what %||% default, kinds)
  name <- if (what == "probabilities") "attractors" else what
  table <- rows_to_plot(head(x[[name]], n %||% 20), what)
  labels <- wrap_labels(table[["phenotype"]] %||% attractor_labels(x, table$pattern))
  table <- head(table, n %||% legible_rows(labels))
  labels <- head(labels, nrow(table))
  if (what == "attractors") {
    draw_attractors(x, table, labels)
  } else {
    draw_probabilities(table, labels, !x$exact)
  }
  total <- if (name == "attractors") x$attractor_count else nrow(x[[name]])
  title(main %||% first_of(tools::toTitleCase(name), nrow(table), total), ...)
  invisible(x)
}

#' @export
plot.asyncbool_attractors <- plot.asyncbool_analysis

draw_lines <- function(x, columns, xlab, main, ...) {
  names <- colnames(columns)
  colours <- line_colours(length(names))
  # A line that lies on an earlier one is dashed, so that both show.
  dashes <- ifelse(duplicated(t(round(columns, 2))) | seq_along(names) > 8, 2, 1)
  local_margins(4.5, 4.5, 3.5, lines_for(names, 0.85) + 2.5)
  matplot(
    sort(x), columns[order(x), , drop = FALSE],
    type = if (length(x) > 1) "l" else "p", pch = 19, col = colours, lty = dashes, lwd = 2,
    ylim = 0:1, xlab = xlab, ylab = "Probability", las = 1, bty = "l"
  )
  legend_right(legend = names, col = colours, lty = dashes, lwd = 2, seg.len = 1.5)
  title(main, ...)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_course <- function(x, variables = NULL, n = 8, main = "Time course", ...) {
  if (is.null(variables) && !is.null(x[["groups"]])) {
    joint <- as.matrix(x$groups[-1])
    colnames(joint) <- x$joint_states
    heading <- first_of(main, n, ncol(joint))
    draw_lines(x$groups[[1]], head(joint, c(Inf, n)), "Time", heading, ...)
    return(invisible(x))
  }
  columns <- as.matrix(x$course[-1])
  # In the frame, a variable called `time` has a number.
  colnames(columns) <- c(x$variables, x$phenotypes)
  change <- apply(columns, 2, function(values) diff(range(values)))
  info <- variables_of(x)
  outputs <- info$variable[info$output & change[seq_len(nrow(info))] > 0]
  ranked <- Find(length, list(x$phenotypes, outputs, info$variable))
  ranked <- ranked[order(-change[ranked])]
  chosen <- pick_names(variables %||% head(ranked, n), colnames(columns))
  colnames(columns)[seq_len(nrow(info))] <- info$shown
  draw_lines(x$course[[1]], columns[, chosen, drop = FALSE], "Time", main, ...)
  invisible(x)
}

pick_names <- function(names, known) {
  if (length(names) == 0 || !all(names %in% known)) {
    fail("there is nothing called ", toString(setdiff(names, known)), " to plot")
  }
  match(names, known)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_response <- function(x, n = 8, main = paste("Response to", x$switch), ...) {
  columns <- x$levels$probabilities
  weight <- colSums(columns)
  chosen <- head(order(-weight), max(1, min(n, sum(weight > 0))))
  columns <- columns[, chosen, drop = FALSE]
  colnames(columns) <- attractor_labels(x, x$attractors$pattern[chosen])
  draw_lines(x$levels$level, columns, "Level at the switch", main, ...)
  invisible(x)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_map <- function(x, main = "Interactions at work", ...) {
  table <- x$interactions
  if (nrow(table) == 0) {
    fail("this map has no interactions to plot")
  }
  last <- replace(table$last_level, is.na(table$last_level), 0)
  always <- pmin(table$first_idle_level - 1, last, na.rm = TRUE)
  rows <- order(order(last, always))
  size <- fitting(nrow(table), 2)
  local_margins(4.5, lines_for(interaction_names(x), size), 4.5, 2)
  tile_plot(x$levels, nrow(table))
  shades <- c(inks[["on"]], adjustcolor(inks[["on"]], 0.35))
  rect(0.5, rows - 0.4, last + 0.5, rows + 0.4, col = shades[2], border = NA)
  rect(0.5, rows - 0.4, always + 0.5, rows + 0.4, col = shades[1], border = NA)
  axis(1, ticks_to(x$levels))
  label_axis(2, interaction_names(x), size, rows)
  legend_above(legend = c("in every component", "in some"), fill = shades, border = NA)
  title(main, xlab = "Level", ...)
  invisible(x)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_inference <- function(x, genes = head(x$genes$gene, 40),
                                     samples = seq_len(min(x$samples, 100)), main = NULL, ...) {
  chosen <- pick_names(genes, x$genes$gene)
  if (length(samples) == 0 || !all(samples %in% seq_len(x$samples))) {
    fail("`samples` must be numbers from 1 to ", x$samples)
  }
  values <- cells_of(x, "values")[, chosen, drop = FALSE]
  # Shades go by rank within a gene, so that no outlier or scale hides the rest.
  ranks <- apply(values, 2, function(v) (rank(v, na.last = "keep") - 0.5) / sum(!is.na(v)))
  ramp <- grDevices::colorRampPalette(inks[c("off", "on")])(64)
  noisy <- t(matrix(ramp[ceiling(64 * ranks)], nrow(values))[samples, , drop = FALSE])
  noisy[is.na(noisy)] <- inks["both"]
  states <- t(cells_of(x, "states")[samples, chosen, drop = FALSE])
  lefts <- c(0, 1.06 * length(samples))

  size <- fitting(length(genes), 2)
  local_margins(4.5, lines_for(genes, size), 4.5, 1)
  tile_plot(lefts[2] + length(samples), length(genes))
  draw_tiles(noisy, lefts[1], NA)
  draw_tiles(ifelse(states == 1, inks["on"], inks["off"]), lefts[2], NA)
  label_axis(2, genes, size)
  ticks <- ticks_to(length(samples))
  for (left in lefts) axis(1, left + ticks, samples[ticks], cex.axis = 0.85)
  headings <- c("Measured, low to high", "Inferred, off or on")
  if (any(noisy == inks["both"])) {
    title(sub = "Missing values are orange.", cex.sub = 0.8, line = 3.4)
  }
  mtext(headings, 3, line = 0.4, at = lefts + (length(samples) + 1) / 2, cex = 0.9 * par("cex"))
  title(main %||% first_of("Samples", length(samples), x$samples), ...)
  title(xlab = "Sample", line = 2.3)
  invisible(x)
}
