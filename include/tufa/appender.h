/* The appender, through which C loops and CUDA kernels add to a batch of inserts. tufa_inserts_begin makes
 * one. It is a plain value, which any number of threads may copy or share. */
#ifndef TUFA_APPENDER_H
#define TUFA_APPENDER_H

#include <tufa/topology.h>

/* One value for one component of one cell. */
typedef struct __attribute__((aligned(16))) {
    tufa_point cell;
    int32_t component;
    double value;
    uint32_t order, round; /* a round is one list, one appender's use or one step */
} tufa_record_;

/* Its members are not for users. */
typedef struct {
    tufa_record_ *records;
    unsigned long long *calls; /* counts on past the room, so that no insert is lost unseen */
    unsigned long long room;
    uint32_t round;
    int components;
} tufa_appender;

/* Adds a value for component f of a cell. Threads arrive in any order, so `order` says which of a cell's
 * values comes first: pass a loop's index, for example. Values with the same order go by size, the least
 * first. False if there is no room left or no such component; tufa_inserts_end then fails too. */
TUFA_INLINE bool tufa_appender_add(const tufa_appender *appender, int32_t x, int32_t y, int32_t z, int f,
                                   double value, uint32_t order)
{
#ifdef __CUDA_ARCH__
    const unsigned long long place = atomicAdd(appender->calls, 1ULL);
#else
    const unsigned long long place = __atomic_fetch_add(appender->calls, 1, __ATOMIC_RELAXED);
#endif
    if (place >= appender->room)
        return false;
    const tufa_record_ record = {{{x, y, z}}, f, value, order, appender->round};
    appender->records[place] = record;
    return f >= 0 && f < appender->components;
}

#endif
