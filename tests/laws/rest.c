// Law 2: with friction and damping everything goes to sleep, and nothing sleeps that would move on.
#include "laws.h"

// A round lasts this many of the damping's time constants, in which a swing dies down 150 times.
// A world that is still coming to rest after the last round is exempt.
enum { ROUND_LENGTH = 10, FIRST_JUDGED_ROUND = 3, LAST_ROUND = 6 };

// Steps at the end of a round over which energy is averaged, since poses are rounded to floats.
enum { ENERGY_SAMPLES = 100 };

static int first_awake(const simulation *run) {
    for (int i = 1; i < run->plan->body_count; i++)
        if (run->plan->bodies[i].type == KM_DYNAMIC && !run->now[i].sleeping)
            return i;
    return 0;
}

// A body that is below the whole room will fall for ever, which is for solidity to report.
static bool has_fallen_out(const simulation *run) {
    for (int i = 1; i < run->plan->body_count; i++)
        if (run->now[i].center.y < -20 * run->plan->size)
            return true;
    return false;
}

static float surface_speed(km_velocity velocity, float size) {
    return v3_length(velocity.linear) + v3_length(velocity.angular) * size / 2;
}

static verdict check_drift(simulation *run) {
    const scenario *plan = run->plan;
    for (int steps = (int)(3 / plan->time_step); run->step < steps;) {
        step_simulation(run);
        for (int i = 1; i < plan->body_count; i++) {
            float size = body_size(&plan->bodies[i]);
            float speed = surface_speed(run->before[i].velocity, size);
            if (run->now[i].sleeping && speed > DRIFT_SPEED * size)
                return broken("sleeps adrift", "body %d at step %d, moving at %.3g m/s", i,
                              run->step, speed);
        }
    }
    return (verdict){.outcome = HELD};
}

// Gives the sleepers back their last velocities and keeps them awake, to see what sleep has hidden.
static verdict check_sleepers_stay(simulation *run, const km_velocity *last_velocities) {
    const scenario *plan = run->plan;
    const simulation asleep = *run;
    for (int i = 1; i < plan->body_count; i++)
        if (plan->bodies[i].type == KM_DYNAMIC)
            OK(km_body_set_velocity(run->world, run->bodies[i], last_velocities[i], &error));
    int steps = (int)((2 + 3 * natural_time(plan)) / plan->time_step);
    while (run->step < asleep.step + steps) {
        for (int i = 1; i < plan->body_count; i++)
            OK(km_body_wake(run->world, run->bodies[i], &error));
        step_simulation(run);
        for (int i = 1; i < plan->body_count; i++) {
            float size = body_size(&plan->bodies[i]);
            float moved = distance_between(&asleep.now[i], 1, &run->now[i], size);
            if (moved > REST_TOLERANCE * size)
                return broken("sleeps too soon",
                              "body %d, kept awake from step %d, moves %.3g m "
                              "in %d steps",
                              i, asleep.step, moved, run->step - asleep.step);
        }
    }
    return (verdict){.outcome = HELD};
}

// A world that is rolling slowly downhill loses the energy that its damping takes. One that stays
// awake without losing half of that is being driven by the solver, or is at rest and not asleep.
// Rounding hides the loss of a very slow one, which shows in its motion dying down instead.
static verdict check_settling(simulation *run, float damping) {
    const scenario *plan = run->plan;
    km_velocity last_velocities[MAX_BODIES] = {0};
    int steps = (int)(ROUND_LENGTH / damping / plan->time_step);
    double last_damped = 0, last_energy = total_energy(run);
    for (int round = 1; round <= LAST_ROUND; round++) {
        double energy = 0, damped = 0;
        while (run->step < round * steps) {
            for (int i = 1; i < plan->body_count; i++)
                if (!run->now[i].sleeping)
                    last_velocities[i] = run->now[i].velocity;
            step_simulation(run);
            if (!first_awake(run))
                return check_sleepers_stay(run, last_velocities);
            if (has_fallen_out(run))
                return (verdict){.outcome = EXEMPT};
            if (round * steps - run->step < ENERGY_SAMPLES)
                energy += total_energy(run) / ENERGY_SAMPLES;
            damped += 2 * damping * kinetic_energy(run) * plan->time_step;
        }
        int body = first_awake(run);
        bool slowing = last_energy - energy > damped / 2 || damped < last_damped / 2;
        last_damped = damped;
        last_energy = energy;
        if (round >= FIRST_JUDGED_ROUND && !slowing)
            return broken("never sleeps", "body %d after %d steps, moving at %.3g m/s", body,
                          run->step,
                          surface_speed(run->now[body].velocity, body_size(&plan->bodies[body])));
    }
    return (verdict){.outcome = EXEMPT};
}

verdict check_rest(const scenario *plan) {
    float damping = 0;
    for (int i = 1; i < plan->body_count; i++)
        damping = maxf(damping, plan->bodies[i].damping);
    bool drifts = v3_length_sq(plan->gravity) == 0;
    if (is_driven(plan) || drifts == (damping > 0))
        return (verdict){.outcome = EXEMPT};
    simulation run;
    start_simulation(&run, plan, NULL);
    verdict result = drifts ? check_drift(&run) : check_settling(&run, damping);
    end_simulation(&run);
    return result;
}
