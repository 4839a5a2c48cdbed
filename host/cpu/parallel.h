#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace shadecast {

/// Isolated, so that a thread which waits here does not take up another scene's long task.
template <class Body>
void in_parallel(std::size_t count, std::size_t grain, const Body& body) {
  const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
  };
  const tbb::blocked_range<std::size_t> all(0, count, grain);
  if (count <= grain) return run(all);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(all, run); });
}

}  // namespace shadecast
