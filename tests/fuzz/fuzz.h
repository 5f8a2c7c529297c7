// What the fuzz targets share.
#ifndef KM_TESTS_FUZZ_H
#define KM_TESTS_FUZZ_H

#include "kinemesh/io.h"
#include "kinemesh/kinemesh.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define MUST(holds) ((holds) ? (void)0 : fuzz_stop(#holds, __FILE__, __LINE__))
_Noreturn void fuzz_stop(const char *what, const char *file, int line);

// It refuses to hold more than 64 MB, so a file that asks for the earth is an error and not a wait.
extern const km_allocator fuzz_allocator;
extern km_error error;

// The input, a little at a time. It gives zeroes once it has run out.
typedef struct tape {
    const uint8_t *at, *end;
} tape;

uint32_t take(tape *t, uint32_t limit);
// Mostly a plain number within ±4, and sometimes an extreme one or none at all.
float take_number(tape *t);
km_vec3 take_vector(tape *t);

// Every body has a finite pose and velocity.
void check_world(const km_world *world);

// Gives a scene bodies, steps it, and casts rays and a player at it.
void exercise(km_scene *scene);
void exercise_file(const void *data, size_t size, const char *path);

#endif
