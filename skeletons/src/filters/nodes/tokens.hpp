#pragma once

// What passes between the nodes of a filter graph. Whatever points into this rank's memory is left
// behind when a token is sent.

#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/filters/detail/boundary.hpp>

#include <cstddef>
#include <memory>
#include <span>

#include "filters/running/runner.hpp"
#include "filters/running/stretch.hpp"

namespace tagflow::detail::filters {

/// Lets items of this type be received in this process.
void register_type(const ElementType& type);

// These name the type too.
void save(ParcelWriter& writer, const RawItems& items);
void load(ParcelReader& reader, RawItems& items);

/// The next items of one tape.
struct Portion {
  RawItems items{};
  /// If set, they are its last, and any that follow are to be ignored.
  Fault fault{};
  /// Where they lie, while more are being added.
  std::shared_ptr<Tape> growing{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(items, fault);
  }
};

using Portions = PooledVector<Portion>;

/// What one chunk of input has come to, between two segments.
struct Bundle {
  /// By slot.
  Portions portions{};
  /// For the last segment's output.
  std::span<std::byte> destination{};

  std::size_t byte_size() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(portions);
  }
};

/// Some extents of a stateless segment's outputs, and all that they are computed from.
struct Block {
  Stretches inputs{};
  Extents outputs{};
  /// Where each output belongs, if that is known. Each is part of the tape of that number.
  PooledVector<std::span<std::byte>> rooms{};
  Portions owners{};

  std::size_t byte_size() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(inputs, outputs);
  }
};

/// A bundle that lacks the outputs of a block, unless that has none.
struct Task {
  Bundle bundle{};
  Block block{};

  std::size_t byte_size() const { return bundle.byte_size() + block.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bundle, block);
  }
};

/// What a block has come to.
struct Yield {
  Bundle outputs{};
  double seconds_an_iteration = 0;

  std::size_t byte_size() const { return outputs.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(outputs, seconds_an_iteration);
  }
};

/// The first segment takes the user's own tokens through `read`. For the others that is null.
Bundle take_bundle(Value& token, Chunk (*read)(const Value& token));

/// What `segment` passes on of it.
Bundle keep_slots(const Bundle& bundle, const Segment& segment);

/// An empty tape for an output of `segment`, which lies in `destination` if it can.
std::shared_ptr<Tape> make_output_tape(const Segment& segment, std::size_t output,
                                       std::span<std::byte> destination);

}  // namespace tagflow::detail::filters
