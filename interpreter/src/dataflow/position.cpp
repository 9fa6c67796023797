#include "dataflow/position.hpp"

#include <algorithm>

#include "dataflow/matching/context.hpp"

namespace tagflow::detail {

Tag to_tag(const Position& position) {
  Tag tag{.age = position.age, .path = std::vector<Index>(position.depth)};
  for (const Position* level = &position; level->depth > 0; level = &level->context->parent) {
    const Debt* debt = level->context->debt.get();
    if (debt != nullptr) {
      std::ranges::copy(debt->tag.path, tag.path.begin());
    }
    // Also in a loan, whose loop may have gone round since.
    tag.path[level->depth - 1] = {static_cast<std::int64_t>(level->index)};
  }
  return tag;
}

}  // namespace tagflow::detail
