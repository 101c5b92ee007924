/* A family of stencils that mix a cell with its neighbours, each under its own weight, so that any value
 * fetched from the wrong place shows. mix_rule.h holds their arithmetic. */
#ifndef TESTS_STENCILS_MIX_H
#define TESTS_STENCILS_MIX_H

#include <tufa/embed.h>
#include <tufa/stencil.h>
#include <tufa/topology.h>

TUFA_EMBED(__FILE__)

typedef struct {
    double keep;  /* the share of its own value that a real cell keeps */
    int32_t bias; /* what an integer cell adds */
} mix_params;

typedef struct {
    tufa_shape shape;
    int radius, components, coefficients;
    bool surveys; /* uses the rest of the vocabulary: coordinates, step number, activity and reductions */
    bool integer;
} mix_form;

#define MIX_SPEC(shape_, radius_, components_, coefficients_) \
    .shape = (shape_), .radius = (radius_), .components = (components_), .coefficients = (coefficients_)

#define MIX_BODY(...)                                     \
    {                                                     \
        const mix_form form = {__VA_ARGS__, MIX_INTEGER}; \
        TUFA_TYPED(mix)(cell, params, form);              \
    }

/* Both take the name, shape, radius, components and coefficients. */
#define MIX_STENCIL(name, ...) \
    TUFA_STENCIL(name, mix_params, MIX_SPEC(__VA_ARGS__)) MIX_BODY(__VA_ARGS__, false)
#define MIX_SURVEY(name, ...)                                            \
    TUFA_STENCIL(name, mix_params, MIX_SPEC(__VA_ARGS__),                \
                 .reductions = {TUFA_SUM, TUFA_MIN, TUFA_MAX, TUFA_SUM}) \
    MIX_BODY(__VA_ARGS__, true)

TUFA_INLINE mix_form mix_form_of(const tufa_stencil_spec *spec, bool integer)
{
    const bool surveys = spec->reductions[0] != TUFA_NO_REDUCTION;
    const mix_form form = {spec->shape, spec->radius, spec->components, spec->coefficients, surveys, integer};
    return form;
}

TUFA_INLINE int mix_tap_count(mix_form form)
{
    return form.radius == 0 ? 1 : form.shape == TUFA_STAR ? 6 * form.radius : form.radius == 1 ? 27 : 35;
}

/* A star reads all of its cells. A box reads its centre, corners and the middles of its faces and edges,
 * and if it is wider than that, one cell within each octant. */
TUFA_INLINE tufa_point mix_tap(mix_form form, int tap)
{
    const int r = form.radius;
    if (form.shape == TUFA_STAR) {
        const int axis = tap % 3, reach = r == 0 ? 0 : (tap / 6 + 1) * (tap % 6 < 3 ? 1 : -1);
        const tufa_point on_axis = {{axis == 0 ? reach : 0, axis == 1 ? reach : 0, axis == 2 ? reach : 0}};
        return on_axis;
    }
    const tufa_point outer = {{(tap % 3 - 1) * r, (tap / 3 % 3 - 1) * r, (tap / 9 - 1) * r}};
    const tufa_point inner = {{tap & 1 ? r - 1 : 1 - r, tap & 2 ? r : -r, tap & 4 ? 1 : -1}};
    return tap < 27 ? outer : inner;
}

extern const tufa_stencil real_point, real_star1, real_star2, real_star3, real_star4;
extern const tufa_stencil real_box1, real_box2, real_box3, real_box4;
extern const tufa_stencil real_four_components, real_seven_components, real_two_coefficients, real_survey;
extern const tufa_stencil integer_star1, integer_box2, integer_star4, integer_survey, integer_widest;

#endif
