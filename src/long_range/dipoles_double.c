#define TF_LAW dipoles_double
#define TF_DIPOLES 1
#define TF_WIDE 1
#include "long_range/law.h"
