#pragma once

#include <tagflow/skeletons/filters/filter_graph.hpp>
#include <tagflow/skeletons/modules/module.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <deque>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tagflow {

/// A filter graph inside a host program, which calls it on its own buffers. Each call goes on with
/// the stream where the last one stopped, and gives all the outputs that have become possible.
///
/// Module's rules hold, but only one thread at a time may call it. To push and pull instead, use a
/// `Module<Items<In>, Items<Out>>`.
template <std::copy_constructible In, std::copy_constructible Out>
class FilterModule {
 public:
  FilterModule(Runtime& runtime, const FilterGraph<In, Out>& graph,
               const std::optional<Group>& group = std::nullopt)
      : module_(runtime, graph, group) {}

  bool is_host() const noexcept { return module_.is_host(); }

  /// Reads `input` where it lies, and writes the outputs straight to `output`, which must not
  /// overlap it. Returns how many there are. Any that do not fit are kept, and come first in the
  /// next call.
  std::size_t call(std::span<const In> input, std::span<Out> output)
    requires std::copyable<Out>
  {
    const std::size_t written = take_surplus(output);
    const std::span<Out> room = output.subspan(written);
    Items<Out> results =
        module_.call({Items<In>::adopt(input, nullptr), std::as_writable_bytes(room)});
    if (results.data() == room.data()) {
      return written + results.size();
    }
    surplus_.push_back(std::move(results));
    return written + take_surplus(room);
  }

  /// The same, with the outputs in memory of their own.
  Items<Out> call(std::span<const In> input) {
    Items<Out> results = module_.call({Items<In>::adopt(input, nullptr)});
    if (surplus_.empty()) {
      return results;
    }
    surplus_.push_back(std::move(results));
    std::vector<Out> all;
    for (const Items<Out>& items : std::exchange(surplus_, {})) {
      std::ranges::copy(items, std::back_inserter(all));
    }
    return Items<Out>(std::move(all));
  }

  /// How many outputs have been kept for the next call. One with no input fetches them.
  std::size_t surplus() const noexcept {
    std::size_t count = 0;
    for (const Items<Out>& items : surplus_) {
      count += items.size();
    }
    return count;
  }

  Report finish() { return module_.finish(); }
  void cancel() { module_.cancel(); }

 private:
  std::size_t take_surplus(std::span<Out> output) {
    std::size_t written = 0;
    for (; !surplus_.empty(); surplus_.pop_front()) {
      Items<Out>& items = surplus_.front();
      const std::size_t count = std::min(items.size(), output.size() - written);
      std::copy_n(items.begin(), count, output.subspan(written).begin());
      written += count;
      if (count < items.size()) {
        items = items.slice(count, items.size() - count);
        break;
      }
    }
    return written;
  }

  Module<detail::filters::Order<In>, Items<Out>> module_;
  std::deque<Items<Out>> surplus_;
};

}  // namespace tagflow
