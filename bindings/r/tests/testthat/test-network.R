test_that("each writable format reads back as the same dynamics", {
  for (format in c("bnet", "sbml", "aeon", "snapshot")) {
    copy <- parse_network(format_network(apoptosis, format), format)
    expect_equal(sort(analyze(copy)$attractors$weak_basin), c(1344, 2032, 2048))
  }
  path <- save_network(apoptosis, tempfile(fileext = ".bnd"))
  config <- sub("bnd$", "cfg", path)
  for (copy in list(
    load_network(path), load_network(path, config = config),
    parse_network(readLines(path), config = readLines(config))
  )) {
    expect_equal(analyze(copy)$transitions, 22528)
  }
})

test_that("rules, levels, tables and rates make the network that they describe", {
  network <- make_network(
    list(p53 = c("damage", "damage & !Mdm2"), Mdm2 = "p53 >= 2", damage = "damage"),
    display_names = c(Mdm2 = "MDM2 ligase")
  )
  expect_equal(network$variables, c("p53_b1", "p53_b2", "Mdm2", "damage"))
  expect_equal(network$info$input, c(FALSE, FALSE, FALSE, TRUE))
  expect_equal(network$info$display_name[3], "MDM2 ligase")
  expect_equal(analyze(network)$states, 12)
  expect_equal(sum(is.na(state_patterns(network))), 4)
  expect_equal(igraph::vcount(as_igraph(network, "transitions")), 12)
  expect_output(print(fix_variables(network, c(p53 = 2))), "fixed: p53=2")

  a_not_b <- list(inputs = c("a", "b"), table = c(0, 1, 0, 0))
  table <- make_network(list(y = a_not_b, a = "a", b = "b"))
  expect_equal(successor(table, c("010", "001")), c("110", "001"))

  rates <- data.frame(variable = "A", direction = "up", rate = 3, when = "!B")
  fast <- make_network(c(A = "!B", B = "!A"), rates = rates)
  expect_equal(probability_of(analyze(fast, start = "00")$attractors, "10"), 0.75)
})

test_that("names stay as they are, whatever they hold", {
  names <- c("NF-\u03baB, active", "a=b")
  network <- make_network(structure(c("!'a=b'", sprintf("!\"%s\"", names[1])), names = names))
  expect_equal(network$variables, names)
  expect_equal(analyze(network, fix = structure(1, names = names[1]))$attractors$pattern, "10")
  result <- analyze(network, start = "00", weights = structure(3, names = names[1]))
  expect_equal(probability_of(result$attractors, "10"), 0.75)
  expect_named(course(network)$course, c("time", names))
})

test_that("wiring and weights come as tables", {
  expect_equal(
    interactions(toggle),
    data.frame(source = c("B", "A"), target = c("A", "B"), sign = "-")
  )
  expect_equal(rules(toggle), c(A = "!B", B = "!A"))
  file <- tempfile()
  writeLines("fast: A = 4", file)
  weights <- flip_weights(toggle, c("B/down" = 2), file = file)
  expect_equal(c(weights$up, weights$down), c(4, 1, 4, 2))
  expect_equal(weights$up_class, c("fast", NA))
  expect_equal(analyze(toggle, start = "11", weights = weights)$attractors$probability, 2:1 / 3)
})

test_that("BoolNet's networks have the successors and attractors that BoolNet finds", {
  skip_if_not_installed("BoolNet")
  data("cellcycle", package = "BoolNet", envir = environment())
  set.seed(1)
  networks <- list(
    cellcycle, BoolNet::fixGenes(cellcycle, c("CycD", "Rb"), c(1, 0)),
    BoolNet::truthTableToSymbolic(cellcycle), BoolNet::generateRandomNKNetwork(9, 3),
    BoolNet::fixGenes(BoolNet::truthTableToSymbolic(cellcycle), "CycD", 0)
  )
  for (theirs in networks) {
    ours <- as_network(theirs)
    expect_equal(ours$variables, theirs$genes)
    for (i in 1:10) {
      state <- ifelse(theirs$fixed < 0, sample(0:1, length(theirs$genes), TRUE), theirs$fixed)
      expected <- paste(BoolNet::stateTransition(theirs, unname(state)), collapse = "")
      expect_equal(successor(ours, paste(state, collapse = "")), expected)
    }
  }
  found <- BoolNet::getAttractors(cellcycle, "asynchronous", startStates = 200)$attractors
  sizes <- vapply(found, function(attractor) ncol(attractor$involvedStates), 0)
  expect_setequal(analyze(cellcycle)$attractors$states, sizes)
})

test_that("a file gives the same network through BoolNet, and what has no meaning is refused", {
  skip_if_not_installed("BoolNet")
  path <- tempfile(fileext = ".bnet")
  writeLines(c("targets, factors", "A, B & !C", "B, 1", "C, !A"), path)
  for (symbolic in c(FALSE, TRUE)) {
    theirs <- BoolNet::loadNetwork(path, symbolic = symbolic)
    expect_equal(analyze(theirs), analyze(path), ignore_attr = "snapshot")
    expect_equal(analyze(BoolNet::fixGenes(theirs, "B", 0))$attractors$pattern, "001")
  }
  data("igf", "examplePBN", package = "BoolNet", envir = environment())
  expect_error(as_network(igf), "time delays", class = "asyncbool_unsupported")
  expect_error(as_network(examplePBN), "several rules", class = "asyncbool_unsupported")
})

test_that("priority classes change the attractors, and are saved with the network", {
  network <- make_network(list(a = "!b", b = "a", late = "late | a & b"))
  ordered <- unserialize(serialize(prioritize(network, c("a", "b"), "late/up"), NULL))
  expect_setequal(analyze(ordered)$attractors$pattern, c("**0", "**1"))
  expect_equal(network_info(ordered)$priorities$up, c(1, 1, 2))
  expect_equal(rules(ordered), rules(network))
  expect_equal(analyze(prioritize(ordered))$attractors$pattern, "**1")
})
