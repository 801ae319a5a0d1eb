/* A proof by cases that a phenotype holds throughout every attractor. */
#ifndef CONTROL_CASES_H
#define CONTROL_CASES_H

#include "control/constants.h"

/* False if it finds none within the steps that are left. The constants end as they began. */
bool ab_prove_by_cases(struct ab_constants *c, ab_literal phenotype);

#endif
