#pragma once

// The messages that carry tokens, the credit for them, and loans.

#include <tagflow/graph/sendable.hpp>
#include <tagflow/graph/structure.hpp>

#include <cstdint>
#include <limits>

#include "clock.hpp"
#include "trace/format.hpp"

namespace tagflow::detail {

/// A batch of a node's output, for the consumers on the receiving rank. Its values follow in the
/// parcel.
struct TokenHeader {
  Outlet producer;
  Age age = 0;
  std::uint64_t items = 1;
  Rank home = 0;
  Clock::time_point due = never;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(producer, age, items, home, due);
  }
};

/// Tells a serial node that an input's stream has `ages` ages, and that a serial node before that
/// input is done.
struct EndToken {
  Port port;
  Age ages = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(port, ages);
  }
};

/// Tells a stream's head that a batch of tokens, the largest of `bytes`, has left its home, which
/// is the sender.
struct Credit {
  StreamId stream = 0;
  Age age = 0;
  std::uint64_t items = 1;
  std::uint64_t bytes = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(stream, age, items, bytes);
  }
};

/// Tells a stream's head how many of its kernels wait on the sender, and so hold no worker there.
struct KernelsWaiting {
  StreamId stream = 0;
  int count = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(stream, count);
  }
};

/// Tells a stream's head that `reader` is done with `ages` ages, which lately held up to `bytes`.
struct Consumed {
  StreamId stream = 0;
  Port reader{};
  Age ages = 0;
  std::uint64_t bytes = 0;
  /// The reader wants no more, and drops what still comes.
  bool closed = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(stream, reader, ages, bytes, closed);
  }
};

inline constexpr Age no_horizon = std::numeric_limits<Age>::max();

/// Tells every rank to hold back a stream's ages from `age` on. They were opened while its items
/// were small, and would now break the byte budget. Of several, the highest `number` counts.
struct Horizon {
  StreamId stream = 0;
  Age age = no_horizon;
  std::uint64_t number = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(stream, age, number);
  }
};

/// An instruction for the receiver to follow to its end. Its inputs follow in the parcel.
struct Loan {
  /// Who gets the result, under which number: the sender, unless that has only passed the loan on.
  Rank creditor = 0;
  std::uint64_t number = 0;
  NodeId node = 0;
  Tag tag;
  std::uint64_t items = 1;
  /// In a traced run, the firing that opened the tag's innermost context.
  Stamp context = 0;
  /// The age's deadline, and the end of any race that the instruction is in.
  Clock::time_point due = never;
  Clock::time_point wanted_until = never;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(creditor, number, node, tag, items, context, due, wanted_until);
  }
};

/// The results of some of a loan's items, whose values follow in the parcel.
struct Repayment {
  std::uint64_t number = 0;
  /// How many of the loan's items come before these.
  std::uint64_t offset = 0;
  std::uint64_t items = 1;
  /// What an item has taken, on average.
  Clock::duration work{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(number, offset, items, work);
  }
};

}  // namespace tagflow::detail
