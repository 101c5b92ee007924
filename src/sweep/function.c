/* Plain functions as stencils: the checking loop in double, with the cell's operations as real functions. */
#include <tufa/dense.h>
#include <tufa/kernel/host.h>

#define TUFA_TYPED(name) name##_wide
#include <tufa/kernel/cell.h>

struct tufa_site {
    tufa_cell *cell;
};

static void call_function(tufa_cell *cell, const void *params)
{
    cell->job->stencil->function(&(tufa_site){cell}, params);
}

static bool check_job(const tufa_job_ *job)
{
    return tufa_check_job_wide(job, call_function);
}

tufa_stencil tufa_stencil_from_function(const char *name, const tufa_stencil_spec *spec,
                                        tufa_site_fn function)
{
    static const struct tufa_stencil_code code = {.abi = TUFA_KERNEL_ABI_, .wide.checked = check_job};
    tufa_stencil stencil = {
        .name = name ? name : "(unnamed)", .code = function ? &code : nullptr, .function = function};
    if (spec)
        stencil.spec = *spec;
    return stencil;
}

double tufa_site_get(tufa_site *site, int f)
{
    return tufa_get(site->cell, f);
}

double tufa_site_neighbor(tufa_site *site, int dx, int dy, int dz, int f)
{
    return tufa_neighbor(site->cell, dx, dy, dz, f);
}

double tufa_site_neighbor_or(tufa_site *site, int dx, int dy, int dz, int f, double otherwise)
{
    return tufa_neighbor_or(site->cell, dx, dy, dz, f, otherwise);
}

bool tufa_site_has_neighbor(tufa_site *site, int dx, int dy, int dz)
{
    return tufa_has_neighbor(site->cell, dx, dy, dz);
}

double tufa_site_coefficient(tufa_site *site, int dx, int dy, int dz, int c)
{
    return tufa_coefficient(site->cell, dx, dy, dz, c);
}

int32_t tufa_site_coordinate(tufa_site *site, int axis)
{
    return tufa_coordinate(site->cell, axis);
}

int64_t tufa_site_step(tufa_site *site)
{
    return tufa_step(site->cell);
}

int tufa_site_dims(tufa_site *site)
{
    return tufa_dims(site->cell);
}

void tufa_site_set(tufa_site *site, int f, double value)
{
    /* As tufa_set does; storing a double as uint8 would saturate instead. */
    const bool keeps_low_bits = site->cell->job->type == TUFA_U8;
    tufa_set(site->cell, f,
             keeps_low_bits ? (uint8_t)(int32_t)tufa_value_clamp(value, INT32_MIN, INT32_MAX) : value);
}

void tufa_site_reduce(tufa_site *site, int index, double value)
{
    tufa_reduce(site->cell, index, value);
}

void tufa_site_insert(tufa_site *site, int dx, int dy, int dz, int f, double value)
{
    tufa_insert(site->cell, dx, dy, dz, f, value);
}
