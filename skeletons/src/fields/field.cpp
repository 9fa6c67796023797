#include <tagflow/skeletons/fields/field.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

namespace tagflow {
namespace {

std::optional<std::size_t> variable_of(const fields::IndexTerm& term) {
  const std::optional<fields::IndexVariable> variable = term.variable();
  if (variable && variable->number >= detail::most_dimensions) {
    throw Error(fmt::format("a kernel has at most {} indices", detail::most_dimensions));
  }
  return variable && term.factor() != 0 ? std::optional(variable->number) : std::nullopt;
}

}  // namespace

detail::WrittenAccess detail::at_age(WrittenAccess written, fields::AgeTerm age) {
  const ArrayShape& array = *written.access.array;
  if (written.ages == array.levels) {
    throw Error(fmt::format("field \"{}\" is given more ages than the {} that it has", array.name,
                            array.levels));
  }
  const std::optional<fields::AgeVariable> variable = age.variable();
  if (variable && variable->level != written.ages) {
    throw Error(
        fmt::format("field \"{}\" is given its ages in the wrong order; the outer one comes first",
                    array.name));
  }
  written.access.ages[written.ages++] = {.follows = variable.has_value(), .offset = age.offset()};
  return written;
}

detail::WrittenAccess detail::at_indices(WrittenAccess written, fields::IndexTerm first,
                                         std::int64_t width) {
  const std::optional<std::size_t> variable = variable_of(first);
  written.access.subscripts.push_back({.variable = variable,
                                       .pitch = variable ? first.factor() : 1,
                                       .offset = first.offset(),
                                       .width = width});
  return written;
}

fields::Range<0> fields::range(IndexTerm first, IndexTerm last) {
  if (variable_of(first) != variable_of(last) || first.factor() != last.factor()) {
    throw Error("the two ends of a range must have the same index variable and factor");
  }
  return {first, last.offset() - first.offset() + 1};
}

}  // namespace tagflow
