/* The flow model on the D3Q27 lattice. */
#include <tufa/kernel.h>

#define FLOW_SET TUFA_D3Q27
#define FLOW_DIMS 3
#define FLOW_Q 27
#define FLOW_NAME(name) tf_d3q27_##name
#include "model.h"
