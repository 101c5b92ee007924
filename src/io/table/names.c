/* What the names of columns mean. */
#include <string.h>

#include "io/table/table.h"

enum {
    MAX_ALIASES = 5,
    KEY_BYTES = 24,
};

/* The first alias is the one that XYZ files are written with. Any alias and an axis also name a column. */
static const struct {
    const char *columns[3], *aliases[MAX_ALIASES];
} vocabulary[] = {
    [TUFA_POSITION] = {{"x", "y", "z"}, {"pos", "position", "positions"}},
    [TUFA_VELOCITY] = {{"vx", "vy", "vz"}, {"velo", "vel", "velocity", "velocities", "v"}},
    [TUFA_ACCELERATION] = {{"ax", "ay", "az"}, {"accelerations", "acceleration"}},
    [TUFA_FORCE] = {{"fx", "fy", "fz"}, {"forces", "force"}},
    [TUFA_MASS] = {{"m"}, {"masses", "mass"}},
    [TUFA_POTENTIAL] = {{"potential"}, {"potential"}},
    [TUFA_DIPOLE] = {{"mx", "my", "mz"}, {"dipoles", "dipole", "mu"}},
    [TUFA_TORQUE] = {{"tx", "ty", "tz"}, {"torques", "torque"}},
    [TUFA_ANGULAR_VELOCITY] = {{"wx", "wy", "wz"}, {"omega", "angular_velocity"}},
    [TF_MOMENTUM] = {{"momentum_x", "momentum_y", "momentum_z"}, {"momenta", "momentum"}},
};

/* In lower case, without spaces, underscores, points or a unit in brackets. A long name gives "". */
static size_t make_key(const char *name, const char *end, char key[KEY_BYTES])
{
    size_t length = 0;
    for (; name < end && !strchr("([", *name) && length < KEY_BYTES; name++)
        if (!strchr(" _.", *name))
            key[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name | ' ' : *name);
    length %= KEY_BYTES;
    key[length] = '\0';
    return length;
}

static bool is_vector(tufa_attribute attribute)
{
    return vocabulary[attribute].columns[1] != nullptr;
}

static tufa_attribute find_alias(const char *key, bool vector)
{
    for (tufa_attribute attribute = 0; attribute <= TF_MOMENTUM; attribute++)
        for (int i = 0; i < MAX_ALIASES && vocabulary[attribute].aliases[i]; i++) {
            const char *alias = vocabulary[attribute].aliases[i];
            char known[KEY_BYTES];
            make_key(alias, alias + strlen(alias), known);
            if (is_vector(attribute) == vector && strcmp(key, known) == 0)
                return attribute;
        }
    return TF_NO_ATTRIBUTE;
}

tufa_attribute tf_column_meaning(tf_span name, int *component)
{
    char key[KEY_BYTES];
    const size_t length = make_key(name.begin, name.end, key);
    for (tufa_attribute attribute = 0; attribute <= TF_MOMENTUM; attribute++)
        for (*component = 0; *component < 3 && vocabulary[attribute].columns[*component]; ++*component)
            if (strcmp(key, vocabulary[attribute].columns[*component]) == 0)
                return attribute;
    *component = 0;
    if (!length || !strchr("xyz", key[length - 1]))
        return find_alias(key, false);
    const int axis = key[length - 1] - 'x';
    key[length - 1] = '\0';
    const tufa_attribute attribute = find_alias(key, true);
    *component = attribute == TF_NO_ATTRIBUTE ? 0 : axis;
    return attribute;
}

tufa_attribute tf_property_meaning(tf_span name, int width)
{
    char key[KEY_BYTES];
    make_key(name.begin, name.end, key);
    return width <= 3 ? find_alias(key, width > 1) : TF_NO_ATTRIBUTE;
}

const char *tf_column_name(tufa_attribute attribute, int component)
{
    return vocabulary[attribute].columns[component];
}

const char *tf_property_name(tufa_attribute attribute)
{
    return vocabulary[attribute].aliases[0];
}

bool tf_is_state(tufa_attribute attribute)
{
    return attribute == TUFA_POSITION || attribute == TUFA_VELOCITY || attribute == TUFA_MASS ||
           attribute == TUFA_DIPOLE || attribute == TUFA_ANGULAR_VELOCITY || attribute == TF_MOMENTUM;
}
