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
    int count = 0;
    for (int type = 0; type < TUFA_TYPE_COUNT; type++)
        for (int variant = 0; variant < BENCH_VARIANT_COUNT; variant++)
            for (int method = 0; method < BENCH_METHOD_COUNT; method++)
                if (holds(types, type) && holds(choice.variants, variant) && holds(choice.methods, method))
                    settings[count++] = (bench_setting){type, variant, method};

    if (extras && !choice.types && !choice.variants && !choice.methods)
        for (int i = 0; i < BENCH_MAX_EXTRAS && !is_zero(what->extras[i]); i++)
            settings[count++] = what->extras[i];
    return count;
}
