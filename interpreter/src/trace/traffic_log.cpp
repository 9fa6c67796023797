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
  const std::scoped_lock lock(mutex_);
  if (!journal_.make_room(5 * longest_varint)) {
    return;
  }
  VarintWriter writer = journal_.writer();
  writer.byte(EventKind::credit_wait);
  writer.byte(shortage);
  writer.number(head);
  writer.number(age);
  write_period(writer, start, now());
  journal_.commit(writer);
}

}  // namespace tagflow::detail
