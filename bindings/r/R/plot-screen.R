# Plots of a screen: heat maps of its changes, and its fates.

unknown_ink <- "#BBBBBB"

shade_of_change <- function(changes, reach) {
  ramp <- grDevices::colorRampPalette(c(inks[["on"]], "#F7F7F7", inks[["against"]]))(101)
  changes[] <- ramp[round(51 + 50 * changes / reach)]
  changes
}

at_time <- function(x) {
  if (isTRUE(is.finite(x[["time"]]))) paste(" at time", x[["time"]]) else ""
}

add_note <- function(note) {
  mtext(note, 3, line = 0.2, cex = 0.8 * par("cex"))
}

# A heat map of changes, with a key.
draw_changes <- function(changes, main, ..., note = "", figure = "Change") {
  reach <- max(abs(changes), 0.01, na.rm = TRUE)
  rows <- wrap_labels(rownames(changes))
  sizes <- c(min(fitting(ncol(changes), 1), fitting_rows(colnames(changes))), fitting_rows(rows))
  left <- lines_for(rows, sizes[2])
  room <- (par("fin")[1] - (left + 7) * par("csi")) / ncol(changes)
  few <- ncol(changes) <= 4 && max(strwidth(colnames(changes), "inches", cex = 0.9)) < room
  local_margins(if (few) 2.5 else lines_for(colnames(changes), sizes[1]), left, 3.5, 7)
  tile_plot(ncol(changes), nrow(changes))
  draw_tiles(ifelse(is.na(changes), unknown_ink, shade_of_change(changes, reach)))
  label_axis(2, rows, sizes[2])
  if (few) {
    mtext(colnames(changes), 1, line = 0.5, at = seq_len(ncol(changes)), cex = 0.9 * par("cex"))
    figures <- ifelse(is.na(changes), "", sprintf("%+.3f", round(changes, 3) + 0))
    ink <- ifelse(abs(changes) > 0.7 * reach, "white", "black")
    text(col(changes), row(changes), figures, cex = sizes[2], col = ink)
  } else {
    label_axis(1, colnames(changes), sizes[1])
  }
  key <- reach * c(1, 0.5, 0, -0.5, -1)
  legend_right(
    legend = c(sub("^[+]0$", "0", sprintf("%+.2g", key)), if (anyNA(changes)) "not known"),
    fill = c(shade_of_change(key, reach), unknown_ink), border = inks["faint"], title = figure
  )
  title(main, ...)
  add_note(note)
}

# Once the colours are used up, they return with one hatching after another.
fills <- function(count) {
  turn <- (seq_len(count) - 1) %/% 8
  data.frame(
    colour = line_colours(count), angle = c(90, 45, 135, 0)[1 + turn %% 4],
    density = ifelse(turn > 0, 25 + 12 * ((turn - 1) %/% 4), 0)
  )
}

# A bar for each row, divided among the columns; side by side if they sum to more than 1.
draw_stacked <- function(shares, slack, xlab) {
  labels <- wrap_labels(rownames(shares))
  size <- fitting_rows(labels)
  fill <- fills(ncol(shares))
  fits <- all(rowSums(shares) <= 1 + slack, na.rm = TRUE)
  local_margins(4.5, lines_for(labels, size), 3, lines_for(colnames(shares), 0.85) + 2)
  empty_plot(0:1, c(nrow(shares) + 0.5, 0.5))
  starts <- if (fits) shares %*% upper.tri(diag(ncol(shares))) else 0
  height <- if (fits) 0.8 else 0.8 / ncol(shares)
  tops <- row(shares) - 0.4 + if (fits) 0 else (col(shares) - 1) * height
  bars <- function(...) {
    rect(c(starts), c(tops), c(starts + shares), c(tops + height), ..., border = NA)
  }
  key <- function(...) legend_right(legend = colnames(shares), ..., border = NA)
  bars(col = fill$colour[col(shares)])
  key(fill = fill$colour)
  if (any(fill$density > 0)) {
    bars(density = fill$density[col(shares)], angle = fill$angle[col(shares)], col = "white")
    key(fill = "white", density = fill$density, angle = fill$angle, text.col = "transparent")
  }
  unknown <- ifelse(is.na(shares[, 1]), "not known", "")
  text(0, seq_len(nrow(shares)), unknown, adj = 0, cex = size, col = inks["faint"])
  axis(1)
  label_axis(2, labels, size)
  title(xlab = xlab)
}

