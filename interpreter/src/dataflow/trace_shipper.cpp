#include "dataflow/trace_shipper.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tagflow::detail {
namespace {

constexpr std::size_t most_bytes_a_shipment = std::size_t{4} << 20;

/// A killed run loses about so much. Rank 0 gets no more than a shipment a millisecond.
Clock::duration shipping_period(int ranks) {
  return std::chrono::milliseconds(std::max(100, ranks));
}

}  // namespace

TraceShipper::TraceShipper(const Layout& layout, Recorder& recorder,
                           std::optional<RunTrace> destination)
    : recorder_(recorder),
      destination_(std::move(destination)),
      period_(shipping_period(layout.ranks())) {}

void TraceShipper::begin() {
  const std::scoped_lock lock(mutex_);
  has_begun_ = true;
}

void TraceShipper::tick(Clock::time_point now, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  give_receipts(effects);
  if (!has_begun_ || is_closed_ || awaits_receipt_) {
    return;
  }
  if (now >= next_collection_) {
    next_collection_ = now + period_;
    collect();
    unshipped_.push_back(recorder_.status());
  } else if (recorder_.is_filling_up()) {
    collect();
  }
  ship(effects);
}

void TraceShipper::close(Tally tally, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  tally_ = std::move(tally);
  collect();
  unshipped_.push_back(recorder_.status());
  ship(effects);
}

void TraceShipper::on(Rank sender, const Shipment& shipment, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  for (const TraceBlock& block : shipment.blocks) {
    if (destination_) {
      destination_->file->append(destination_->run, block);
    }
  }
  owed_receipts_.push_back(sender);
  give_receipts(effects);
}

void TraceShipper::on(Rank /*sender*/, const Receipt& /*receipt*/, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  awaits_receipt_ = false;
  ship(effects);
}

void TraceShipper::collect() {
  std::ranges::move(recorder_.collect(), std::back_inserter(unshipped_));
}

void TraceShipper::ship(Effects& effects) {
  if (awaits_receipt_) {
    return;
  }
  Shipment shipment;
  for (std::size_t bytes = 0; !unshipped_.empty() && bytes < most_bytes_a_shipment;) {
    bytes += unshipped_.front().content.size();
    shipment.blocks.push_back(std::move(unshipped_.front()));
    unshipped_.pop_front();
  }
  if (!shipment.blocks.empty()) {
    awaits_receipt_ = true;
    effects.letters.push_back({coordinator_rank, std::move(shipment)});
  } else if (std::optional<Tally> tally = std::exchange(tally_, std::nullopt)) {
    effects.letters.push_back({coordinator_rank, std::move(*tally)});
  }
}

void TraceShipper::give_receipts(Effects& effects) {
  if (owed_receipts_.empty() || (destination_ && !destination_->file->has_room())) {
    return;
  }
  for (const Rank rank : std::exchange(owed_receipts_, {})) {
    effects.letters.push_back({rank, Receipt{}});
  }
}

}  // namespace tagflow::detail
