#ifndef BENCH_CLONES_H
#define BENCH_CLONES_H

/* Builds a function once for each width of vectors. */
#if defined(__x86_64__) && !defined(__clang__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

#endif
