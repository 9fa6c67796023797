#pragma once

#include <tagflow/graph/sendable.hpp>

#include <functional>
#include <type_traits>

namespace tagflow::detail::p2g {

/// How a kernel's `state` variables get into a checkpoint, and out of it.
struct KeptState {
  std::function<void(ParcelWriter&)> save;
  std::function<void(ParcelReader&)> load;
};

template <class Archive, class Variable>
void keep_variable(Archive& archive, Variable& variable) {
  if constexpr (sendable<Variable>) {
    archive(variable);
  } else {
    static_assert(std::is_trivially_copyable_v<Variable>);
    archive(cereal::binary_data(&variable, sizeof variable));
  }
}

template <class... Variables>
KeptState kept_state(Variables&... variables) {
  const auto keep = [&]([[maybe_unused]] auto& archive) {
    (keep_variable(archive, variables), ...);
  };
  return {keep, keep};
}

}  // namespace tagflow::detail::p2g
