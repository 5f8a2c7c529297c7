#include "dynamics/solver/kernel.h"

const km_kernel *km_kernel_128(void) { return &kernel; }
