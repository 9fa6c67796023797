#include "inspection/specimen.hpp"

#include <fmt/core.h>
#include <tagflow/graph/sweep_task.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

#include "dataflow/routing/token_archive.hpp"
#include "inspection/stand_in_firing.hpp"
#include "storage/flat_parcel.hpp"

namespace tagflow::detail {
namespace {

using Types = std::vector<const ValueType*>;

/// A gather has any number of inputs of its last type.
Types input_types(const Node& node) {
  Types types = node.folds ? node.outputs : Types();
  for (const Input& input : node.inputs) {
    types.push_back(input.type);
  }
  if (node.sweep) {
    types.resize(node.sweep->takes_items ? 1 : 0);
  }
  return types;
}

/// A scatter's initial total is left out.
Types result_types(const Node& node) {
  if (node.kind == NodeKind::scatter) {
    return node.parts.whole != nullptr ? Types{node.parts.whole} : Types();
  }
  if (node.kind == NodeKind::choice) {
    return {&value_type_of<bool>};
  }
  return node.sweep ? Types() : node.outputs;
}

const ValueType* first_unsendable(const Types& types) {
  const auto found = std::ranges::find(types, nullptr, &ValueType::save);
  return found != types.end() ? *found : nullptr;
}

/// A source or a sink would move in its file.
bool carries_state(const Node& node) {
  return node.kind == NodeKind::serial && !is_sink(node) &&
         node.kernel->persistence() == Persistence::saved;
}

void write_tokens(ParcelWriter& writer, const Types& types, std::span<const Value> tokens) {
  writer(std::uint64_t{tokens.size()});
  for (std::size_t slot = 0; slot < tokens.size(); ++slot) {
    write_token_to(writer, *types[std::min(slot, types.size() - 1)], tokens[slot]);
  }
}

Values read_tokens(ParcelReader& reader, const Types& types) {
  std::uint64_t count = 0;
  reader(count);
  Values tokens;
  while (tokens.size() < count) {
    tokens.push_back(read_token_from(reader, *types.at(std::min(tokens.size(), types.size() - 1))));
  }
  return tokens;
}

void write_task(ParcelWriter& writer, const Types& types, const SweepTask& task) {
  writer(task.ages, task.instances);
  write_tokens(writer, types, {&task.item, types.size()});
  for (const Supply& supply : task.supplies) {
    writer(supply.extents, supply.pieces);
  }
}

SweepTask read_task(ParcelReader& reader, const Node& node) {
  SweepTask task;
  reader(task.ages, task.instances);
  for (Value& item : read_tokens(reader, input_types(node))) {
    task.item = std::move(item);
  }
  for (const Access& fetch : node.sweep->fetches) {
    Supply& supply = task.supplies.emplace_back();
    reader(supply.extents, supply.pieces);
    supply.whole = fetch.subscripts.empty() ? std::make_shared<WholeGeneration>() : nullptr;
  }
  return task;
}

/// What lies in a piece beside the filled part is left to chance.
void write_harvest(ParcelWriter& writer, const Harvest& harvest, std::size_t element_bytes) {
  writer(harvest.chunks, harvest.marks);
  for (const Piece& piece : harvest.pieces) {
    const Region filled = filled_by(piece.patch);
    for (const Box& box : filled.boxes()) {
      writer(box, cut(piece, Region(box), element_bytes).elements);
    }
  }
}

}  // namespace

Specimen take_specimen(const Graph& graph, NodeId node, Inputs inputs) {
  const Node& owner = graph[node];
  const Types types = input_types(owner);
  if (inputs.empty() && owner.kind == NodeKind::serial) {
    return {.node = node, .problem = "that call had no inputs"};
  }
  if (const ValueType* type = first_unsendable(types)) {
    return {.node = node, .problem = fmt::format("{} is not sendable", name_of(*type))};
  }
  try {
    ParcelWriter writer;
    if (owner.sweep) {
      write_task(writer, types, *inputs.front().read<SweepTask*>());
    } else {
      write_tokens(writer, types, inputs);
    }
    if (carries_state(owner)) {
      owner.kernel->save(writer);
    }
    return {.node = node, .inputs = flatten(writer.finish())};
  } catch (...) {
    return {.node = node, .problem = current_exception_message()};
  }
}

const ValueType* find_unsendable(const Node& node) {
  const ValueType* input = first_unsendable(input_types(node));
  return input != nullptr ? input : first_unsendable(result_types(node));
}

std::uint64_t digest_of_results(const Node& node, Inputs inputs, Inputs outputs) {
  ParcelWriter writer;
  if (node.sweep) {
    const SweepTask& task = *inputs.front().read<SweepTask*>();
    for (std::size_t store = 0; store < task.harvests.size(); ++store) {
      write_harvest(writer, task.harvests[store], node.sweep->stores[store].array->element_bytes);
    }
  }
  const Types types = result_types(node);
  write_tokens(writer, types, outputs.first(std::min(outputs.size(), types.size())));
  return digest_of(writer.finish());
}

std::uint64_t fire_specimen(const Node& node, const Specimen& specimen, Rank rank,
                            FiringHost& host) {
  StandInFiring firing(node.sweep ? Tag{.age = specimen.tag.age} : specimen.tag, rank, host);
  const Parcel parcel = unflatten(specimen.inputs);
  ParcelReader reader(parcel);
  SweepTask task = node.sweep ? read_task(reader, node) : SweepTask();
  Values inputs = node.sweep ? Values() : read_tokens(reader, input_types(node));
  if (node.sweep) {
    append(inputs, &task);
  }
  if (!node.kernel->is_pure()) {
    node.kernel->open(firing);
  }
  if (carries_state(node)) {
    node.kernel->restore(reader);
  }
  Outputs outputs;
  node.kernel->fire(inputs, outputs, firing);
  return find_unsendable(node) == nullptr ? digest_of_results(node, inputs, outputs) : 0;
}

}  // namespace tagflow::detail
