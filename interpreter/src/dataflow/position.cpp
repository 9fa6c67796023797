#include "dataflow/position.hpp"

#include <algorithm>

#include "dataflow/context.hpp"

namespace tagflow::detail {

Tag to_tag(const Position& position) {
  Tag tag{.age = position.age};
  for (const Position* level = &position; level->context != nullptr;
       level = &level->context->parent) {
    tag.path.push_back({static_cast<std::int64_t>(level->index)});
  }
  std::ranges::reverse(tag.path);
  return tag;
}

}  // namespace tagflow::detail
