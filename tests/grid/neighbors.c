/* The four NNFull operations, against brute force. */
#include <string.h>

#include "grid/loops.h"
#include "scene.h"

static const int edges[4][3] = {[1] = {512, 1, 1}, [2] = {32, 16, 1}, [3] = {8, 8, 8}};

static const scene_spec scenes[] = {
    {{45, 30, 41}, BLOBS, .origin = {-9, -1, -40}},
    {{24, 8, 16}, NEARLY_FULL, .periodic = "xyz"},
    {{13, 1, 70}, NEARLY_FULL, .periodic = "xy", .origin = {-1, 0, 0}},
    {{9, 9, 9}, .pattern = ONE_CELL},
    {{200, 130}, BLOBS, .origin = {-33, -1}},
    {{64, 21}, NEARLY_FULL, .periodic = "xy"},
    {{3000}, BLOBS, .origin = {-513}},
    {{1024}, NEARLY_FULL, .periodic = "x"},
};

typedef struct {
    scene scene;
    const tufa_topology *topology;
    const int *edge;
    tufa_point *origins; /* on the host */
    int neighbor_count;
} layout;

static int32_t find_block(const layout *layout, tufa_point origin)
{
    for (int32_t block = 0; block < layout->topology->block_count; block++)
        if (memcmp(&layout->origins[block], &origin, sizeof origin) == 0)
            return block;
    return TUFA_ABSENT;
}

/* Blocks wrap only where whole blocks fill a periodic axis; elsewhere image blocks lie past the box. */
static int32_t true_neighbor(const layout *layout, int32_t block, int k)
{
    const tufa_grid_options *options = &layout->scene.options;
    tufa_point origin = layout->origins[block];
    for (int axis = 0; axis < options->dims; axis++, k /= 3) {
        const int32_t lo = options->box.lo[axis], extent = options->box.hi[axis] - lo;
        origin.at[axis] += (k % 3 - 1) * layout->edge[axis];
        if (options->periodic[axis] && extent % layout->edge[axis] == 0)
            origin.at[axis] = lo + (origin.at[axis] - lo + extent) % extent;
    }
    return find_block(layout, origin);
}

static tufa_location true_location(const layout *layout, tufa_point local)
{
    tufa_location location = {};
    for (int axis = layout->scene.options.dims - 1; axis >= 0; axis--) {
        const int edge = layout->edge[axis], step = local.at[axis] < 0 ? -1 : local.at[axis] >= edge;
        location.neighbor = 3 * location.neighbor + step + 1;
        location.offset = edge * location.offset + local.at[axis] - step * edge;
        location.outside |= step != 0;
    }
    return location;
}

static void assert_padding(const layout *layout, const question *asked)
{
    const int *edge = layout->edge, offset = asked->offset;
    const tufa_point cell = scene_moved(&layout->scene, layout->origins[asked->block], offset % edge[0],
                                        offset / edge[0] % edge[1], offset / edge[0] / edge[1]);
    if (!tufa_box_contains(&layout->scene.options.box, cell.at[0], cell.at[1], cell.at[2]))
        return;
    bool padding = false;
    for (int k = 0; k < 27; k++)
        padding |= !scene_is_active(&layout->scene,
                                    scene_moved(&layout->scene, cell, k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1));
    if (asked->padding != padding)
        cr_assert_fail("padding at (%d, %d, %d) of %s", cell.at[0], cell.at[1], cell.at[2],
                       layout->scene.name);
}

static void assert_answer(const layout *layout, const question *asked)
{
    if (asked->neighbor != true_neighbor(layout, asked->block, asked->k))
        cr_assert_fail("neighbour %d of block %d of %s", asked->k, asked->block, layout->scene.name);
    const tufa_location location = true_location(layout, asked->local);
    if (asked->location.neighbor != location.neighbor || asked->location.offset != location.offset ||
        asked->location.outside != location.outside || asked->skin_neighbor != location.neighbor)
        cr_assert_fail("the location of (%d, %d, %d), or its skin neighbour at radius %d", asked->local.at[0],
                       asked->local.at[1], asked->local.at[2], asked->radius);
    assert_padding(layout, asked);
}

/* In turn these cover every cell and every neighbour of every block, and every local coordinate. Each
 * coordinate gets the thinnest skin that holds it. */
static question nth_question(const layout *layout, int n)
{
    question asked = {.block = n / TUFA_BLOCK_CELLS % layout->topology->block_count,
                      .offset = n % TUFA_BLOCK_CELLS,
                      .k = n % layout->neighbor_count};
    for (int axis = 0; axis < layout->scene.options.dims; axis++) {
        const int edge = layout->edge[axis], at = n % (3 * edge) - edge, depth = at < 0 ? -at : at - edge + 1;
        asked.local.at[axis] = at;
        asked.radius = depth > asked.radius ? depth : asked.radius;
        n /= 3 * edge;
    }
    return asked;
}

static void interrogate(tufa_context *context, const layout *layout)
{
    const int count = (layout->topology->block_count + layout->neighbor_count) * TUFA_BLOCK_CELLS;
    question *questions = test_allocate(count, sizeof *questions);
    for (int n = 0; n < count; n++)
        questions[n] = nth_question(layout, n);
    question *answers = copy_to_context(context, questions, count * sizeof *questions);
    cr_assert(loops_for(tufa_context_backend(context))->answer_all(layout->topology, answers, count));
    ASSERT_OK(context, tufa_memory_copy(context, questions, answers, count * sizeof *questions));
    for (int n = 0; n < count; n++)
        assert_answer(layout, &questions[n]);
    free(questions);
}

BACKEND_TEST(neighbors, every_slot_and_cell_agrees_with_brute_force)
{
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        layout layout = {.scene = scene_make(&scenes[i])};
        tufa_grid *grid = scene_grid(&layout.scene, context);
        const int dims = layout.scene.options.dims;
        layout.topology = tufa_grid_topology(grid);
        layout.edge = edges[dims];
        layout.neighbor_count = dims == 1 ? 3 : dims == 2 ? 9 : 27;
        const size_t bytes = layout.topology->block_count * sizeof(tufa_point);
        layout.origins = test_allocate(1, bytes);
        ASSERT_OK(context, tufa_memory_copy(context, layout.origins, layout.topology->origins, bytes));

        interrogate(context, &layout);
        free(layout.origins);
        tufa_grid_destroy(grid);
        scene_free(&layout.scene);
    }
    tufa_context_destroy(context);
}

Test(cpu_neighbors, blocks_lie_in_morton_order)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_box box = {{-3, -3, -3}, {29, 29, 29}};
    tufa_grid *grid = nullptr;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
    const tufa_topology *topology = tufa_grid_topology(grid);
    cr_assert_eq(topology->block_count, 64);
    for (int block = 0; block < 64; block++)
        for (int axis = 0; axis < 3; axis++)
            cr_assert_eq(topology->origins[block].at[axis],
                         -3 + 8 * (block >> axis & 1) + 16 * (block >> (3 + axis) & 1));
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}
