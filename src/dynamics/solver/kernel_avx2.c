// Compiled with AVX2 enabled. Nothing here runs unless the processor has that.
#define KM_LANES_AVX2
#include "dynamics/solver/kernel.h"

const km_kernel *km_kernel_avx2(void) { return &kernel; }
