apoptosis <- load_network(example_file("apoptosis.bnet"))
survival <- "000001010001"
death <- "000001000110"
oscillation <- "1*0****0*110"

# A toggle switch whose answers can be worked out by hand.
toggle <- make_network(c(A = "!B", B = "!A"))

# A network of inputs alone, in which every state is an attractor.
inputs <- function(count) {
  names <- paste0("x", seq_len(count))
  make_network(structure(names, names = names))
}

random_network <- function(count, seed) {
  set.seed(seed)
  names <- paste0("x", seq_len(count))
  make_network(sapply(names, simplify = FALSE, function(name) {
    list(inputs = sample(setdiff(names, name), 3), table = sample(rep(0:1, 4)))
  }))
}

probability_of <- function(table, patterns) {
  table$probability[match(patterns, table$pattern)]
}

edge_names <- function(table) {
  sort(paste0(table$source, table$sign, table$target))
}

saved_and_read <- function(x) {
  unserialize(serialize(x, NULL))
}

# A time limit that has passed when the work first looks, on any machine.
at_first_poll <- 1e-300

# Reports are 50 ms apart at least. A progress function that outlasts that hears of every poll.
report_next_poll <- function() Sys.sleep(0.06)

# The texts of a plot on a device of the default size, with their sizes in `points`.
texts_drawn <- function(drawing) {
  file <- tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  tryCatch(drawing, finally = grDevices::dev.off())
  lines <- grep(" Tj$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE)
  scales <- utils::read.table(text = sub("^.* Tf (\\S+ \\S+) .*$", "\\1", lines))
  texts <- gsub("\\", "", sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines), fixed = TRUE)
  structure(texts, points = sqrt(rowSums(scales^2)))
}
