space <- state_space(apoptosis)

test_that("the components are those that igraph finds", {
  graph <- igraph::as.igraph(space, what = "transitions")
  theirs <- igraph::components(graph, "strong")$membership
  expect_equal(igraph::ecount(graph), 22528)
  expect_equal(nrow(unique(cbind(theirs, state_components(space)))), 1472)
  dag <- as_igraph(space)
  expect_equal(igraph::ecount(dag), 8533)
  expect_equal(sum(igraph::V(dag)$root), 3)
  last <- space$attractors$component[1]
  expect_setequal(attraction_set(space, last), as.integer(igraph::subcomponent(dag, last, "in")))
  expect_setequal(reachability_set(space, 5), as.integer(igraph::subcomponent(dag, 5, "out")))
  expect_setequal(basins(space)$strong_basin, c(2048, 704, 16))
  expect_equal(colSums(summary(space)[-1]), c(components = 1472, states = 4096, attractors = 3))
})

test_that("matrices have the source in the row, and indices count from 1", {
  small <- state_space(toggle)
  expect_equal(state_patterns(small), c("00", "10", "01", "11"))
  expect_equal(state_indices(small, c("01", "00")), c(3, 1))
  expect_equal(flip_masks(small), c(3, 0, 0, 3))
  expect_equal(Matrix::rowSums(adjacency(small)), c(2, 0, 0, 2))
  expect_equal(Matrix::rowSums(adjacency(space, "members")), component_table(space)$states)
  expect_equal(dim(adjacency(space, "components")), c(1472, 1472))
  expect_equal(state_space(apoptosis, start = "000001000100")$states, 6)
})

test_that("a chain's answers are those of its matrix", {
  small <- state_space(apoptosis, fix = c(TNF = 0, T2 = 0, IKKa = 0, A20a = 0, FLIP = 0))
  chain <- markov_chain(small, weights = c(C3a = 3, "IkB/up" = 0.5))
  step <- as.matrix(transition_matrix(chain))
  ends <- state_indices(small, small$attractors$pattern)
  visits <- solve(diag(nrow(step) - 2) - step[-ends, -ends])
  chances <- visits %*% step[-ends, ends]
  expect_equal(absorption_probabilities(chain, 2)[-ends], chances[, 2])
  expect_equal(absorb(chain)$probability, (colSums(chances) + 1) / nrow(step))
  expect_equal(absorption_times(chain)[-ends], rowSums(visits))
  expect_equal(c(mean_time(chain)), sum(visits) / nrow(step))
  expect_equal(c(distribution(chain, 2)), colMeans(step %*% step))
  expect_equal(arrival_times(chain)$time, colSums(visits %*% chances) / (colSums(chances) + 1))
  likely <- chances[, 1] > 1e-3
  expect_equal(
    absorption_times(chain, 1)[-ends][likely], (visits %*% chances / chances)[likely, 1]
  )
  expect_lte(attr(absorption_times(chain), "error_bound"), 1e-9)
})

test_that("sensitivities, activities and the clock have their known values", {
  table <- sensitivities(toggle, "10", start = "00")
  expect_equal(table$up, c(0.25, -0.25))
  expect_equal(c(mean_time(toggle, "00", clock = "time")), 0.5)
  shares <- activities(space, c(both = "C3a & C8a"))
  expect_equal(shares$NFkBnuc[shares$pattern == oscillation], 8 / 19, tolerance = 1e-6)
  expect_equal(shares$both, shares$C3a)
})

test_that("the fundamental matrix is the same whole, by rows and by columns", {
  chain <- markov_chain(state_space(apoptosis, start = "000001000100"), chain = "components")
  whole <- fundamental_matrix(chain)
  step <- as.matrix(transition_matrix(chain))
  step[chain$attractors$component, ] <- 0
  expect_equal(whole, solve(diag(nrow(step)) - step), ignore_attr = TRUE)
  expect_equal(fundamental_matrix(chain, rows = 1:2), whole[1:2, ], ignore_attr = "error_bound")
  expect_equal(fundamental_matrix(chain, columns = 2:3), whole[, 2:3], ignore_attr = "error_bound")
  expect_equal(step_moments(chain)$mean, rowSums(whole) - 1)
})

