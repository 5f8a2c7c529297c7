// The default size of a thread pool follows the processors that the process may use.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "support/check.h"

#if defined(__linux__) || defined(_WIN32)

static uint32_t pool_size(uint32_t asked) {
    km_pool *pool;
    OK(km_pool_create(NULL, asked, &pool, &error));
    uint32_t count = km_pool_get_tasks(pool)->thread_count;
    km_pool_destroy(pool);
    return count;
}

#endif

#ifdef __linux__

#include <sched.h>

TEST(the_default_is_one_thread_for_each_allowed_processor) {
    cpu_set_t allowed, chosen;
    assert_int_equal(sched_getaffinity(0, sizeof(allowed), &allowed), 0);
    CPU_ZERO(&chosen);
    uint32_t count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        CPU_SET(cpu, &chosen);
        assert_int_equal(sched_setaffinity(0, sizeof(chosen), &chosen), 0);
        assert_int_equal(pool_size(0), minu(++count, KM_MAX_THREADS));
        assert_int_equal(pool_size(3), 3);
    }
    assert_true(count > 0);
}

#elif defined(_WIN32)

#include <windows.h>

TEST(the_default_is_one_thread_for_each_allowed_processor) {
    DWORD_PTR allowed, existing;
    assert_true(GetProcessAffinityMask(GetCurrentProcess(), &allowed, &existing));
    assert_true(allowed != 0);
    uint32_t count = 0;
    for (DWORD_PTR left = allowed; left;) {
        left &= left - 1;
        assert_true(SetProcessAffinityMask(GetCurrentProcess(), allowed & ~left));
        assert_int_equal(pool_size(0), minu(++count, KM_MAX_THREADS));
        assert_int_equal(pool_size(3), 3);
    }
}

#else

TEST(the_default_is_one_thread_for_each_allowed_processor) { skip(); }

#endif

RUN(CASE(the_default_is_one_thread_for_each_allowed_processor))
