#include <tufa/units.h>

#include <math.h>

constexpr double default_lattice_speed = 0.05;

/* The powers of length, time and density in each unit. */
static const struct {
    int length, time, density;
} powers[TUFA_UNIT_COUNT] = {
    [TUFA_UNIT_LENGTH] = {1, 0, 0},         [TUFA_UNIT_VOLUME] = {3, 0, 0},
    [TUFA_UNIT_TIME] = {0, 1, 0},           [TUFA_UNIT_VELOCITY] = {1, -1, 0},
    [TUFA_UNIT_VORTICITY] = {0, -1, 0},     [TUFA_UNIT_VISCOSITY] = {2, -1, 0},
    [TUFA_UNIT_DIFFUSIVITY] = {2, -1, 0},   [TUFA_UNIT_DENSITY] = {0, 0, 1},
    [TUFA_UNIT_PRESSURE] = {2, -2, 1},      [TUFA_UNIT_FORCE] = {4, -2, 1},
    [TUFA_UNIT_FORCE_DENSITY] = {1, -2, 1}, [TUFA_UNIT_FLOW_RATE] = {3, -1, 0},
    [TUFA_UNIT_PERMEABILITY] = {2, 0, 0},
};

/* The physical size of one lattice unit. */
static double scale_of(const tufa_units *units, tufa_unit unit)
{
    if ((unsigned)unit >= TUFA_UNIT_COUNT)
        return NAN;
    return pow(units->length, powers[unit].length) * pow(units->time, powers[unit].time) *
           pow(units->density, powers[unit].density);
}

static bool is_positive(double value)
{
    return value > 0 && isfinite(value);
}

/* Why the options are refused, or NULL. */
static const char *objection_to(const tufa_units_options *options)
{
    if (!options || !is_positive(options->cell_size))
        return "the cell size must be given, positive and finite";
    if (!is_positive(options->viscosity))
        return "the fluid's kinematic viscosity must be given, positive and finite";
    if (!is_positive(options->density))
        return "the fluid's density must be given, positive and finite";
    if ((options->relaxation_time == 0) == (options->speed == 0))
        return "give either a relaxation time or a speed: each sets the length of a step";
    if (options->speed == 0 && options->lattice_speed != 0)
        return "a lattice speed needs the physical speed that it stands for, and no relaxation time";
    if (options->speed == 0)
        return is_positive(options->relaxation_time - 0.5)
                   ? nullptr
                   : "the relaxation time must be finite and above 1/2";
    if (!is_positive(options->speed))
        return "the speed must be positive and finite";
    if (!(options->lattice_speed >= 0 && options->lattice_speed < sqrt(1.0 / 3)))
        return "the lattice speed must lie between 0 and that of sound, 0.577; up to 0.1 is usual";
    return nullptr;
}

static double step_of(const tufa_units_options *options)
{
    const double cell = options->cell_size;
    if (options->speed == 0)
        return (options->relaxation_time - 0.5) / 3 * cell * cell / options->viscosity;
    return (options->lattice_speed > 0 ? options->lattice_speed : default_lattice_speed) * cell /
           options->speed;
}

tufa_status tufa_units_choose(tufa_context *context, const tufa_units_options *options, tufa_units *units)
{
    const char *objection = objection_to(options);
    if (objection)
        return tufa_context_fail(context, TUFA_INVALID, "%s", objection);

    tufa_units chosen = {.length = options->cell_size, .time = step_of(options), .density = options->density};
    chosen.lattice_viscosity = tufa_units_to_lattice(&chosen, TUFA_UNIT_VISCOSITY, options->viscosity);
    chosen.relaxation_time = 3 * chosen.lattice_viscosity + 0.5;
    bool in_range = is_positive(chosen.relaxation_time - 0.5);
    for (tufa_unit unit = 0; unit < TUFA_UNIT_COUNT; unit++)
        in_range = in_range && isnormal(scale_of(&chosen, unit));
    if (!in_range)
        return tufa_context_fail(
            context, TUFA_INVALID,
            "a cell of %g and a step of %g give scales beyond the range of double: check the units",
            chosen.length, chosen.time);
    *units = chosen;
    return TUFA_OK;
}

double tufa_units_to_lattice(const tufa_units *units, tufa_unit unit, double physical)
{
    return physical / scale_of(units, unit);
}

double tufa_units_to_physical(const tufa_units *units, tufa_unit unit, double lattice)
{
    return lattice * scale_of(units, unit);
}
