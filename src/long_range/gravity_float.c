#define TF_LAW gravity_float
#define TF_DIPOLES 0
#define TF_WIDE 0
#include "long_range/law.h"
