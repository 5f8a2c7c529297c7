// Threads, locks and the clock, on Windows. Only threads.c includes this.
#ifndef KM_BASE_THREADS_WINDOWS_H
#define KM_BASE_THREADS_WINDOWS_H

#include <process.h>
#include <stdbool.h>
#include <stdint.h>

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

typedef HANDLE os_thread;
typedef SRWLOCK os_lock;
typedef CONDITION_VARIABLE os_condition;

// What a thread's function returns, and its calling convention.
typedef unsigned os_result;
#define OS_THREAD_CALL __stdcall

static inline bool os_start(os_thread *thread, os_result(OS_THREAD_CALL *run)(void *), void *user) {
    *thread = (HANDLE)_beginthreadex(NULL, 0, run, user, 0, NULL);
    return *thread != NULL;
}

static inline void os_join(os_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline void os_yield(void) { SwitchToThread(); }

// Neither a lock nor a condition holds anything that must be freed.
static inline void os_lock_init(os_lock *lock) { InitializeSRWLock(lock); }
static inline void os_lock_destroy(os_lock *lock) { (void)lock; }
static inline void os_acquire(os_lock *lock) { AcquireSRWLockExclusive(lock); }
static inline void os_release(os_lock *lock) { ReleaseSRWLockExclusive(lock); }

static inline void os_condition_init(os_condition *condition) {
    InitializeConditionVariable(condition);
}

static inline void os_condition_destroy(os_condition *condition) { (void)condition; }

static inline void os_wait(os_condition *condition, os_lock *lock) {
    SleepConditionVariableSRW(condition, lock, INFINITE, 0);
}

static inline void os_wake_one(os_condition *condition) { WakeConditionVariable(condition); }
static inline void os_wake_all(os_condition *condition) { WakeAllConditionVariable(condition); }

static inline double os_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

// How many processors the affinity mask allows. A process that spans processor groups has no mask.
static inline uint32_t os_count_processors(void) {
    DWORD_PTR allowed = 0, existing;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &existing);
    uint32_t count = 0;
    for (; allowed; allowed &= allowed - 1)
        count++;
    return count > 0 ? count : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

#endif
