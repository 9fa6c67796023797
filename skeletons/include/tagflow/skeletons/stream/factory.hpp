#pragma once

#include <tagflow/skeletons/stream/detail/kernel_function.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// Which instructions share what a factory makes.
enum class Sharing : std::uint8_t { node, rank, worker };

/// Stands for the function that `make` will return.
template <Sharing shared_by, class Make>
struct Factory {
  static constexpr Sharing sharing = shared_by;
  using Product = ResultOf<Make>;

  Make make;
};

template <class T>
inline constexpr bool is_factory = false;

template <Sharing sharing, class Make>
inline constexpr bool is_factory<Factory<sharing, Make>> = true;

}  // namespace detail

/// A function that takes nothing or a Firing&, and returns an object, which need not be movable.
template <class Make>
concept ObjectFactory =
    detail::KernelFunction<Make> && std::is_object_v<decltype(detail::call_function(
                                        std::declval<Make&>(), std::declval<Firing&>()))>;

/// Stands for the source, serial stage or sink that `make` returns. Every rank runs `main`, but
/// only the rank that owns the node calls `make`, so this is the place to open a file. No stage or
/// sink is made until every source has been.
template <ObjectFactory Make>
detail::Factory<detail::Sharing::node, Make> deferred(Make make) {
  return {std::move(make)};
}

/// Gives a concurrent stage a function that is costly to make or not thread-safe. Each worker calls
/// `make` on first use, and again only if its own object is held by an instruction that is waiting.
template <class Make>
  requires ObjectFactory<const Make>
detail::Factory<detail::Sharing::worker, Make> per_worker(Make make) {
  return {std::move(make)};
}

/// Like `per_worker`, with one object on each rank. Its instructions take turns, and workers do
/// other things meanwhile.
template <ObjectFactory Make>
detail::Factory<detail::Sharing::rank, Make> per_rank(Make make) {
  return {std::move(make)};
}

}  // namespace tagflow
