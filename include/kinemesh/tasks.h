// Threads: a pool of ours, or the game's own task system. Results are the same for any number.
#ifndef KINEMESH_TASKS_H
#define KINEMESH_TASKS_H

#include "base.h"

enum { KM_MAX_THREADS = 64 };

typedef void km_work(void *context);

// Wherever one is asked for, NULL means the calling thread alone. The struct is copied. An
// allocator that goes with it is called from these threads too.
typedef struct km_tasks {
    // Calls `work(context)` `count` times, on whatever threads are free, and returns when all have
    // returned. Any one of them can do the whole job, so they need not run at once. A step makes
    // one such call, during which those with nothing to do spin.
    void (*run)(void *user, km_work *work, void *context, uint32_t count);
    void *user;
    uint32_t thread_count; // the most that `count` will be, from 1 to KM_MAX_THREADS
} km_tasks;

typedef struct km_pool km_pool;

// `thread_count` includes the caller's; 0 is one for each processor. On WebAssembly there is only
// the caller's. Its threads sleep between jobs, and a second job at once runs on its caller alone.
KM_API km_status km_pool_create(const km_allocator *allocator, uint32_t thread_count,
                                km_pool **pool, km_error *error);
// After all that uses it. Accepts NULL.
KM_API void km_pool_destroy(km_pool *pool);
// NULL for NULL.
KM_API const km_tasks *km_pool_get_tasks(const km_pool *pool);

#endif
