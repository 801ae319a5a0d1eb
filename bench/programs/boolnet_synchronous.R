# Times BoolNet's search for all synchronous attractors after the model is read, by satisfiability
# and, for a small model, through all states. Prints the faster time and the cycles' lengths.
network <- suppressWarnings(BoolNet::loadNetwork(commandArgs(trailingOnly = TRUE)[1]))
seconds <- Inf
for (method in c("sat.exhaustive", if (length(network$genes) <= 16) "exhaustive")) {
  # R compiles a function during its first calls, so a quick search is repeated.
  for (turn in 1:3) {
    start <- Sys.time()
    found <- BoolNet::getAttractors(network, method = method, returnTable = FALSE)
    seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs"))
    if (seconds > 0.05) break
  }
}
lengths <- table(vapply(found$attractors, function(one) ncol(one$involvedStates), 0))
counts <- paste0("\"", names(lengths), "\": ", lengths, collapse = ", ")
cat("{\"seconds\": ", seconds, ", \"result\": {", counts, "}}\n", sep = "")
