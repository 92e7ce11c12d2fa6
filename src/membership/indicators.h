#pragma once

#include "core/random.h"
#include "membership/workspace.h"

// The Gibbs sampler's view of a block: each factor has an indicator of the profile that it came
// from. `counts` and `weights` have an entry per profile.

namespace cogtraj::membership {

// Draws the indicators given the weights, then makes `sweeps` passes with the weights integrated
// out, and counts the result. The shares are left holding the indicators.
void draw_indicators(Workspace& work, const Lanes* weights, int sweeps, RandomStream& random,
                     Lanes* counts);

void draw_weights(const Workspace& work, const Lanes* counts, RandomStream& random, Lanes* weights);

// Adds the log probability of the factors given the weights, and sets the shares.
void mix_factors(Workspace& work, const Lanes* weights);

// Adds the log probability of indicators with these counts, and adds to the concentration scores.
void weigh_counts(Workspace& work, const Lanes* counts);

}  // namespace cogtraj::membership
