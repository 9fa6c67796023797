#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>
#include <tagflow/skeletons/fields/field.hpp>

#include <optional>
#include <source_location>
#include <string>
#include <vector>

namespace tagflow::detail {

/// What a KernelBuilder has been told.
struct KernelDeclaration {
  /// Its dimensions are still by IndexVariable, and pitches lack their steps.
  SweepShape shape{};
  std::vector<StoreForm> stores{};
  std::optional<Place> pin{};
  const ValueType* taken = nullptr;
  const ValueType* given = nullptr;
};

// These throw Error on a selection that lacks an age, or cannot be stored to.

void declare_fetch(KernelDeclaration& kernel, const WrittenAccess& written, Edge edge,
                   const std::source_location& origin);

/// How far an instance decides on a store.
enum class Latitude : std::uint8_t { none, finality, all };

void declare_store(KernelDeclaration& kernel, const WrittenAccess& written, const Form& form,
                   Latitude latitude, const std::source_location& origin);

/// Nests the kernel's indices as its arrays do, unless their order can be seen.
SweepProgram settle(KernelDeclaration& kernel);

}  // namespace tagflow::detail
