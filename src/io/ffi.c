// The exported equivalents of io.h's inline functions.
#include "base/init.h"
#include "kinemesh/io.h"

km_status km_file_def_init(km_file_def *result, size_t size) {
    return INIT_DEF(km_file_def, km_file_def_default());
}

km_status km_file_material_init(km_file_material *result, size_t size) {
    return INIT_DEF(km_file_material, km_file_material_default());
}
