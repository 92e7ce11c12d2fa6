#pragma once

#include <functional>

namespace cogtraj {

// The task runner's ThreadLauncher. It lives outside the core because RcppParallel includes R.h.
void launch_threads(int count, const std::function<void()>& body);

}  // namespace cogtraj
