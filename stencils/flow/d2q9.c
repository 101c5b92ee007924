/* The flow model on the D2Q9 lattice. */
#include <tufa/kernel.h>

#define FLOW_SET TUFA_D2Q9
#define FLOW_DIMS 2
#define FLOW_Q 9
#define FLOW_NAME(name) tf_d2q9_##name
#include "model.h"
