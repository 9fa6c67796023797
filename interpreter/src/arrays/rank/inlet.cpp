#include "arrays/rank/inlet.hpp"

#include <tagflow/graph/value_type.hpp>

#include <utility>

namespace tagflow::detail {

void Inlet::offer(Batch&& batch, Effects& effects) {
  lane_.offer(std::move(batch));
  settle(effects);
}

void Inlet::offer_end(Age ages, Effects& effects) {
  lane_.offer_end(ages);
  settle(effects);
}

std::optional<Value> Inlet::take(Effects& effects) {
  if (!lane_.has_next()) {
    return std::nullopt;
  }
  Value item = std::move(lane_.take(1).front());
  bytes_ = token_bytes(*layout_.graph()[Port{node_}].type, item);
  settle(effects);
  return item;
}

void Inlet::close(Effects& effects) {
  is_closed_ = true;
  settle(effects);
}

/// Drops what is no item, and tells the stream's head how far it has been read.
void Inlet::settle(Effects& effects) {
  const auto is_of_use = [this](const Value& token) {
    return !is_closed_ && (token.has_value() || token.is_discarded());
  };
  lane_.drop_before(first_needed_);
  while (lane_.has_next() && !is_of_use(lane_.front().front())) {
    lane_.drop(1);
  }
  if (reported_ != lane_.consumed() || is_closed_) {
    reported_ = lane_.consumed();
    const Consumed consumed{.stream = layout_.stream_of({node_}),
                            .reader = {node_},
                            .ages = reported_,
                            .bytes = bytes_,
                            .closed = is_closed_};
    effects.letters.push_back({layout_.rank_of_head(consumed.stream), consumed});
  }
  if (is_closed_ && lane_.is_exhausted() && !std::exchange(is_finished_, true)) {
    effects.letters.push_back({coordinator_rank, Finished{node_}});
  }
}

}  // namespace tagflow::detail
