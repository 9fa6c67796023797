#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace tagflow {

template <class T, detail::Mode mode = detail::whole_program>
class Stream;

namespace detail {

/// A handle on the wire, or nothing after a sink.
template <Mode mode, class T>
auto stream_from(const std::shared_ptr<Graph>& graph, Wire<T> wire) {
  if constexpr (!std::same_as<T, AfterSink>) {
    return Stream<T, mode>(graph, wire);
  }
}

/// The library's own way into a Stream.
struct StreamAccess {
  /// Only an expiring handle gives its items away.
  template <class T, Mode mode>
  static Wire<T> wire(Stream<T, mode>&& stream) {
    return stream.wire_;
  }

  template <class T, Mode mode>
  static Wire<const T> wire(const Stream<T, mode>& stream) {
    return {stream.wire_.producer};
  }

  template <class T, Mode mode>
  static const std::shared_ptr<Graph>& graph(const Stream<T, mode>& stream) {
    if (stream.graph_->size() == 0) {
      throw Error("this stream's graph has been run, and cannot be added to");
    }
    return stream.graph_;
  }
};

template <class T>
inline constexpr bool is_stream = false;

template <class T, Mode mode>
inline constexpr bool is_stream<Stream<T, mode>> = true;

template <class T, Mode mode>
constexpr Mode mode_of(const Stream<T, mode>* /*stream*/) {
  return mode;
}

template <class Handle>
inline constexpr Mode stream_mode = mode_of(static_cast<std::remove_cvref_t<Handle>*>(nullptr));

}  // namespace detail

/// A handle on the items of type T at one point of a graph that is being built. Any number of steps
/// may be attached to it; they then share each item, and T is const for them. `mode` is for
/// the library's own use.
template <class T, detail::Mode mode>
class Stream {
 public:
  /// For the library's own use.
  Stream(std::shared_ptr<detail::Graph> graph, detail::Wire<T> wire)
      : graph_(std::move(graph)), wire_(wire) {}

  // A move is a copy, so that a handle is never left empty.
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;

  /// The same stream, for steps that only read its items, even once the handle is moved or
  /// returned.
  Stream<const T, mode> read_only() const { return {graph_, {wire_.producer}}; }

 private:
  friend detail::StreamAccess;

  std::shared_ptr<detail::Graph> graph_;
  detail::Wire<T> wire_;
};

template <class T>
concept StreamHandle = detail::is_stream<std::remove_cvref_t<T>>;

/// Attaches a skeleton or a bare function to `stream`. Returns the Stream of its results, or
/// nothing if it ends in a sink.
///
/// After a named handle, the step reads the items, which others may too. After a temporary or a
/// `std::move`, it gets them to keep, and must be their only reader.
template <StreamHandle Handle, class Part>
auto operator|(Handle&& stream, Part part) {
  constexpr detail::Mode mode = detail::stream_mode<Handle>;
  const std::shared_ptr<detail::Graph> graph = detail::StreamAccess::graph(stream);
  const auto input = detail::StreamAccess::wire(std::forward<Handle>(stream));
  return detail::stream_from<mode>(
      graph, detail::lower<mode>(detail::as_skeleton(std::move(part)), *graph, input));
}

}  // namespace tagflow
