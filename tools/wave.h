/* What `tufa run wave` works out beyond the other models: its speeds, time step, source and layer. */
#ifndef TOOLS_WAVE_H
#define TOOLS_WAVE_H

#include "job.h"

/* Fails on settings that cannot work. Places the source and the layer, and aims pictures at the source. */
void plan_wave(job *job, const run_options *options);

/* Creates the field of speeds, and fits the time step and the frequency to it. */
tufa_field *create_wave_speeds(job *job, const run_options *options, tufa_grid *grid);

#endif
