// Loops shared among threads. One leads, running ordinary code; the rest wait for it to reach a
// loop, take their own part of that, and then help with the others'.
#ifndef KM_BASE_CREW_H
#define KM_BASE_CREW_H

#include "kinemesh/tasks.h"

// NULL is a thread by itself.
typedef struct km_crew km_crew;

// Items `first` up to `end`. No two calls may write the same memory.
typedef void km_loop(void *context, uint32_t first, uint32_t end);

// One thread for NULL.
km_status km_choose_tasks(const km_tasks *given, km_tasks *chosen, km_error *error);

void km_crew_lead(const km_tasks *tasks, void (*lead)(km_crew *crew, void *context), void *context);

// Only the leader may call it. `grain` items are worth handing to another thread.
void km_crew_share(km_crew *crew, uint32_t count, uint32_t grain, km_loop *loop, void *context);

// Both of those, for a job that is one loop.
void km_share_loop(const km_tasks *tasks, uint32_t count, uint32_t grain, km_loop *loop,
                   void *context);

#endif
