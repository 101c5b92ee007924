#define TF_LAW dipoles_float
#define TF_DIPOLES 1
#define TF_WIDE 0
#include "long_range/law.h"