# Each perturbation's changes to each variable. Those to one apply in order, so they stay together.
parts_of <- function(perturbations) {
  quoted <- "(?<!\\w)(?:\"[^\"]*\"|'[^']*')"
  subject <- sprintf("((?:%s|[^=])+)", quoted)
  condition <- sprintf("(?: if (?:%1$s|([(](?:%1$s|(?2)|[^()])*[)])|[^,])*)?", quoted)
  part <- sprintf("(?!,)%s(?:=[0-9.]+%s(?:,\\1(?==))?)+", subject, condition)
  regmatches(perturbations, gregexpr(part, perturbations, perl = TRUE))
}

# A stored mutant goes by its name.
mutant_labels <- function(rows, perturbations = rows$perturbation) {
  stored <- (rows[["name"]] %||% NA)[match(perturbations, rows$perturbation)]
  ifelse(is.na(stored), perturbations, stored)
}

# A matrix of the figures of the first `n` parts, and how many there are in `total`.
by_pair <- function(first, second, figures, n, label = identity) {
  everything <- unique(c(rbind(first, second)))
  parts <- head(everything, n)
  parts <- parts[order(label(parts))]
  ends <- cbind(match(c(first, second), parts), match(c(second, first), parts))
  shown <- !is.na(rowSums(ends))
  cells <- matrix(NA_real_, length(parts), length(parts), dimnames = rep(list(label(parts)), 2))
  cells[ends[shown, , drop = FALSE]] <- rep(figures, 2)[shown]
  structure(cells, total = length(everything))
}

# The changes of one phenotype by pair, with each single perturbation on the diagonal.
changes_by_pair <- function(rows, n) {
  parts <- parts_of(rows$perturbation)
  small <- lengths(parts) <= 2
  if (!any(small)) {
    fail("this screen has no perturbations of one or two variables to plot")
  }
  ends <- lapply(c(head, tail), function(end) vapply(parts[small], end, "", 1))
  label <- function(parts) mutant_labels(rows, parts)
  structure(by_pair(ends[[1]], ends[[2]], rows$change[small], n, label), larger = sum(!small))
}

draw_pairs <- function(rows, n, heading, main, ...) {
  changes <- changes_by_pair(rows, n)
  larger <- attr(changes, "larger")
  note <- if (larger > 0) paste("Not shown:", format_count(larger), "with three or more variables")
  heading <- first_of(heading, nrow(changes), attr(changes, "total"))
  draw_changes(changes, main %||% heading, ..., note = note %||% "")
}

strongest_first <- function(rows, what) {
  rows[order(-round(abs(rows[[what]]), 9)), ]
}

rows_of_phenotype <- function(x, table, phenotype) {
  table[table$phenotype == x$phenotypes[pick_names(phenotype[1], x$phenotypes)], ]
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_screen <- function(x, what = c("rows", "pairs", "fates"), n = 20, main = NULL,
                                  ..., phenotype = x$phenotypes[1]) {
  rows <- rows_of_phenotype(x, x$rows, phenotype)
  if (nrow(rows) == 0) {
    fail("this screen has no perturbations to plot")
  }
  by_row <- function(figures, labels) {
    matrix(figures, length(labels), byrow = TRUE, dimnames = list(labels, x$phenotypes))
  }
  what <- match.arg(what)
  if (what == "fates") {
    shown <- rbind(x$baseline, head(x$rows, n * length(x$phenotypes)))
    shares <- by_row(shown$probability, c("(unperturbed)", head(mutant_labels(rows), n)))
    slack <- 1e-9 + length(x$phenotypes) * max(0, shown$upper - shown$lower, na.rm = TRUE)
    draw_stacked(shares, slack, paste0("Probability", at_time(x)))
    title(main %||% first_of("Fates", n, nrow(rows)), ...)
  } else if (what == "pairs") {
    if (phenotype[1] != x$phenotypes[1]) {
      rows <- strongest_first(rows, "change")
    }
    draw_pairs(rows, n, paste0("Pairs: ", phenotype[1], at_time(x)), main, ...)
  } else {
    heading <- first_of(paste0("Perturbations", at_time(x)), n, nrow(rows))
    draw_changes(head(by_row(x$rows$change, mutant_labels(rows)), n), main %||% heading, ...)
  }
  invisible(x)
}
