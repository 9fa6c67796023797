#pragma once

#include <tagflow/graph/piece.hpp>
#include <tagflow/graph/shapes.hpp>
#include <tagflow/graph/value.hpp>

#include <memory>
#include <mutex>

namespace tagflow::detail {

using SharedPieces = PooledVector<std::shared_ptr<const Piece>>;

/// A whole generation, which the first instruction that needs it puts together.
struct WholeGeneration {
  std::once_flag once;
  Piece piece;
};

/// What one fetch has to read from.
struct Supply {
  /// Where they are `endless`, the pieces show as much of them as is needed.
  Point extents{};
  /// The newest last.
  SharedPieces pieces{};
  /// Null if the fetch has subscripts.
  std::shared_ptr<WholeGeneration> whole{};
};

/// The elements that consecutive instances have added to a set.
struct Chunk {
  Point first_instance{};
  Buffer elements{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(first_instance, elements);
  }
};

/// Which kinds of store have been made.
struct Marks {
  bool ordinary = false;
  bool final = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ordinary, final);
  }
};

inline Marks& operator|=(Marks& marks, const Marks& more) {
  return marks = {marks.ordinary || more.ordinary, marks.final || more.final};
}

/// What the instances have put through one store.
/// Checkpoints store this, with all its members.
struct Harvest {
  PooledVector<Piece> pieces{};
  PooledVector<Chunk> chunks{};
  /// What several instances have stored to, within one piece.
  Region twice{};
  Marks marks{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pieces, chunks, twice, marks);
  }
};

/// One instruction of a sweep node. Its kernel's only input is a pointer to this, and it gives its
/// results here too.
struct SweepTask {
  Ages ages{};
  Box instances{};
  /// By fetch.
  PooledVector<Supply> supplies{};
  /// The stream's item that it takes, or gives.
  Value item{};

  /// By store.
  PooledVector<Harvest> harvests{};
  /// A source has said that it has no later age.
  bool is_last = false;
  /// If the kernel throws, the first instance that did.
  Point failed_instance{};
};

}  // namespace tagflow::detail
