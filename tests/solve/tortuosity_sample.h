/* Small labelled volumes, and checks that every tortuosity result must pass. */
#ifndef TESTS_SOLVE_TORTUOSITY_SAMPLE_H
#define TESTS_SOLVE_TORTUOSITY_SAMPLE_H

#include "io/files.h"

/* Labels 0 to 3, of which 0 is solid. */
enum {
    SAMPLE_LABELS = 4,
};

typedef struct {
    tufa_phase phases[SAMPLE_LABELS - 1];
} sample_phases;

/* Gives labels 1, 2 and 3 these diffusivities. */
sample_phases phases_of(double first, double second, double third);

/* The options in which only label 1 conducts. */
tufa_tortuosity_options pores_along(int axis);

/* A solid volume. Extents that are 0 are not there. */
tufa_volume *sample_solid(tufa_context *context, int32_t x, int32_t y, int32_t z);

/* Solid but for this share of cells, which get seeded labels from 1 to `labels`. */
void sample_scatter(tufa_volume *volume, double share, int labels, uint64_t seed);

/* Opens a crooked path from the low x face to the high one, so that no sample is blocked. */
void sample_wander(tufa_volume *volume, uint64_t seed);

/* Reads a file from the archive that link_data named volume.zip. */
tufa_volume *sample_unzip(tufa_context *context, const char *name);

void sample_fill(tufa_volume *volume, tufa_box box, int label);
uint8_t *sample_cell(const tufa_volume *volume, int32_t x, int32_t y, int32_t z);

/* Ends the test unless the solve converges, to a result that agrees with itself. */
tufa_tortuosity_result sample_converge(tufa_context *context, const tufa_volume *volume,
                                       tufa_tortuosity_options options);

#define ASSERT_NEAR(actual, expected, tolerance) assert_near(actual, expected, tolerance, __FILE__, __LINE__)

/* The tolerance is relative. */
void assert_near(double actual, double expected, double tolerance, const char *file, int line);

#endif
