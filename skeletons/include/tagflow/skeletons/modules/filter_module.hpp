#pragma once

#include <tagflow/skeletons/filters/filter_graph.hpp>
#include <tagflow/skeletons/modules/module.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

namespace tagflow::filters {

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
    if (surplus() == 0) {
      surplus_ = process(input, std::as_writable_bytes(output));
      if (surplus_.data() == output.data()) {
        return std::exchange(surplus_, {}).size();
      }
    } else {
      add_to_surplus(input);
    }
    const std::size_t count = std::min(surplus(), output.size());
    std::copy_n(surplus_.begin(), count, output.begin());
    surplus_ = surplus_.slice(count, surplus() - count);
    return count;
  }

  /// The same, with the outputs in memory of their own.
  Items<Out> call(std::span<const In> input) {
    if (surplus() == 0) {
      return process(input, {});
    }
    add_to_surplus(input);
    return std::exchange(surplus_, {});
  }

  /// How many outputs have been kept. A call with no input fetches them, even after the end.
  std::size_t surplus() const noexcept { return surplus_.size(); }

  Report finish() { return module_.finish(); }
  void cancel() { module_.cancel(); }

 private:
  Items<Out> process(std::span<const In> input, std::span<std::byte> destination) {
    return module_.call({Items<In>::adopt(input, nullptr), destination});
  }

  void add_to_surplus(std::span<const In> input) {
    if (!input.empty()) {
      surplus_ = Items<Out>(concatenate(surplus_.raw(), process(input, {}).raw()));
    }
  }

  Module<detail::filters::Order<In>, Items<Out>> module_;
  Items<Out> surplus_;
};

}  // namespace tagflow::filters
