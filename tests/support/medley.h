// One scene with every shape and most features, built from nothing but exact arithmetic, for
// comparing targets. It needs only the public API, so that it also builds where cmocka does not.
#ifndef KM_TESTS_MEDLEY_H
#define KM_TESTS_MEDLEY_H

#include "kinemesh/kinemesh.h"

// With 100 bodies or more it has joints and a vehicle too. On a failure, frees what it has made.
km_status make_medley(const km_world_def *def, uint32_t body_count, km_world **world);

#endif
