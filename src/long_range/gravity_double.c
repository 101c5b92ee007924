#define TF_LAW gravity_double
#define TF_DIPOLES 0
#define TF_WIDE 1
#include "long_range/law.h"
