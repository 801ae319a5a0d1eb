#' Doses and synergy
#'
#' Both follow from the rows of a screen. Only the single perturbations that a pair lacks for its
#' synergy are run anew. A dose is the share of cells in which a drug acts, and two drugs pick their
#' cells independently.
#'
#' `epistasis` is the change that two perturbations make together, less the change of each alone.
#' `bliss` is the share of the phenotype that they remove beyond what Bliss independence expects, so
#' it is above 0 for synergy. For drugs that are meant to raise a phenotype, screen its negation.
#'
#' @param screen The result of [screen_perturbations()]. For `dose_grid()`, it must have each drug
#'   and the two together.
#' @param first,second A drug's perturbation, such as `"A=0"` or `c(A = 0, B = 0)`.
#' @param doses Numbers from 0 to 1; by default in steps of 0.2.
#' @param ... Settings: see [asyncbool_settings()].
#' @return `dose_grid()` gives a list with the data frame `doses`, and `synergy()` one with `pairs`,
#'   ranked by the size of the first phenotype's epistasis. Bounds are certain if the result is
#'   `exact`, and otherwise hold at least 95% of the time.
#' @examples
#' network <- example_file("apoptosis.bnet")
#' targets <- c("TNF", "CARP", "C8a")
#' screen <- screen_perturbations(network, "C3a", targets = targets, size = 2, at = 5)
#' print(synergy(screen), n = 3)
#' plot(synergy(screen), "bliss")
#' plot(dose_grid(screen, "TNF=0", "C8a=0"))
#' @export
dose_grid <- function(screen, first, second = NULL, doses = NULL, ...) {
  arguments <- list(
    first = as_assignments(first, "first"), second = as_assignments(second, "second"), doses = doses
  )
  as_result(ask_of_screen("doses", screen, arguments, ...), "doses")
}

#' @rdname dose_grid
#' @export
synergy <- function(screen, ...) {
  as_result(ask_of_screen("synergy", screen, list(), ...), "synergy")
}

# A screen is plain data, from which the library's own is made again.
ask_of_screen <- function(routine, screen, arguments, ...) {
  setup <- attr(screen, "setup")
  if (!is_a(screen, "screen") || is.null(setup)) {
    fail(
      "expected the result of screen_perturbations(); give one from an earlier version to that ",
      "as `resume`"
    )
  }
  rows <- list(perturbations = unique(screen$rows$perturbation), saved = screen$saved)
  pointer <- suppressWarnings(
    native("screen", c(setup, rows, all = FALSE, stored = FALSE), ...)$handle,
    classes = "asyncbool_warning"
  )
  on.exit(.Call(c_pointer_release, pointer))
  native(routine, c(list(screen = pointer), arguments), ...)
}

dose_labels <- c(
  probability = "Probability", change = "Change", epistasis = "Epistasis", bliss = "Bliss excess"
)

bounds_of <- function(rows, what) {
  rows[paste0(if (what != "probability") paste0(what, "_"), c("lower", "upper"))]
}

figures_of <- function(x, table, what, phenotype) {
  rows <- rows_of_phenotype(x, table, phenotype)
  if (what == "bliss" && all(is.na(rows$bliss))) {
    fail("the unperturbed network may lack this phenotype, so it has no Bliss excess")
  }
  rows
}

# How far the figures may be off, if that would show.
margin_of <- function(rows, what) {
  widest <- max(0, abs(as.matrix(bounds_of(rows, what)) - rows[[what]]), na.rm = TRUE)
  if (widest >= 0.0005) sprintf("Give or take %.2g", widest) else ""
}

draw_dose_curve <- function(rows, what, xlab) {
  rows <- rows[order(rows$first_dose), ]
  bounds <- bounds_of(rows, what)
  plot(
    rows$first_dose, rows[[what]],
    type = "n", ylim = range(0, bounds), xlab = xlab, ylab = "", las = 1, bty = "l"
  )
  title(ylab = dose_labels[[what]], line = 3.8)
  band <- adjustcolor(inks[["on"]], 0.25)
  x <- c(rows$first_dose, rev(rows$first_dose))
  graphics::polygon(x, c(bounds[[1]], rev(bounds[[2]])), col = band, border = NA)
  graphics::lines(rows$first_dose, rows[[what]], type = "o", pch = 19, col = inks[["on"]], lwd = 2)
}

draw_dose_grid <- function(rows, what, labels) {
  cells <- tapply(rows[[what]], rows[c("second_dose", "first_dose")], mean)
  cells <- cells[rev(seq_len(nrow(cells))), , drop = FALSE]
  reach <- max(abs(cells), 0.01)
  sizes <- c(fitting(2.2 * ncol(cells), 1), fitting(nrow(cells), 2))
  shades <- if (what == "probability") shade_of(cells / reach) else shade_of_change(cells, reach)
  tile_plot(ncol(cells), nrow(cells))
  draw_tiles(shades)
  if (ncol(cells) <= 11) {
    decimals <- if (reach >= 0.1) 2 else 3
    figures <- sprintf("%.*f", decimals, round(cells, decimals) + 0)
    text(col(cells), row(cells), figures, cex = sizes[1], col = ink_on(abs(cells) / reach))
  }
  doses <- lapply(dimnames(cells), function(dose) signif(as.double(dose), 3))
  axis(1, seq_len(ncol(cells)), doses[[2]], tick = FALSE, line = -0.6)
  axis(2, seq_len(nrow(cells)), doses[[1]], tick = FALSE, line = -0.6, las = 1)
  title(xlab = labels[1], ylab = labels[2], line = 2.8)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_doses <- function(x, what = "probability", phenotype = x$phenotypes[1], main = NULL,
                                 ...) {
  what <- match.arg(what, intersect(names(dose_labels), names(x$doses)))
  rows <- figures_of(x, x$doses, what, phenotype)
  labels <- paste("Dose of", x[["drug_names"]] %||% x$drugs)
  draw <- if (length(labels) == 1) draw_dose_curve else draw_dose_grid
  local_margins(4.5, 5, 3.5, 2)
  draw(rows, what, labels)
  title(main %||% paste0(dose_labels[[what]], ": ", phenotype[1], at_time(x)), ...)
  add_note(margin_of(rows, what))
  invisible(x)
}

#' @rdname asyncbool-plots
#' @export
plot.asyncbool_synergy <- function(x, what = c("epistasis", "bliss"), phenotype = x$phenotypes[1],
                                   n = 20, main = NULL, ...) {
  what <- match.arg(what)
  rows <- strongest_first(figures_of(x, x$pairs, what, phenotype), what)
  cells <- by_pair(rows$first, rows$second, rows[[what]], n)
  heading <- first_of(paste0("Synergy: ", phenotype[1], at_time(x)), n, attr(cells, "total"))
  note <- margin_of(rows, what)
  draw_changes(cells, main %||% heading, ..., note = note, figure = dose_labels[[what]])
  invisible(x)
}
