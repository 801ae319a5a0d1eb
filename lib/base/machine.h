/* What this process may really use, container limits included. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include "base/library.h"

uint64_t base_machine_memory(void);
unsigned base_machine_cpus(void);

/* The CPUs that control groups allow, or UINT64_MAX. /proc and /sys are looked for in `root`. */
uint64_t base_machine_cpu_quota(const char *root);

/* 128, 256 or 512. */
unsigned base_machine_vector_bits(void);

#endif
