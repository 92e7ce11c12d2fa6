#pragma once

#include "bindings.h"
#include "family/family.h"

namespace cogtraj::family {

// From the result of resolve_family() in R.
Family read_family(const Rcpp::List& family);

}  // namespace cogtraj::family
