#include "trace/model/stand_in_graph.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/shapes.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>

namespace tagflow::trace {
namespace {

using detail::Value;
using detail::ValueType;

std::size_t largest_stand_in(std::span<const Value> values) {
  std::size_t largest = 0;
  for (const Value& value : values) {
    largest = std::max(largest, value.has_value() ? value.read<StandIn>().bytes : 0);
  }
  return largest;
}

/// Its bytes are never touched, and so take no memory.
void save_stand_in(detail::ParcelWriter& writer, const Value& value) {
  const std::uint64_t bytes = value.read<StandIn>().bytes;
  if (bytes < detail::smallest_attachment) {
    writer.write_short_buffer(std::vector<std::byte>(bytes));
    return;
  }
  const std::shared_ptr<void> room(::operator new(bytes),
                                   [](void* unused) { ::operator delete(unused); });
  writer(Buffer::adopt({static_cast<const std::byte*>(room.get()), bytes}, room));
}

Value load_stand_in(detail::ParcelReader& reader) {
  return Value::of(StandIn{reader.read_buffer().size()});
}

const ValueType sendable_stand_in{&typeid(StandIn), largest_stand_in, save_stand_in, load_stand_in};
const ValueType unsendable_stand_in{&typeid(StandIn), largest_stand_in};

const ValueType* stand_in_type(const detail::OutputRecord& output) {
  return output.sendable ? &sendable_stand_in : &unsendable_stand_in;
}

constexpr detail::PartsType stand_in_parts{
    .count = [](const Value& parts) { return parts.read<StandInParts>().size(); },
    .take =
        [](Value& parts, std::size_t index, detail::Values& taken) {
          detail::append(taken, parts.read<StandInParts>()[index]);
        }};

/// What the front ends see to, and `validate` takes for granted.
bool has_sound_shape(const NodeRecord& node) {
  if (node.system != -1 || node.ordered || node.counts_ages) {
    return false;
  }
  const bool is_serial = node.kind == NodeKind::serial;
  const bool is_head = is_source(node) || node.numbering != detail::Numbering::kept;
  const bool lags = std::ranges::any_of(node.inputs, &detail::InputRecord::lags);
  if ((node.folds && node.kind != NodeKind::gather) || (!is_serial && (is_head || lags)) ||
      (lags && (is_head || node.inputs.front().lags))) {
    return false;
  }
  const bool has_any_outputs = node.kind == NodeKind::apply || (is_serial && !is_head);
  return has_any_outputs || node.outputs.size() == (node.kind == NodeKind::choice ? 2 : 1);
}

/// The same for an array or a sweep.
bool fits_its_system(const detail::RunRecord& setup, NodeId id) {
  const NodeRecord& node = setup.nodes[id];
  const auto is_inside = [&](const detail::InputRecord& input) {
    return !input.lags && input.producer.node < setup.nodes.size() &&
           setup.nodes[input.producer.node].system == node.system;
  };
  const bool follows_on =
      node.system == id || (id > 0 && setup.nodes[id - 1].system == node.system);
  const bool takes_items = node.kind == NodeKind::sweep && node.takes_items;
  if (node.system < 0 || !follows_on || node.folds || node.numbering != detail::Numbering::kept ||
      (takes_items && (node.inputs.empty() || node.inputs[0].lags || is_inside(node.inputs[0])))) {
    return false;
  }
  return std::ranges::all_of(std::span(node.inputs).subspan(takes_items ? 1 : 0), is_inside);
}

detail::Node rebuild_node(const detail::RunRecord& setup, const NodeRecord& record) {
  detail::Node node{.name = record.name,
                    .kind = record.kind,
                    .exclusive = record.exclusive,
                    .numbering = record.numbering,
                    .light = record.light,
                    .lazy = record.lazy,
                    .parts = stand_in_parts,
                    .folds = record.folds};
  if (record.system >= 0) {
    node.system = static_cast<NodeId>(record.system);
  }
  if (record.kind == NodeKind::sweep) {
    node.sweep = std::make_shared<detail::SweepShape>(detail::SweepShape{
        .is_aged = {true}, .takes_items = record.takes_items, .gives_items = record.gives_items});
  }
  if (record.pinned) {
    node.pin = record.rank;
  }
  for (const auto& [producer, accepts, lags] : record.inputs) {
    if (producer.node >= setup.nodes.size() ||
        producer.output >= setup.nodes[producer.node].outputs.size()) {
      throw Error(fmt::format("node \"{}\" has an input from nowhere", record.name));
    }
    const ValueType* type = stand_in_type(setup.nodes[producer.node].outputs[producer.output]);
    node.inputs.push_back({.type = type, .producer = producer, .accepts = accepts, .lags = lags});
  }
  std::ranges::transform(record.outputs, std::back_inserter(node.outputs), stand_in_type);
  return node;
}

}  // namespace

detail::Graph rebuild_graph(const detail::RunRecord& setup, const KernelFactory& make_kernel) {
  detail::Graph graph;
  for (const NodeRecord& record : setup.nodes) {
    const bool is_in_system = record.kind == NodeKind::array || record.kind == NodeKind::sweep;
    if (!(is_in_system ? fits_its_system(setup, graph.size()) : has_sound_shape(record))) {
      throw Error(fmt::format("node \"{}\" has an impossible shape", record.name));
    }
    detail::Node node = rebuild_node(setup, record);
    if (!only_steers(record)) {
      node.kernel = make_kernel(graph.size());
    }
    graph.add(std::move(node));
  }
  return graph;
}

detail::Graph rebuild_graph(const detail::RunRecord& setup) {
  return rebuild_graph(setup, [](NodeId /*node*/) { return nullptr; });
}

}  // namespace tagflow::trace
