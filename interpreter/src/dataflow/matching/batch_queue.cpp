#include "dataflow/matching/batch_queue.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

void BatchQueue::add(std::uint64_t number, Batch&& batch) {
  if (entries_.empty() || entries_.back().number < number) {
    entries_.push_back({number, std::move(batch)});
  } else {
    const auto place = std::ranges::lower_bound(entries_, number, {}, &Entry::number);
    entries_.insert(place, {number, std::move(batch)});
  }
}

std::uint64_t BatchQueue::count_next() {
  const auto end_of = [](const Entry& entry) { return entry.number + entry.batch.values.size(); };
  checked_ = std::max(checked_, taken_);
  for (auto entry = std::ranges::upper_bound(entries_, checked_, {}, end_of);
       entry != entries_.end() && entry->number <= checked_; ++entry) {
    checked_ = end_of(*entry);
  }
  return checked_ - taken_;
}

Values BatchQueue::take(std::size_t count) {
  Values& first = entries_.front().batch.values;
  if (count < first.size()) {
    Values some = moved_from(front().first(count));
    drop(count);
    return some;
  }
  Values all = std::move(first);
  entries_.pop_front();
  taken_ += count;
  return all;
}

void BatchQueue::drop(std::size_t count) {
  taken_ += count;
  offset_ += count;
  if (offset_ == entries_.front().batch.values.size()) {
    entries_.pop_front();
    offset_ = 0;
  }
}

}  // namespace tagflow::detail
