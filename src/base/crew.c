#include "base/crew.h"

#include "base/check.h"
#include "base/sort.h"
#include "base/threads.h"

#include <stdatomic.h>

// A thread has the same part of each loop, whose data is then often in its own cache.
typedef struct part {
    _Alignas(64) _Atomic(uint64_t) items; // the next and the end, as a key
} part;

struct km_crew {
    void (*lead)(km_crew *crew, void *context);
    void *context; // the leader's, and then each loop's
    km_loop *loop;
    uint32_t size;
    atomic_uint grain;
    atomic_uint arrivals;
    _Alignas(64) atomic_uint round; // counts the loops, and is 0 at the end
    _Alignas(64) atomic_uint unfinished;
    part parts[KM_MAX_THREADS];
};

km_status km_choose_tasks(const km_tasks *given, km_tasks *chosen, km_error *error) {
    if (given) {
        KM_REQUIRE(given->run, "tasks: run", error);
        KM_TRY(
            km_check_range(given->thread_count, 1, KM_MAX_THREADS, "tasks: thread_count", error));
    }
    *chosen = given ? *given : (km_tasks){NULL, NULL, 1};
    return KM_OK;
}

// Its owner takes from the front, a quarter of what is left at a time, and others take from the far
// end.
static uint32_t drain(km_crew *crew, part *p, bool own) {
    uint32_t done = 0;
    for (uint64_t items = atomic_load(&p->items); key_high(items) < key_low(items);) {
        uint32_t first = key_high(items), end = key_low(items);
        uint32_t count = minu(maxu((end - first) / 4, atomic_load(&crew->grain)), end - first);
        if (!atomic_compare_exchange_weak(
                &p->items, &items, own ? key_of(first + count, end) : key_of(first, end - count)))
            continue;
        // The leader cannot go on to the next loop while these items are unfinished.
        crew->loop(crew->context, own ? first : end - count, own ? first + count : end);
        done += count;
        items = atomic_load(&p->items);
    }
    return done;
}

static void pitch_in(km_crew *crew, uint32_t self) {
    uint32_t done = 0;
    for (uint32_t i = 0; i < crew->size; i++)
        done += drain(crew, &crew->parts[(self + i) % crew->size], i == 0);
    if (done > 0)
        atomic_fetch_sub(&crew->unfinished, done);
}

static void join(void *context) {
    km_crew *crew = context;
    uint32_t self = atomic_fetch_add(&crew->arrivals, 1);
    if (self == 0) {
        crew->lead(crew, crew->context);
        atomic_store(&crew->round, 0);
        return;
    }
    for (uint32_t seen = 1, round, spins = 0; (round = atomic_load(&crew->round)) != 0;
         seen = round) {
        spins = round == seen ? spins + 1 : 0;
        if (round == seen)
            km_spin(spins);
        else
            pitch_in(crew, self % crew->size);
    }
}

void km_crew_lead(const km_tasks *tasks, void (*lead)(km_crew *crew, void *context),
                  void *context) {
    if (!KM_HAS_THREADS || !tasks || tasks->thread_count == 1) {
        lead(NULL, context);
        return;
    }
    km_crew crew = {.lead = lead, .context = context, .size = tasks->thread_count, .round = 1};
    tasks->run(tasks->user, join, &crew, crew.size);
}

void km_crew_share(km_crew *crew, uint32_t count, uint32_t grain, km_loop *loop, void *context) {
    if (!KM_HAS_THREADS || !crew || count <= grain) {
        loop(context, 0, count);
        return;
    }
    crew->loop = loop;
    crew->context = context;
    atomic_store_explicit(&crew->grain, grain, memory_order_relaxed);
    atomic_store_explicit(&crew->unfinished, count, memory_order_relaxed);
    for (uint64_t i = 0; i < crew->size; i++)
        atomic_store_explicit(
            &crew->parts[i].items,
            key_of((uint32_t)(i * count / crew->size), (uint32_t)((i + 1) * count / crew->size)),
            memory_order_release);
    atomic_fetch_add(&crew->round, 1);
    pitch_in(crew, 0);
    for (uint32_t spins = 0; atomic_load(&crew->unfinished) > 0; spins++)
        km_spin(spins);
}

typedef struct lone_loop {
    uint32_t count, grain;
    km_loop *loop;
    void *context;
} lone_loop;

static void lead_lone_loop(km_crew *crew, void *context) {
    const lone_loop *l = context;
    km_crew_share(crew, l->count, l->grain, l->loop, l->context);
}

void km_share_loop(const km_tasks *tasks, uint32_t count, uint32_t grain, km_loop *loop,
                   void *context) {
    km_crew_lead(count > grain ? tasks : NULL, lead_lone_loop,
                 &(lone_loop){count, grain, loop, context});
}
