# Usage: Rscript run-page.R PAGE FOLDER
# Runs the R blocks of a Markdown page from the top of the checkout, with its plots and output going
# to the folder. Lines of the page that begin with "#>" must be in the output.
page <- commandArgs(TRUE)[1]
stem <- file.path(commandArgs(TRUE)[2], tools::file_path_sans_ext(basename(page)))
options(warn = 2, width = 100)

lines <- readLines(page)
fences <- matrix(grep("^```", lines), nrow = 2)
fences <- fences[, lines[fences[1, ]] == "```r", drop = FALSE]
stopifnot(ncol(fences) > 0)
session <- new.env()
squeeze <- function(text) gsub(" +", " ", trimws(text))

outcome <- "ran"
pdf(paste0(stem, ".pdf"))
for (i in seq_len(ncol(fences))) {
  code <- lines[(fences[1, i] + 1):(fences[2, i] - 1)]
  if (any(grepl("ASYNCBOOL_MODELS", code)) && !dir.exists(Sys.getenv("ASYNCBOOL_MODELS"))) {
    outcome <- paste("skipped from line", fences[1, i], "on, for want of the published models")
    break
  }
  output <- capture.output(source(exprs = parse(text = code), local = session, print.eval = TRUE))
  cat(output, file = paste0(stem, ".txt"), sep = "\n", append = TRUE)
  absent <- setdiff(squeeze(sub("^#>", "", grep("^#> ", code, value = TRUE))), squeeze(output))
  if (length(absent) > 0) {
    writeLines(output)
    stop(page, ":", fences[1, i], ": the output above lacks: ", absent[1])
  }
}
invisible(dev.off())
message(page, ": ", outcome)
