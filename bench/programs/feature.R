# Usage: Rscript feature.R LIBRARY ROUNDS FEATURE FILE ARGUMENT
# As feature.c, through the R package. The mean includes garbage collection.
arguments <- commandArgs(TRUE)
library(asyncbool, lib.loc = arguments[1])
options(asyncbool.threads = 1)
# R would otherwise compile this script while it is being timed. The package is compiled already.
invisible(compiler::enableJIT(0))
least_seconds <- 0.25
file <- arguments[4]
argument <- arguments[5]

features <- alist(
  load = length(load_network(file)$variables),
  analyze = analyze(file)$expected_steps,
  patterns = sum(nchar(analyze(file)$attractors$pattern, "bytes")),
  frame = sum(as.data.frame(analyze(file))$weak_basin),
  components = analyze(file, goal = "components")$components,
  attractors = sum(attractors(file)$attractors$states),
  course = sum(unlist(course(file, 0:20 / 2)$course[-1], use.names = FALSE)),
  sample = analyze(file, engine = "sampling")$expected_steps,
  screen = with(screen_perturbations(file, argument), sum(baseline$probability, rows$probability)),
  operational = sum(lengths(operational(file, argument)$loops$variables)),
  map = sum(operational_map(file)$interactions$components),
  times = {
    chain <- markov_chain(file)
    first <- seq_len(as.integer(argument))
    sum(absorption_times(chain)[first], absorption_times(chain, clock = "time")[first])
  },
  analysis = analyze(file)$error_bound,
  arrival = times(file, limit = 40)$error_bound,
  activity = activity(file, limit = 40)$error_bound,
  sensitivity = sensitivity(file, phenotype = argument)$probability,
  distribution = sum(state_distribution(file, 10, limit = 40)$places$probability),
  response = sum(
    response_at(file, paste0(argument, "=0"), c(0, 1, 5), limit = 40)$attractors$probability
  ),
  infer = sum(infer(file, argument)$genes$fit)
)

once <- function() suppressWarnings(eval(features[[arguments[3]]]))
cpu_seconds <- function() sum(proc.time()[1:2])
figure <- once()
rounds <- 0
started <- cpu_seconds()
while (rounds < as.integer(arguments[2]) || cpu_seconds() - started < least_seconds) {
  once()
  rounds <- rounds + 1
}
cat(sprintf('{"seconds": %g, "figure": %.17g}\n', (cpu_seconds() - started) / rounds, figure))
