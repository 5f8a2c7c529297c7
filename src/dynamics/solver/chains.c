// Solves the locks of a long or lopsided run of joints all at once.
//
// A pass over joints carries a load only a link or two, so fifty would bounce like elastic. Taken
// in breadth-first order from one end, though, their locks make a matrix with a narrow band, which
// is factored afresh in every pass. Nets are too wide for that, and are left to the passes.
#include "dynamics/solver/solver.h"

enum { LONG_RUN = 8 }; // joints from end to end
#define LOPSIDED 40.0f // the heaviest body over the lightest
#define PUSH 0.2f      // of its error that a lock closes in a substep
#define GIVE 0.004f    // compliance, which keeps loops and taut chains solvable

typedef struct run {
    uint32_t *ties, count;
    uint32_t length;
    float lightest, heaviest; // as inverse masses
} run;

static bool moves(const km_tie *tie, uint32_t side) {
    return tie->bodies[side]->velocity.dynamic != 0;
}

static bool has_locks(const km_tie *tie) { return tie->joint && tie->joint->form.locked; }

static void link_ties(km_solver *solver) {
    km_tie *ties = solver->ties.items;
    for (uint32_t link = 0; link < 2 * solver->ties.count; link++) {
        km_tie *tie = &ties[link / 2];
        if (!has_locks(tie) || !moves(tie, link % 2))
            continue;
        tie->next[link % 2] = tie->bodies[link % 2]->first_tie;
        tie->bodies[link % 2]->first_tie = link;
    }
}

// Lists all that is connected to a tie, nearest first. Each body is expanded once in a `visit`.
static run spread_from(km_solver *solver, uint32_t start, uint32_t visit) {
    km_tie *ties = solver->ties.items;
    run r = {solver->run.items, 1, 0, 0, FLT_MAX};
    r.ties[0] = start;
    ties[start].visit = visit;
    for (uint32_t at = 0, level_end = 0; at < r.count; at++) {
        r.length += at == level_end;
        level_end = at == level_end ? r.count : level_end;
        km_tie *tie = &ties[r.ties[at]];
        for (uint32_t side = 0; side < 2; side++) {
            if (!moves(tie, side))
                continue;
            float inverse_mass = v3_largest(solver_inverse_mass(tie->bodies[side]));
            r.lightest = maxf(r.lightest, inverse_mass);
            r.heaviest = minf(r.heaviest, inverse_mass);
            for (uint32_t link = tie->bodies[side]->first_tie; link != KM_NONE;
                 link = ties[link / 2].next[link % 2])
                if (ties[link / 2].visit != visit) {
                    ties[link / 2].visit = visit;
                    r.ties[r.count++] = link / 2;
                }
        }
    }
    return r;
}

// The earliest lock that shares a body with a tie's own.
static const km_lock *earliest_neighbour(const km_solver *solver, const km_tie *tie) {
    const km_lock *earliest = tie->locks;
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t link = tie->bodies[side]->first_tie; link != KM_NONE;
             link = solver->ties.items[link / 2].next[link % 2]) {
            const km_lock *other = solver->ties.items[link / 2].locks;
            earliest = other && other < earliest ? other : earliest;
        }
    return earliest;
}

static void lay_out(km_solver *solver, run r) {
    uint32_t first = solver->locks.count, widest = 0;
    for (uint32_t i = 0; i < r.count && widest < KM_BAND; i++) {
        km_tie *tie = &solver->ties.items[r.ties[i]];
        tie->locks = solver->locks.items + solver->locks.count;
        const km_lock *earliest = earliest_neighbour(solver, tie);
        for (uint32_t bits = tie->joint->form.locked; bits; bits &= bits - 1) {
            km_lock *lock = &KM_PUSH(solver->locks);
            lock->tie = tie;
            lock->width = (uint32_t)(lock - earliest);
            widest = maxu(widest, lock->width);
        }
    }
    while (widest >= KM_BAND && solver->locks.count > first)
        solver->locks.items[--solver->locks.count].tie->locks = NULL;
}

void km_find_chains(km_solver *solver) {
    link_ties(solver);
    for (uint32_t i = 0; i < solver->ties.count; i++) {
        if (!has_locks(&solver->ties.items[i]) || solver->ties.items[i].visit != 0)
            continue;
        run r = spread_from(solver, i, 1);
        r = spread_from(solver, r.ties[r.count - 1], 2);
        if (r.length >= LONG_RUN || (r.length > 1 && r.lightest > LOPSIDED * r.heaviest))
            lay_out(solver, r);
    }
}

// What a unit impulse on one adds to the rate of the other.
static float coupling(const km_lock *p, const km_lock *q) {
    float sum = 0;
    for (uint32_t pair = 0; pair < 4; pair++) {
        uint32_t i = pair / 2, j = pair % 2;
        const km_solver_body *body = p->tie->bodies[i];
        if (body != q->tie->bodies[j] || !moves(p->tie, i))
            continue;
        float both = v3_dot(v3_mul(p->row.force, solver_inverse_mass(body)), q->row.force) +
                     v3_dot(p->row.spins[i], q->row.spins[j]);
        sum += i == j ? both : -both;
    }
    return sum;
}

// One row of L D Lᵀ, and of the forward substitution. band[k] is L's entry for the lock k before.
static void eliminate(km_lock *lock, bool biased, float substep) {
    float gain = coupling(lock, lock), pivot = (1 + GIVE) * gain, scaled[KM_BAND];
    lock->change = -km_tie_rate(lock->tie, &lock->row);
    if (biased)
        lock->change -= PUSH * lock->error / substep + GIVE * gain * lock->impulse;
    for (uint32_t k = lock->width; k > 0; k--) {
        const km_lock *other = lock - k;
        scaled[k] = coupling(lock, other);
        for (uint32_t m = minu(lock->width - k, other->width); m > 0; m--)
            scaled[k] -= scaled[k + m] * other->band[m];
        lock->band[k] = scaled[k] * other->inverse_pivot;
        pivot -= lock->band[k] * scaled[k];
        lock->change -= lock->band[k] * other->change;
    }
    lock->inverse_pivot = gain > 1e-30f ? 1 / maxf(pivot, GIVE * gain) : 0;
}

void km_solve_chains(const km_solver *solver, bool biased) {
    km_lock *locks = solver->locks.items;
    for (uint32_t i = 0; i < solver->locks.count; i++)
        eliminate(&locks[i], biased, solver->substep);
    for (uint32_t i = 0; i < solver->locks.count; i++)
        locks[i].change *= locks[i].inverse_pivot;
    for (uint32_t i = solver->locks.count; i-- > 0;) {
        km_lock *lock = &locks[i];
        for (uint32_t k = 1; k <= lock->width; k++)
            locks[i - k].change -= lock->band[k] * lock->change;
        km_tie_give(lock->tie, &lock->row, lock->change);
    }
}
