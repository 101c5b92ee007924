/* The flow model on the D3Q19 lattice. */
#include <tufa/kernel.h>

#define FLOW_SET TUFA_D3Q19
#define FLOW_DIMS 3
#define FLOW_Q 19
#define FLOW_NAME(name) tf_d3q19_##name
#include "model.h"
