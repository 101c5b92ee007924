#ifndef TF_MORTON_H
#define TF_MORTON_H

#include <tufa/base.h>

/* Moves each of the low 21 (3D) or 31 (2D) bits to `dims` times its position. */
TUFA_INLINE uint64_t tf_spread_bits(uint64_t bits, int dims)
{
    if (dims == 3) {
        bits = (bits | bits << 32) & 0x001f00000000ffffULL;
        bits = (bits | bits << 16) & 0x001f0000ff0000ffULL;
        bits = (bits | bits << 8) & 0x100f00f00f00f00fULL;
        bits = (bits | bits << 4) & 0x10c30c30c30c30c3ULL;
        bits = (bits | bits << 2) & 0x1249249249249249ULL;
    } else if (dims == 2) {
        bits = (bits | bits << 16) & 0x0000ffff0000ffffULL;
        bits = (bits | bits << 8) & 0x00ff00ff00ff00ffULL;
        bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fULL;
        bits = (bits | bits << 2) & 0x3333333333333333ULL;
        bits = (bits | bits << 1) & 0x5555555555555555ULL;
    }
    return bits;
}

#endif
