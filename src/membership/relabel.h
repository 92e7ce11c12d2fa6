#pragma once

#include "membership/panel.h"

namespace cogtraj::membership {

// The profiles in order of their mean probability, over the visits, of the highest or lowest state.
Matrix slowest_first(const Panel& panel, const Matrix& parameters, bool highest);

}  // namespace cogtraj::membership
