// An island: dynamic bodies that contacts, joints and wheels connect. It lasts for one step.
#ifndef KM_DYNAMICS_RECORDS_ISLAND_H
#define KM_DYNAMICS_RECORDS_ISLAND_H

#include "base/math.h"

// An island's energy after solving, in joules. See step/passivity.c.
typedef struct km_energy_account {
    float kinetic;
    float balance;     // its credit and what it has lost in this step, less what it has gained
    float mass_radius; // kg m: its bodies' masses times their outer radii
    float depth;       // metres: the sum of its bodies' deepest overlaps
    float arm_sq;      // m²: of its longest joint
    float gravity;     // m/s²: the strongest at any of its bodies, if the world has gravity volumes
    vec3 momentum;     // once it is settled, the momentum that paying leaves alone
    float loss;        // the fraction of its speed that it pays
    float credit;      // J/kg for the next step
} km_energy_account;

typedef struct km_island {
    km_energy_account account;
    uint32_t body_count, joint_count;
    uint32_t contact_ends; // its bodies' manifolds, counted at each body
    uint32_t region;
    float demand;                    // the most substeps that a body asks for
    float neediest_mass, total_mass; // of that body, and of all
    uint32_t frailest; // of the solver bodies just placed, the least in mass times size; else 0
    uint32_t first_sleeper; // a body, once one has been put to sleep
    float reversal;         // m²: how far its bodies' steps go back on their last
    bool travels;           // a body moves too far in the step to be rattling
    bool struck, hits;      // as in km_body_schedule, of any body
    bool grounded;          // it has a contact, a joint or a wheel on a fixed body
    bool carried;           // one of those is moving
    bool driven;            // something may do work on it
    bool has_wheels;
    bool has_hub; // a body has so many manifolds that colours may run out
    bool stays_awake;
} km_island;

#endif
