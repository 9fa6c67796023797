#include "trace/model/stand_in_graph.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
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

detail::Node rebuild_node(const detail::RunRecord& setup, const NodeRecord& record) {
  detail::Node node{.name = record.name,
                    .kind = record.kind,
                    .exclusive = record.exclusive,
                    .numbering = record.numbering,
                    .light = record.light,
                    .lazy = record.lazy,
                    .parts = stand_in_parts,
                    .folds = record.folds};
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
    if (!has_sound_shape(record)) {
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
