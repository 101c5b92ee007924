#include "solvers.h"

static tufa_status solve_tortuosity(tufa_context *context, const bench_question *question,
                                    bench_answer *answer)
{
    const tufa_tortuosity_options options = {.axis = question->axis, .tolerance = question->tolerance};
    tufa_tortuosity_result result;
    BENCH_TRY(tufa_tortuosity_solve(context, question->mask, &options, &result));
    *answer = (bench_answer){result.tortuosity, result.error_estimate, result.iterations};
    return TUFA_OK;
}

static tufa_status solve_permeability(tufa_context *context, const bench_question *question,
                                      bench_answer *answer)
{
    const tufa_permeability_options options = {.axis = question->axis, .tolerance = question->tolerance};
    tufa_permeability_result result;
    BENCH_TRY(tufa_permeability_solve(context, question->mask, &options, &result));
    *answer = (bench_answer){result.voxel2, result.error_estimate, result.steps};
    return TUFA_OK;
}

const bench_solver bench_tortuosity = {
    .property = BENCH_TORTUOSITY,
    .solve = solve_tortuosity,
    .promised_error = 1e-4,
    .tight_tolerance = 1e-6,
    .key = "tortuosity",
    .words = "tortuosity",
    .iteration_words = "iterations",
};

const bench_solver bench_permeability = {
    .property = BENCH_PERMEABILITY,
    .solve = solve_permeability,
    .promised_error = 5e-3,
    .tight_tolerance = 2.5e-4,
    .key = "permeability_voxel2",
    .words = "voxel^2",
    .iteration_words = "steps",
};
