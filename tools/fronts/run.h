/* `tufa run level-set` and `tufa run life`: the models whose grid moves. */
#ifndef TOOLS_FRONTS_RUN_H
#define TOOLS_FRONTS_RUN_H

#include "../job.h"
#include "../run_report.h"

typedef struct {
    const char *name, *summary;
    const model_parameter *parameters; /* one that starts as NaN has a default that depends on the rest */
    void (*run)(const run_options *options);
} front_model;

extern const front_model level_set_model, life_model;

/* Fails if an option was given that belongs to one of these, and the named model is another. */
void refuse_front_options(const char *name, const run_options *options);

/* The model of this name, or NULL. */
const front_model *find_front_model(const char *name);

/* Their entries in the list of models. */
void print_front_models(void);
void append_front_models(json_t *list);

/* Fails if an option was given that neither has a use for, or if the options contradict each other. */
void check_front_options(const front_model *model, const run_options *options);

/* Reads --init, which must have one component. */
tufa_volume *load_front(tufa_context *context, const front_model *model, const run_options *options);

/* The pictures of a grid with this box. Their colours span `range`, unless --range is given. */
picture_list plan_front_pictures(tufa_context *context, const run_options *options, tufa_box box,
                                 tufa_range range);

/* Starts a meter that only progress_continue moves, since a model's sweeps each count their own steps. */
void start_front_progress(progress_meter *meter, const tufa_grid *grid);

/* Writes the outputs, and returns the keys that all models share. */
json_t *report_front(const run_facts *facts, double cell_steps, const tufa_field *field,
                     const run_options *options, picture_list *pictures);

/* Table rows, given a pointer to front_choices. */
// clang-format off
#define FRONT_OPTIONS(choices) \
    {"motion", "NAME", "level-set: enright, translation, rotation or none", parse_text, &(choices)->motion}, \
    {"pattern", "NAME|FILE.rle", "life: glider, r-pentomino, acorn, gosper-gun, soup or a file", \
     parse_text, &(choices)->pattern}, \
    {"rule", "B3/S23", "life: the counts at which a cell is born, and survives", parse_text, &(choices)->rule}
// clang-format on

#endif
