#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/value.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tagflow::detail {

/// A node's code, with its types erased. Every rank has its own copy, which serves one run.
/// Whatever `open`, `fire` or `finish` throws fails that run.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  /// Called first, on every rank. `Firing::worker` will stay below `threads`.
  virtual void prepare(int /*threads*/) {}

  /// Called once before a serial node's first firing, on the rank that owns it.
  virtual void open() {}

  /// How many items an opened source expects to give.
  virtual std::optional<std::uint64_t> length() { return std::nullopt; }

  /// Appends one value to `outputs`, except that a sink appends none, a source appends none once
  /// it has ended, and a scatter appends any number. A gather's inputs are all the parts.
  /// Only a serial or exclusive node is never fired twice at once.
  virtual void fire(std::span<Value> inputs, std::vector<Value>& outputs, Firing& firing) = 0;

  /// Called once on an opened serial node when its stream has ended, also after a failure. The
  /// firing's age is the stream's length.
  virtual void finish(Firing& /*firing*/) {}
};

}  // namespace tagflow::detail
