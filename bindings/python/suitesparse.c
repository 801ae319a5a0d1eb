/*
 * In a wheel, libasyncbool loads SuiteSparse through this library, which only imports it.
 * auditwheel follows imports, and renames what it bundles, so a name given to dlopen() would not
 * do.
 */
#include "markov/suitesparse.h"

#define ADDRESS_OF(name) .name = (name),

const struct ab_suitesparse ab_suitesparse_imports = {AB_CHOLMOD_FUNCTIONS(ADDRESS_OF)
                                                          AB_UMFPACK_FUNCTIONS(ADDRESS_OF)};
