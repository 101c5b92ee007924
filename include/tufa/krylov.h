#include <tufa/solve.h>
