#pragma once

#include <tagflow/graph/kernel.hpp>
#include <tagflow/skeletons/filters/detail/burst.hpp>
#include <tagflow/skeletons/filters/portal.hpp>
#include <tagflow/skeletons/filters/rates.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace tagflow::detail::filters {

struct Sending {
  PortalName portal;
  std::int64_t latency = 0;
};

struct Handler {
  PortalName portal;
  std::function<void(void* function, const void* message)> call;
  /// For one message. Both are null unless its type is sendable.
  void (*save)(ParcelWriter& writer, const void* message) = nullptr;
  std::shared_ptr<const void> (*load)(ParcelReader& reader) = nullptr;
};

/// A filter's functions, with their types erased. Each takes the user's function object.
struct FilterCode {
  using Fire = void (*)(void* function, Burst& burst);

  /// The user's object as it was given. It is never changed.
  std::shared_ptr<void> function{};
  /// Null unless the filter is stateful. Each run then works on a copy.
  std::shared_ptr<void> (*copy)(const void* function) = nullptr;

  /// As for a Kernel. The three functions are null unless the filter is stateful.
  Persistence persistence = Persistence::stateless;
  std::uint64_t (*identity)(void* function) = nullptr;
  void (*save)(void* function, ParcelWriter& writer) = nullptr;
  void (*restore)(void* function, ParcelReader& reader) = nullptr;

  Fire fire = nullptr;
  /// Null unless it is a SIMD filter. The second is for processors with AVX2.
  Fire fire_narrow_lanes = nullptr;
  Fire fire_wide_lanes = nullptr;

  std::optional<Rates> initial_rates{};
  std::function<void(void* function, Burst& burst)> fire_initial{};

  std::vector<Sending> sendings{};
  std::vector<Handler> handlers{};
};

}  // namespace tagflow::detail::filters
