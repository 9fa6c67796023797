#include <tagflow/skeletons/fields/detail/system.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>

namespace tagflow::detail {
namespace {

const ValueType* const piece_type = &value_type_of<Piece>;

[[noreturn]] void refuse_field(const ArrayShape& array, std::string_view problem) {
  throw Error(fmt::format("field \"{}\" {}", array.name, problem));
}

void set_extents(ArrayShape& array, std::vector<std::int64_t> extents) {
  if (array.is_set && !extents.empty()) {
    refuse_field(array, "is a set, and so has no extents");
  }
  if (!extents.empty() && extents.size() != array.dimensions) {
    refuse_field(
        array, fmt::format("needs {} extents, and is given {}", array.dimensions, extents.size()));
  }
  extents.resize(array.dimensions, fields::growing);
  for (std::size_t side = 0; side < array.dimensions; ++side) {
    const std::int64_t extent = extents[side];
    if (extent != fields::growing && (extent < 1 || extent >= endless)) {
      refuse_field(array, fmt::format("has an extent of {}, outside the limits of 1 and {}", extent,
                                      endless - 1));
    }
    array.extents[side] = extent == fields::growing ? endless : extent;
  }
}

/// Whether `reader` fetches what `writer` stores at the same age.
bool feeds_at_once(const SweepShape& writer, const SweepShape& reader) {
  return std::ranges::any_of(writer.stores, [&reader](const Access& store) {
    return std::ranges::any_of(reader.fetches, [&store](const Access& fetch) {
      return fetch.array == store.array && fetch.ages == store.ages;
    });
  });
}

}  // namespace

WrittenAccess SystemDraft::add_array(ArrayShape array, const fields::FieldOptions& options) {
  if (options.ages < 0 || std::cmp_greater(options.ages, age_levels)) {
    refuse_field(array, fmt::format("has {} ages, and can have 0, 1 or 2", options.ages));
  }
  if (options.ages == 0 && options.ending != Ending::none) {
    refuse_field(array, "has no ages, and so no last one");
  }
  set_extents(array, options.extents);
  array.number = arrays_.size();
  array.levels = static_cast<std::size_t>(options.ages);
  array.ending = options.ending;
  arrays_.push_back(std::make_shared<const ArrayShape>(std::move(array)));
  return {.access = {.array = arrays_.back()}};
}

void SystemDraft::add_sweep(KernelDeclaration kernel, const KernelMaker& make_kernel) {
  kernel.shape.number = sweeps_.size();
  kernel.shape.takes_items = kernel.taken != nullptr;
  kernel.shape.gives_items = kernel.given != nullptr;
  SweepProgram program = settle(kernel);
  const std::shared_ptr<const SweepShape> sweep = program.shape;
  check(*sweep);
  for (const std::vector<Access>* accesses : {&sweep->fetches, &sweep->stores}) {
    for (const Access& access : *accesses) {
      if (access.array->number >= arrays_.size() || arrays_[access.array->number] != access.array) {
        refuse_field(*access.array, fmt::format("is another program's ({})", access.origin));
      }
    }
  }
  Node node{.name = sweep->name,
            .kind = NodeKind::sweep,
            .outputs = std::vector(sweep->stores.size(), piece_type),
            .kernel = make_kernel(std::move(program)),
            .pin = kernel.pin,
            .sweep = sweep};
  if (kernel.taken != nullptr) {
    node.inputs.push_back({.type = kernel.taken});
  }
  if (kernel.given != nullptr) {
    node.outputs.push_back(kernel.given);
  }
  sweeps_.push_back(std::move(node));
}

Outlet SystemDraft::add_to(Graph& graph, std::optional<Outlet> input, bool has_output) && {
  check_ends(input.has_value(), has_output);
  const NodeId first = graph.size();
  const std::vector<std::size_t> order = sorted_sweeps();
  std::vector<std::vector<Input>> writers(arrays_.size());
  for (auto id = static_cast<NodeId>(first + arrays_.size()); const std::size_t sweep : order) {
    for (std::uint32_t output = 0; const Access& store : sweeps_[sweep].sweep->stores) {
      writers[store.array->number].push_back({.type = piece_type, .producer = {id, output++}});
    }
    ++id;
  }
  for (const std::shared_ptr<const ArrayShape>& array : arrays_) {
    graph.add({.name = array->name,
               .kind = NodeKind::array,
               .inputs = std::move(writers[array->number]),
               .outputs = {piece_type},
               .system = first,
               .array = array});
  }
  Outlet output;
  for (const std::size_t sweep : order) {
    Node& node = sweeps_[sweep];
    node.system = first;
    if (node.sweep->takes_items) {
      node.inputs.front().producer = input.value_or(Outlet());
    }
    if (node.sweep->gives_items) {
      output = {graph.size(), static_cast<std::uint32_t>(node.sweep->stores.size())};
    }
    for (const Access& fetch : node.sweep->fetches) {
      const Outlet array{first + static_cast<NodeId>(fetch.array->number)};
      node.inputs.push_back({.type = piece_type, .producer = array});
    }
    graph.add(std::move(node));
  }
  return output;
}

void SystemDraft::check_ends(bool has_input, bool has_output) const {
  const auto has_any = [this](bool SweepShape::* end) {
    return std::ranges::any_of(sweeps_, [end](const Node& node) { return *node.sweep.*end; });
  };
  if (has_any(&SweepShape::takes_items) != has_input ||
      has_any(&SweepShape::gives_items) != has_output) {
    throw Error(
        "a program on fields is run by as_sink if a kernel takes items, by as_source if one gives "
        "items, by as_stage if both do, and else by itself");
  }
}

/// Each after those that feed it at its own age, and otherwise as declared. Of the failures at one
/// age, the first in this order is reported.
std::vector<std::size_t> SystemDraft::sorted_sweeps() const {
  std::vector<std::size_t> order;
  std::vector<bool> is_met(sweeps_.size());
  const auto visit = [&](const auto& visit_again, std::size_t reader) -> void {
    is_met[reader] = true;
    for (std::size_t writer = 0; writer < sweeps_.size(); ++writer) {
      if (!is_met[writer] && feeds_at_once(*sweeps_[writer].sweep, *sweeps_[reader].sweep)) {
        visit_again(visit_again, writer);
      }
    }
    order.push_back(reader);
  };
  for (std::size_t sweep = 0; sweep < sweeps_.size(); ++sweep) {
    if (!is_met[sweep]) {
      visit(visit, sweep);
    }
  }
  return order;
}

}  // namespace tagflow::detail
