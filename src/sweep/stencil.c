/* Checks a stencil's declaration, and compiles stencils ahead of use. */
#include "sweep/sweep.h"

static tufa_status check_spec(tufa_context *context, const char *name, const tufa_stencil_spec *spec)
{
    if ((unsigned)spec->shape > TUFA_BOX || spec->radius < 0 || spec->radius > TUFA_MAX_RADIUS)
        return TF_FAIL(context, TUFA_INVALID, "stencil %s must be a star or a box with a radius from 0 to %d",
                       name, TUFA_MAX_RADIUS);
    if ((unsigned)spec->components > TUFA_MAX_COMPONENTS ||
        (unsigned)spec->coefficients > TUFA_MAX_COMPONENTS)
        return TF_FAIL(context, TUFA_INVALID,
                       "stencil %s may have up to %d components, and as many coefficients", name,
                       TUFA_MAX_COMPONENTS);
    if ((unsigned)spec->inserts > TUFA_MAX_INSERTS)
        return TF_FAIL(context, TUFA_INVALID, "stencil %s may declare 0 to %d inserts a cell", name,
                       TUFA_MAX_INSERTS);
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++)
        if ((unsigned)spec->reductions[i] > TUFA_MAX ||
            (i > 0 && spec->reductions[i] && !spec->reductions[i - 1]))
            return TF_FAIL(context, TUFA_INVALID, "stencil %s has an unknown reduction, or a gap among them",
                           name);
    return TUFA_OK;
}

tufa_status tf_problem_init(tufa_context *context, const tufa_stencil *stencil, tufa_type type, int dims,
                            tf_problem *problem)
{
    /* A stencil of ABI 1 has a shorter declaration, and its NULL function where `code` is now. */
    if (!stencil || !stencil->code)
        return TF_FAIL(context, TUFA_INVALID,
                       "the stencil, or its function, is NULL, or it was built for another version of Tufa");
    if (stencil->code->abi != TUFA_KERNEL_ABI_)
        return TF_FAIL(context, TUFA_INVALID, "stencil %s was built for another version of Tufa: rebuild it",
                       stencil->name);
    TF_TRY(check_spec(context, stencil->name, &stencil->spec));
    const bool integer = type == TUFA_I32 || type == TUFA_U8;
    if ((unsigned)type > TUFA_U8 || (!stencil->function && integer != stencil->code->integer))
        return TF_FAIL(context, TUFA_INVALID, "stencil %s steps %s fields, not %s", stencil->name,
                       stencil->code->integer ? "i32 and u8" : "f32 and f64", tufa_type_name(type));

    *problem = (tf_problem){.stencil = *stencil, .dims = dims, .type = type, .plain_is_zero_flux = true};
    problem->stencil.spec.components = TF_MAX(stencil->spec.components, 1);
    problem->wide = stencil->function || type == TUFA_F64 || type == TUFA_I32;
    problem->check_finite = !integer;
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++)
        problem->reductions += stencil->spec.reductions[i] != TUFA_NO_REDUCTION;
    for (int c = 0; c < stencil->spec.coefficients; c++)
        problem->coefficient_types[c] = type;
    return TUFA_OK;
}

tufa_status tufa_stencil_compile(tufa_context *context, const tufa_stencil *stencil, tufa_type type, int dims,
                                 int compute_capability)
{
    tf_problem problem;
    TF_TRY(tf_problem_init(context, stencil, type, dims, &problem));
    if (dims < 1 || dims > 3 || compute_capability < 1)
        return TF_FAIL(context, TUFA_INVALID, "dims must be 1, 2 or 3, and the compute capability positive");
    const tf_backend *cuda = tf_cuda_backend();
    if (!cuda)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "this build of Tufa has no CUDA back end");
    return cuda->engine->compile(context, &problem, compute_capability);
}
