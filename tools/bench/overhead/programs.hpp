#pragma once

// What the benchmarks' Tagflow programs have in common.

#include <tagflow/tagflow.hpp>

#include <optional>

#include "bench/overhead/entrant.hpp"

namespace tagflow::bench {

inline const char* tagflow_name(Means means) {
  return means == Means::all ? "tagflow" : "tagflow, no fusion or batches";
}

inline Options options_for(int threads, Means means) {
  return means == Means::all ? Options{.workers = threads}
                             : Options{.workers = threads, .batch = 1, .fusion = false};
}

inline Skeleton auto numbers_below(Number end) {
  return source([end, next = Number{0}]() mutable {
    return next < end ? std::optional(next++) : std::nullopt;
  });
}

inline Skeleton auto sum_in_order(Number& checksum) {
  return sink([&checksum](Number item) { checksum = checksum_with(checksum, item); });
}

}  // namespace tagflow::bench
