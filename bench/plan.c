#include "plan.h"

static bool holds(unsigned set, int value)
{
    return set ? set >> value & 1 : value == 0;
}

static bool is_zero(bench_setting setting)
{
    return setting.type == TUFA_F32 && bench_setting_is_plain(setting);
}

int bench_plan_settings(const bench_case *what, bench_choice choice, bool extras,
                        bench_setting settings[BENCH_MAX_SETTINGS])
{
    const unsigned types = !choice.types && what->halves ? 1U << TUFA_F32 | 1U << TUFA_F16 : choice.types;
    const unsigned variants = choice.variants ? choice.variants : bench_particle_variants(what);
    int count = 0;
    for (int type = 0; type < TUFA_TYPE_COUNT; type++)
        for (int variant = 0; variant < BENCH_VARIANT_COUNT; variant++)
            for (int method = 0; method < BENCH_METHOD_COUNT; method++)
                if (holds(types, type) && holds(variants, variant) && holds(choice.methods, method))
                    settings[count++] = (bench_setting){type, variant, method};

    if (extras && !choice.types && !choice.variants && !choice.methods)
        for (int i = 0; i < BENCH_MAX_EXTRAS && !is_zero(what->extras[i]); i++)
            settings[count++] = what->extras[i];
    return count;
}

/* A cloud or a variant that has no row of its own takes the size of the case's first quick one. */
static const bench_load *find_quick_load(const bench_case *what, bench_cloud cloud, bench_variant variant)
{
    const bench_load *best = what->loads;
    int best_fit = 0;
    for (const bench_load *load = what->loads; load < what->loads + BENCH_MAX_LOADS; load++) {
        const int fit = load->quick_cpu_count ? 1 + (load->cloud == cloud) + (load->variant == variant) : 0;
        if (fit > best_fit) {
            best = load;
            best_fit = fit;
        }
    }
    return best;
}

int bench_plan_counts(const bench_case *what, bench_cloud cloud, bench_variant variant, tufa_context *context,
                      bool published, int64_t counts[BENCH_MAX_LOADS])
{
    const bool on_gpu = tufa_context_backend(context) == TUFA_BACKEND_CUDA;
    int found = 0;
    for (const bench_load *load = what->loads; published && load < what->loads + BENCH_MAX_LOADS; load++)
        if (load->count && load->cloud == cloud && load->variant == variant &&
            !(on_gpu ? load->cpu_only : load->gpu_only))
            counts[found++] = load->count;
    if (found)
        return found;

    const bench_load *quick = find_quick_load(what, cloud, variant);
    const size_t room = tufa_memory_query(context, tufa_context_space(context)).available / 2;
    counts[0] = on_gpu ? quick->count : quick->quick_cpu_count;
    while (counts[0] > 1 && (size_t)counts[0] * what->bytes_per_cell > room)
        counts[0] /= 2;
    return 1;
}
