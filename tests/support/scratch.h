// Folders for the files that tests write.
#ifndef KM_TESTS_SCRATCH_H
#define KM_TESTS_SCRATCH_H

#include "check.h"

#include <unistd.h>

// Makes a new folder, whose name replaces the XXXXXX that ends `path`. MinGW has no mkdtemp.
static inline void make_scratch_folder(char *path) {
#ifdef _WIN32
    assert_int_equal(mkdir(mktemp(path)), 0);
#else
    assert_non_null(mkdtemp(path));
#endif
}

#endif
