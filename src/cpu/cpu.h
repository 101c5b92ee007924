/* The parts of the CPU back end that have files of their own. */
#ifndef TF_CPU_H
#define TF_CPU_H

#include "grid/engine.h"

tufa_status tf_cpu_sort_unique(tufa_context *context, uint64_t *keys, int64_t *count);

extern const tf_engine tf_cpu_engine;

#endif
