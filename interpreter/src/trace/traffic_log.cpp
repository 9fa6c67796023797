#include "trace/traffic_log.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {
namespace {

void write_period(VarintWriter& writer, TraceTime start, TraceTime end) {
  writer.difference(static_cast<std::uint64_t>(start), 0);
  writer.number(static_cast<std::uint64_t>(std::max<TraceTime>(end - start, 0)));
}

}  // namespace

void TrafficLog::add(const LoggedTransfer& transfer) {
  const std::scoped_lock lock(mutex_);
  if (!journal_.make_room((10 + transfer.makers.size()) * longest_varint)) {
    return;
  }
  VarintWriter writer = journal_.writer();
  writer.byte(EventKind::transfer);
  writer.byte(transfer.kind);
  writer.number(static_cast<std::uint64_t>(transfer.from));
  write_period(writer, transfer.left, transfer.arrived);
  writer.number(static_cast<std::uint64_t>(std::max<TraceTime>(now() - transfer.arrived, 0)));
  writer.number(transfer.bytes);
  writer.number(transfer.node);
  writer.number(transfer.age);
  writer.number(transfer.makers.size());
  Stamp before = 0;
  for (const Stamp maker : transfer.makers) {
    writer.difference(maker, std::exchange(before, maker));
  }
  journal_.commit(writer);
}

void TrafficLog::add_credit_wait(NodeId head, Shortage shortage, Age age, TraceTime start) {
  add_period(EventKind::credit_wait, static_cast<std::uint8_t>(shortage), head, age, start, now());
}

void TrafficLog::add_incident(IncidentKind kind, NodeId node, Age age, TraceTime start,
                              TraceTime end) {
  add_period(EventKind::incident, static_cast<std::uint8_t>(kind), node, age, start, end);
}

void TrafficLog::add_device_work(NodeId node, Age age, const DeviceWork& work) {
  constexpr std::size_t longest_name = 256;
  const std::scoped_lock lock(mutex_);
  if (!journal_.make_room((8 * longest_varint) + (2 * longest_name))) {
    return;
  }
  const std::chrono::nanoseconds since_start = Clock::now() - work.start;
  const TraceTime start = now() - since_start.count();
  VarintWriter writer = journal_.writer();
  writer.byte(EventKind::device_work);
  writer.byte(work.action);
  writer.number(node);
  writer.number(age);
  write_period(writer, start, start + std::chrono::nanoseconds(work.end - work.start).count());
  writer.number(work.amount);
  writer.text(work.device.substr(0, longest_name));
  writer.text(work.subject.substr(0, longest_name));
  journal_.commit(writer);
}

void TrafficLog::add_period(EventKind event, std::uint8_t kind, NodeId node, Age age,
                            TraceTime start, TraceTime end) {
  const std::scoped_lock lock(mutex_);
  if (!journal_.make_room(5 * longest_varint)) {
    return;
  }
  VarintWriter writer = journal_.writer();
  writer.byte(event);
  writer.byte(kind);
  writer.number(node);
  writer.number(age);
  write_period(writer, start, end);
  journal_.commit(writer);
}

}  // namespace tagflow::detail
