// Threads, locks and the clock, on POSIX. Only threads.c includes this.
#ifndef KM_BASE_THREADS_POSIX_H
#define KM_BASE_THREADS_POSIX_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

typedef pthread_t os_thread;
typedef pthread_mutex_t os_lock;
typedef pthread_cond_t os_condition;

// What a thread's function returns.
typedef void *os_result;
#define OS_THREAD_CALL

static inline bool os_start(os_thread *thread, os_result (*run)(void *), void *user) {
    return pthread_create(thread, NULL, run, user) == 0;
}

static inline void os_join(os_thread thread) { pthread_join(thread, NULL); }
static inline void os_yield(void) { sched_yield(); }

static inline void os_lock_init(os_lock *lock) { *lock = (os_lock)PTHREAD_MUTEX_INITIALIZER; }
static inline void os_lock_destroy(os_lock *lock) { pthread_mutex_destroy(lock); }
static inline void os_acquire(os_lock *lock) { pthread_mutex_lock(lock); }
static inline void os_release(os_lock *lock) { pthread_mutex_unlock(lock); }

static inline void os_condition_init(os_condition *condition) {
    *condition = (os_condition)PTHREAD_COND_INITIALIZER;
}

static inline void os_condition_destroy(os_condition *condition) {
    pthread_cond_destroy(condition);
}

static inline void os_wait(os_condition *condition, os_lock *lock) {
    pthread_cond_wait(condition, lock);
}

static inline void os_wake_one(os_condition *condition) { pthread_cond_signal(condition); }
static inline void os_wake_all(os_condition *condition) { pthread_cond_broadcast(condition); }

static inline double os_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// How many processors the CPU affinity allows, where the system has one, and else all those online.
static inline uint32_t os_count_processors(void) {
#ifdef __linux__
    // The call fails if the mask is smaller than the kernel's, which has up to 8,192 bits.
    cpu_set_t allowed[8192 / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof(allowed), allowed) == 0)
        return (uint32_t)CPU_COUNT_S(sizeof(allowed), allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

#endif