test_that("the response is that of the paper's Table 4", {
  result <- response(space, c(TNF = 0), steps = 50, chain = "components")
  chances <- result$levels$probabilities[, survival]
  expect_equal(c(chances[38], mean(chances[-38])), c(0.334290, 0.818166), tolerance = 1e-5)
  result <- response(result, weights = "NFkB, NFkBnuc, IkB, IKKa = 5")
  expect_equal(result$levels$probabilities[, survival][38], 0.117794, tolerance = 1e-5)
  expect_equal(response(toggle, c(A = 1), hold = TRUE)$attractors$pattern, "10")
})

test_that("the operational graphs are those of the paper's Figures 3 and 4", {
  result <- operational(space, attractor = oscillation)
  expect_equal(edge_names(result$interactions), sort(c(
    "IkB-NFkB", "IkB-NFkBnuc", "NFkB+NFkBnuc", "NFkBnuc+IkB", "NFkBnuc+A20a", "NFkBnuc+FLIP",
    "FLIP-T2"
  )))
  expect_equal(result$loops$sign, c("-", "-"))
  expect_true(result$unique)
  expect_equal(operational(apoptosis, attractor = c(TNF = 1))$interactions, result$interactions)
  expect_equal(rules(result)[["T2"]], "!FLIP")
  expect_equal(igraph::E(as_igraph(result))$sign, result$interactions$sign)

  choice <- decision(space, survival, c(TNF = 0, C3a = 1))
  expect_equal(choice$between, c(survival, death))
  expect_equal(choice$points[-1], data.frame(pattern = "000001000100", reached_states = 6))
  expected <- sort(c("C3a+C8a", "C8a+C3a", "C3a-IAP", "C3a-CARP"))
  expect_equal(edge_names(choice$interactions), expected)
  expect_equal(choice$loops$variables[choice$loops$decides], list(c("C3a", "C8a")))
  expect_equal(edge_names(operational(apoptosis, "000001000100")$interactions), expected)
  component <- choice$points$component
  expect_equal(edge_names(operational(space, component = component)$interactions), expected)
  expect_equal(nrow(decision(space, survival, oscillation)$points), 0)

  map <- operational_map(space)
  expect_equal(sum(at_work(map, component)), 4)
  expect_equal(unname(colSums(at_work(map))), map$interactions$components)
  expect_false(any(as.matrix(drop_outs(map)) & at_work(map)))
})

test_that("REVEAL finds the rules behind a table", {
  states <- expand.grid(a = 0:1, b = 0:1)
  successors <- data.frame(b = states$a, a = !states$b)
  expect_equal(rules(reveal(states, successors)), c(a = "!b", b = "a"))
  series <- cbind(a = c(0, 1, 1, 0, 0), b = c(0, 0, 1, 1, 0))
  expect_equal(rules(reveal(series)), c(a = "!b", b = "a"))
  path <- tempfile(fileext = ".csv")
  writeLines(c("a;b;a';b'", "0;0;1;0", "0;1;0;0", "1;0;1;1", "1;1;0;1"), path)
  expect_equal(rules(reveal(path)), c(a = "!b", b = "a"))
  writeLines(c("a,a'", "0,2"), path)
  expect_error(reveal(path), ":2: '2' is not 0 or 1")
})

test_that("a saved result of reveal() checks its file", {
  path <- tempfile(fileext = ".csv")
  writeLines(c("a,a'", "0,1", "1,0"), path)
  before <- setwd(dirname(path))
  found <- tryCatch(reveal(basename(path)), finally = setwd(before))
  expect_equal(rules(as_network(saved_and_read(found))), c(a = "!a"))
  writeLines(c("a,a'", "0,0", "1,1"), path)
  expect_error(as_network(saved_and_read(found)), "moved or changed")
  expect_error(reveal(NA_character_), "`path`")
})

test_that("igraph reads the exported graphs", {
  path <- export_graph(space, tempfile(fileext = ".graphml"), max_nodes = Inf)
  expect_equal(igraph::ecount(igraph::read_graph(path, "graphml")), 8533)
  expect_true(attr(export_graph(space, what = "transitions", max_nodes = 50), "is_summary"))
  marked <- export_graph(apoptosis, operational = operational(space, attractor = 1))
  expect_match(marked, "digraph")
  expect_false(marked == export_graph(apoptosis))
})
