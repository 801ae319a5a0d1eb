wiring_file <- example_file("noisy/wiring.tsv")
data_file <- example_file("noisy/expression.csv")
edges <- read.delim(wiring_file)
data <- read.csv(data_file)
result <- infer(wiring_file, data_file)

test_that("the states are laid out as the data, and the rules are the true ones", {
  expect_named(result$states, names(data))
  expect_equal(result$states[1:2], data[1:2])
  expect_equal(result$values, data)
  expect_equal(result$states[-(1:2)] == 1, result$probabilities[-(1:2)] > 0.5)
  truth <- load_network(example_file("noisy/truth.bnet"))
  states <- state_patterns(truth)
  expect_equal(successor(result, states), successor(truth, states))
  expect_equal(read.csv(write_inference(result, tempfile(fileext = ".csv"))), result$states)
  expect_equal(lengths(result$genes$table), 2^lengths(result$genes$regulators))
})

test_that("every kind of structure and table gives the same states", {
  for (structure in list(
    edges, edges[2:1], unname(as.matrix(edges)), data.frame(lapply(edges, factor)),
    igraph::graph_from_data_frame(edges)
  )) {
    expect_equal(infer(structure, data)$states, result$states)
  }
  truth <- load_network(example_file("noisy/truth.bnet"))
  expect_equal(infer(truth, data)$states, infer(interactions(truth)[1:2], data)$states)
  expect_equal(infer(edges, as.matrix(data))$states, result$states)
})

test_that("a matrix with genes in rows keeps its shape and names", {
  values <- as.matrix(data[-(1:2)])
  rownames(values) <- paste0("cell", seq_len(nrow(values)))
  values[3, 2] <- NA
  by_column <- infer(edges, values, method = "threshold")$states
  expect_equal(dimnames(by_column), dimnames(values))
  expect_equal(t(infer(edges, t(values), method = "threshold")$states), as.matrix(by_column))
})

test_that("a gene takes its own threshold", {
  cut <- infer(edges, data, thresholds = c(Relay = 3000))
  seen <- !is.na(data$Relay)
  expect_equal(cut$states$Relay[seen] == 1, data$Relay[seen] > 3000)
  expect_equal(c(cut$measurement, cut$relation), c("continuous", "consecutive"))
  expect_error(infer(edges, data, thresholds = 3000), "named by gene")
})

test_that("the options reach the library", {
  centred <- scale(log(na.omit(data)[-(1:2)]))
  rownames(centred) <- paste0("t", seq_len(nrow(centred)))
  descent <- infer(edges, centred, method = "entropy", levels = "centred", steps = 3)
  expect_length(descent$entropies, 4)
  given <- infer(edges, centred, method = "threshold", levels = c(0, 2, 1))
  expect_equal(as.matrix(given$states) == 1, centred > 1, ignore_attr = TRUE)
  expect_error(infer(edges, data, tau = 0.1), "entropy")

  before <- entropy(edges, centred)
  centred[5, 2] <- centred[5, 2] + 1e-6
  slope <- (entropy(edges, centred)$entropy - before$entropy) / 1e-6
  expect_equal(before$gradient[5, 2] / slope, 1, tolerance = 1e-3)
})

test_that("a saved result is restored, unless its files have changed", {
  path <- tempfile(fileext = ".csv")
  file.copy(data_file, path, copy.mode = FALSE)
  bytes <- serialize(infer(edges, path), NULL)
  expect_equal(write_inference(unserialize(bytes)), write_inference(result))
  write.csv(data[1:50, ], path, row.names = FALSE)
  expect_error(write_inference(unserialize(bytes)), "changed")
  expect_equal(rules(saved_and_read(infer(edges, data))), rules(result))
})

test_that("a sparse matrix with its labels gives the table's states", {
  complete <- na.omit(data)
  cells <- t(as.matrix(complete[-(1:2)]))
  cells[cells < 200] <- 0
  complete[-(1:2)] <- t(cells)
  sparse <- Matrix::Matrix(cells, sparse = TRUE)
  expected <- t(infer(edges, complete)$states[-(1:2)])
  labels <- cbind(complete[1:2], nCount_RNA = colSums(cells))
  for (form in list(sparse, methods::as(sparse, "TsparseMatrix"), cells)) {
    found <- infer(edges, form, labels = labels)
    expect_equal(as.matrix(found$states), expected, ignore_attr = TRUE)
    expect_equal(dimnames(found$states), dimnames(cells))
  }
  across <- infer(edges, Matrix::t(sparse), steady = TRUE)
  expect_equal(t(across$states), as.matrix(infer(edges, sparse, steady = TRUE)$states))
  expect_error(infer(edges, sparse, labels = labels[-1, ]), "a row for each")
  expect_warning(infer(edges, sparse), "order was taken for time")
})

test_that("states are called without a wiring, and an adjacency matrix is one", {
  expect_named(infer(data)$states, names(data))
  expect_equal(infer(NULL, data)$states, infer(data)$states)
  adjacency <- as.matrix(igraph::as_adjacency_matrix(igraph::graph_from_data_frame(edges)))
  expect_warning(found <- infer(adjacency, data), "rows were taken for the regulators")
  expect_equal(lapply(found$genes$regulators, sort), lapply(result$genes$regulators, sort))
})

test_that("an adjacency matrix may have other genes in its rows than in its columns", {
  crossed <- unclass(table(edges[[1]], edges[[2]]))
  crossed <- crossed[, -match(rownames(crossed)[1:2], colnames(crossed))]
  as_read <- data.frame(regulator = rownames(crossed), crossed, row.names = NULL)
  for (adjacency in list(crossed, crossed > 0, as.data.frame(crossed), as_read)) {
    expect_warning(found <- infer(adjacency, data), "rows were taken for the regulators")
    expect_equal(nrow(found$interactions), sum(crossed))
    expect_true(all(crossed[as.matrix(found$interactions[1:2])] == 1))
  }
  expect_error(infer(crossed[, 1, drop = FALSE], data), "two targets")
  numbered <- data.frame(regulator = c(7, 9), target = c(9, 7), row.names = c("e1", "e2"))
  expect_named(asyncbool:::edge_columns(numbered), c("regulator", "target"))
})

test_that("a network's signs are given, and each edge has its support", {
  truth <- load_network(example_file("noisy/truth.bnet"))
  found <- infer(truth, data)
  edges <- merge(interactions(truth), found$interactions, by = 1:2)
  expect_equal(edges$given_sign, ifelse(edges$sign.x == "+", 1, -1))
  expect_equal(edges$sign.y, edges$given_sign)
  expect_gt(min(edges$probability), 0.95)
  # FateA's activators matter only in a row that the series pass through briefly.
  expect_gt(min(edges$support[edges$target != "FateA"]), 0.9)
  written <- read.csv(text = write_inference(found, output = "edges"))
  expect_equal(written, found$interactions, tolerance = 1e-5)
})
