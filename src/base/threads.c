// The built-in thread pool, a spin wait and a clock. WebAssembly has no threads, so there the pool
// runs each job on its caller.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _GNU_SOURCE             // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _DARWIN_C_SOURCE        // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "base/threads.h"

#include "base/assert.h"
#include "base/check.h"
#include "base/memory.h"
#include "base/platform.h"
#include "kinemesh/tasks.h"

#if KM_HAS_THREADS

#ifdef _WIN32
#include "base/threads_windows.h"
#else
#include "base/threads_posix.h"
#endif

// How many iterations a wait spins before it starts to yield. Spinning resumes soonest, and
// yielding lets the awaited thread run when there are more threads than processors.
enum { SPINS_BEFORE_YIELDING = 2000 };

struct km_pool {
    km_tasks tasks;
    km_allocator allocator;
    os_lock lock; // guards the fields from `work` to `stopping`
    os_condition job_posted, job_finished;
    km_work *work; // the current job; NULL between jobs
    void *context;
    uint32_t unclaimed; // calls of the job that no thread has begun
    uint32_t running;   // pool threads that are inside the job
    bool stopping;
    os_thread threads[KM_MAX_THREADS]; // from index 1, since thread 0 is the caller
};

void km_spin_wait(uint32_t spins) {
    if (spins > SPINS_BEFORE_YIELDING)
        os_yield();
    cpu_pause();
}

double km_now(void) { return os_seconds(); }

// A pool thread: sleeps until a job has an unclaimed call, and makes that call.
static os_result OS_THREAD_CALL worker_main(void *user) {
    km_pool *pool = user;
    os_acquire(&pool->lock);
    while (!pool->stopping) {
        if (pool->unclaimed == 0) {
            os_wait(&pool->job_posted, &pool->lock);
            continue;
        }
        KM_ASSERT(pool->work);
        pool->unclaimed--;
        pool->running++;
        os_release(&pool->lock);
        pool->work(pool->context);
        os_acquire(&pool->lock);
        if (--pool->running == 0)
            os_wake_one(&pool->job_finished);
    }
    os_release(&pool->lock);
    return 0;
}

// The pool's km_tasks.run. The job is complete once the caller's own call returns, so the calls
// that no thread has claimed by then are cancelled. If the pool is taken, the caller works alone.
static void run_job(void *user, km_work *work, void *context, uint32_t count) {
    km_pool *pool = user;
    os_acquire(&pool->lock);
    bool owns_pool = !pool->work;
    if (owns_pool) {
        KM_ASSERT(pool->unclaimed == 0 && pool->running == 0);
        pool->work = work;
        pool->context = context;
        pool->unclaimed = count - 1;
        os_wake_all(&pool->job_posted);
    }
    os_release(&pool->lock);
    work(context);
    if (!owns_pool)
        return;
    os_acquire(&pool->lock);
    pool->unclaimed = 0;
    while (pool->running > 0)
        os_wait(&pool->job_finished, &pool->lock);
    pool->work = NULL;
    os_release(&pool->lock);
}

// Brings the pool to `count` threads, or with 0 to the default. False if the system refuses one.
static bool start_threads(km_pool *pool, uint32_t count) {
    os_lock_init(&pool->lock);
    os_condition_init(&pool->job_posted);
    os_condition_init(&pool->job_finished);
    count = count > 0 ? count : minu(os_count_processors(), KM_MAX_THREADS);
    for (; pool->tasks.thread_count < count; pool->tasks.thread_count++)
        if (!os_start(&pool->threads[pool->tasks.thread_count], worker_main, pool))
            return false;
    return true;
}

static void stop_threads(km_pool *pool) {
    os_acquire(&pool->lock);
    pool->stopping = true;
    os_wake_all(&pool->job_posted);
    os_release(&pool->lock);
    for (uint32_t i = 1; i < pool->tasks.thread_count; i++)
        os_join(pool->threads[i]);
    os_condition_destroy(&pool->job_posted);
    os_condition_destroy(&pool->job_finished);
    os_lock_destroy(&pool->lock);
}

#else

struct km_pool {
    km_tasks tasks;
    km_allocator allocator;
};

void km_spin_wait(uint32_t spins) { (void)spins; }
double km_now(void) { return 0; }

static void run_job(void *user, km_work *work, void *context, uint32_t count) {
    (void)user;
    (void)count;
    work(context);
}

static bool start_threads(km_pool *pool, uint32_t count) { return pool || count; }
static void stop_threads(km_pool *pool) { (void)pool; }

#endif

km_status km_pool_create(const km_allocator *given, uint32_t thread_count, km_pool **pool,
                         km_error *error) {
    km_allocator allocator;
    KM_REQUIRE(pool, "pool: the place for the result", error);
    KM_TRY(km_check_range(thread_count, 0, KM_MAX_THREADS, "pool: thread_count", error));
    KM_TRY(km_choose_allocator(given, &allocator, error));
    km_pool *made = KM_NEW(&allocator, km_pool);
    if (!made)
        return KM_NO_MEMORY(error, "pool");
    made->allocator = allocator;
    made->tasks = (km_tasks){run_job, made, 1};
    if (!start_threads(made, thread_count)) {
        km_pool_destroy(made);
        return KM_FAIL(error, KM_LIMIT_PASSED, "pool: the system will not start that many threads");
    }
    *pool = made;
    return KM_OK;
}

void km_pool_destroy(km_pool *pool) {
    if (!pool)
        return;
    const km_allocator allocator = pool->allocator;
    stop_threads(pool);
    km_free(&allocator, pool);
}

const km_tasks *km_pool_get_tasks(const km_pool *pool) { return pool ? &pool->tasks : NULL; }
