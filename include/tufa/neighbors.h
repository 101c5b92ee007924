/* Finds the particles that are nearer to each other than a cutoff: cell lists, pair lists and Verlet lists.
 *
 * A cutoff may reach half the distance between a periodic box's opposite faces. A position that is not finite
 * is an error that names the particle. A list whose particles have since been added, removed or sorted, or
 * whose update failed, is refused until it is updated. */
#ifndef TUFA_NEIGHBORS_H
#define TUFA_NEIGHBORS_H

#include <tufa/cell_view.h>
#include <tufa/particles.h>

TUFA_BEGIN_DECLS

typedef struct tufa_cell_list tufa_cell_list;
typedef struct tufa_pair_list tufa_pair_list;
typedef struct tufa_verlet_list tufa_verlet_list;

/* Sorts a copy of the positions into cells at least `cutoff` wide. A NULL domain is open space, and axes that
 * the set lacks are ignored. Memory follows the particles, however large the domain. */
tufa_status tufa_cell_list_create(tufa_particles *particles, const tufa_domain *domain, double cutoff,
                                  tufa_cell_list **list);

void tufa_cell_list_destroy(tufa_cell_list *list);

/* Builds the list again from the particles as they are now, in the memory that it has. */
tufa_status tufa_cell_list_update(tufa_cell_list *list);

/* Stores the particles in the list's order, so that each one's slot is its index. The list stays valid. */
tufa_status tufa_cell_list_sort_particles(tufa_cell_list *list);

/* For loops and kernels of your own; see <tufa/cell_view.h>. A view lasts until the next update. */
tufa_status tufa_cell_list_view(const tufa_cell_list *list, tufa_cell_view *view);

/* Two places, of which the first is the lower. */
typedef struct {
    int32_t first, second;
} tufa_place_pair;

/* Lists each pair within the cutoff once, as of the cell list's last update. The cell list may then go. */
tufa_status tufa_pair_list_create(const tufa_cell_list *cells, tufa_pair_list **list);

void tufa_pair_list_destroy(tufa_pair_list *list);

int64_t tufa_pair_list_count(const tufa_pair_list *list);

/* Copies all pairs to a host array, or points to them in the context's space. Sorting the particles changes
 * no place, so these two are refused only after adding or removing. */
tufa_status tufa_pair_list_read(const tufa_pair_list *list, tufa_place_pair *pairs);
tufa_status tufa_pair_list_access(const tufa_pair_list *list, const tufa_place_pair **pairs);

/* Zero in any member but the cutoff selects its default. */
typedef struct {
    double cutoff;
    /* By default 0.12 cutoffs; TUFA_NO_SKIN for none. At most what fits the periodic box is used. */
    double skin;
    tufa_domain domain;
} tufa_verlet_options;

#define TUFA_NO_SKIN (-1.0)

typedef struct {
    tufa_verlet_options options; /* with the skin in use, which may be 0 */
    int64_t builds;              /* how often the rows were made, the first time included */
} tufa_verlet_info;

/* Lists each particle's neighbours within cutoff + skin, for up to TUFA_MAX_VERLET_PARTICLES particles. */
tufa_status tufa_verlet_list_create(tufa_particles *particles, const tufa_verlet_options *options,
                                    tufa_verlet_list **list);

/* Gives up the handle; the list lasts as long as what uses it does. */
void tufa_verlet_list_destroy(tufa_verlet_list *list);

/* Returns the list as a second handle, which needs a tufa_verlet_list_destroy of its own. */
tufa_verlet_list *tufa_verlet_list_retain(tufa_verlet_list *list);

/* Takes over the particles' positions. Rebuilds only if one has moved more than half the skin since the last
 * build, whole periods aside, or if particles were added, removed or sorted. */
tufa_status tufa_verlet_list_update(tufa_verlet_list *list);

tufa_particles *tufa_verlet_list_particles(const tufa_verlet_list *list);
tufa_verlet_info tufa_verlet_list_describe(const tufa_verlet_list *list);

/* For loops and kernels of your own; see <tufa/verlet_view.h>. A view lasts until the next update. */
tufa_status tufa_verlet_list_view(const tufa_verlet_list *list, tufa_verlet_view *view);

TUFA_END_DECLS

#endif
