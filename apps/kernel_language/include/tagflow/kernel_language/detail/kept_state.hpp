#pragma once

#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/stream/detail/persistence.hpp>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <tuple>
#include <type_traits>

namespace tagflow::detail::p2g {

/// How a kernel's `state` variables get into a checkpoint, and out of it.
struct KeptState {
  std::function<void(ParcelWriter&)> save;
  std::function<void(ParcelReader&)> load;
  std::function<std::uint64_t()> identity;
};

/// For one of the language's own types, whose structs hold no pointers.
template <class Archive, class Variable>
void keep_own(Archive& archive, Variable& variable) {
  if constexpr (sendable<Variable>) {
    archive(variable);
  } else {
    archive(cereal::binary_data(&variable, sizeof variable));
  }
}

template <class Archive, class Variable>
void keep_declared(Archive& archive, Variable& variable) {
  if constexpr (std::is_const_v<Variable>) {
    // It is made in the same way again.
  } else if constexpr (Resumable<Variable> && std::is_same_v<Archive, ParcelWriter>) {
    save_state(variable, archive);
  } else if constexpr (Resumable<Variable>) {
    restore_state(variable, archive);
  } else if constexpr (sendable<Variable>) {
    archive(variable);
  } else {
    throw std::runtime_error("a checkpoint cannot save its state of the type " +
                             name_of(ValueType{.identity = &typeid(Variable)}));
  }
}

template <class... Own, class... Declared>
KeptState kept_state(std::tuple<Own&...> own, std::tuple<Declared&...> declared) {
  const auto keep = [own, declared](auto& archive) {
    std::apply([&](Own&... variables) { (keep_own(archive, variables), ...); }, own);
    std::apply([&](Declared&... variables) { (keep_declared(archive, variables), ...); }, declared);
  };
  const auto identify = [declared] {
    return std::apply(
        [](Declared&... variables) { return (std::uint64_t{0} + ... + identity_of(variables)); },
        declared);
  };
  return {keep, keep, identify};
}

}  // namespace tagflow::detail::p2g
