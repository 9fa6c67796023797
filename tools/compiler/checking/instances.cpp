#include "compiler/checking/instances.hpp"

#include <algorithm>

#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

void check_nested_ages(const Kernel& kernel) {
  const bool counts_inner_ages = is_source(kernel);
  const auto leads = [counts_inner_ages](const Fetch& fetch) {
    return follows(fetch.access, 0) && (counts_inner_ages || follows(fetch.access, 1));
  };
  if (std::ranges::none_of(kernel.fetches, leads)) {
    fail(kernel.ages.back().position, "a kernel with two ages needs a fetch that uses {}",
         counts_inner_ages ? "the outer one" : "both");
  }
}

void check_has_end(const Index& index, const Kernel& kernel, const std::vector<Field>& fields) {
  const auto is_used_in = [&index](const Subscript& subscript) {
    return subscript.first.variable == index.name.text;
  };
  const auto fetch_ends_it = [&](const Fetch& fetch) {
    return std::ranges::any_of(fetch.access.subscripts, is_used_in);
  };
  const auto store_ends_it = [&](const Target& target) {
    auto extent = fields[target.access.field].type.extents.begin();
    return std::ranges::any_of(target.access.subscripts, [&](const Subscript& subscript) {
      return (extent++)->has_value() && is_used_in(subscript);
    });
  };
  if (std::ranges::none_of(kernel.fetches, fetch_ends_it) &&
      std::ranges::none_of(kernel.targets, store_ends_it)) {
    fail(index.name.position,
         "\"{}\" has no end; use it in a fetch, or in a store whose extent is fixed",
         index.name.text);
  }
}

bool may_meet(const Access& one, const Access& other) {
  const auto may_be_equal = [](const Term& first, const Term& second) {
    return first.variable != second.variable || first.offset == second.offset;
  };
  return one.field == other.field && std::ranges::equal(one.ages, other.ages, may_be_equal);
}

/// The elements of two such stores would be ordered by how their instances were batched.
void check_unions(const std::vector<Target>& targets) {
  for (auto target = targets.begin(); target != targets.end(); ++target) {
    const Access& access = target->access;
    const auto earlier = std::find_if(targets.begin(), target, [&access](const Target& other) {
      return access.type.is_set && may_meet(access, other.access);
    });
    if (earlier != target) {
      fail(access.position,
           "line {} may add to this set at the same age; add all the elements through one local",
           earlier->access.position.line());
    }
  }
}

}  // namespace

bool is_source(const Kernel& kernel) {
  const auto gives_age = [&kernel](const Fetch& fetch) {
    return follows(fetch.access, kernel.ages.size() - 1);
  };
  return !kernel.ages.empty() && std::ranges::none_of(kernel.fetches, gives_age);
}

bool follows(const Access& access, std::size_t level) {
  return level < access.ages.size() && !access.ages[level].variable.empty();
}

void check_instances(const Kernel& kernel, const std::vector<Field>& fields) {
  if (kernel.ages.size() > 1) {
    check_nested_ages(kernel);
  }
  for (const Index& index : kernel.indices) {
    check_has_end(index, kernel, fields);
  }
  check_unions(kernel.targets);
}

}  // namespace tagflow::compiler
