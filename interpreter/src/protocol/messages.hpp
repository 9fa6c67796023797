#pragma once

// Everything that ranks say to each other about a run. Rank 0 coordinates:
//
//     each rank                       rank 0
//     opens its sources, Ready   ──►
//                                ◄──  Begin, once all are ready and their graphs agree
//     tokens, credits, ends           StopRequest ──► Stop, on a failure or a cancellation
//     SinkFinished               ──►
//                                ◄──  Close, once every sink has finished
//     Tally                      ──►
//                                ◄──  Outcome
//
// Several threads send and receive, so no rule here relies on messages arriving in order.

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/sendable.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>
#include <vector>

#include "protocol/failure.hpp"

namespace tagflow::detail {

inline constexpr Rank coordinator_rank = 0;
inline constexpr Age no_age = std::numeric_limits<Age>::max();

/// A message that says nothing but its name.
struct Signal {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

/// A node's output for the consumers on the receiving rank. Its value follows in the parcel.
struct TokenHeader {
  NodeId producer = 0;
  Age age = 0;
  Rank home = 0;
  bool discarded = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(producer, age, home, discarded);
  }
};

/// Tells a serial node that its stream has `ages` ages, and that a serial node before it is done.
struct EndToken {
  NodeId node = 0;
  Age ages = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, ages);
  }
};

/// Tells a source that a token of `bytes` has left the age's home, which is the sender.
struct Credit {
  NodeId source = 0;
  Age age = 0;
  std::uint64_t bytes = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(source, age, bytes);
  }
};

/// Tells a source that `sink` has consumed its first `ages` ages, the last of `bytes`.
struct Consumed {
  NodeId sink = 0;
  Age ages = 0;
  std::uint64_t bytes = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sink, ages, bytes);
  }
};

struct Ready {
  std::uint64_t fingerprint = 0;
  bool failed = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(fingerprint, failed);
  }
};

/// Sent in place of Ready, for this run and all later ones, by a runtime that is being destroyed.
struct Departure : Signal {};

struct Begin : Signal {};

/// Stops the sources, and discards the ages from `discard_from` on.
struct Stop {
  Age discard_from = no_age;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(discard_from);
  }
};

struct StopRequest : Stop {};
struct SinkFinished : Signal {};
struct Close : Signal {};

struct InstructionCount {
  NodeId node = 0;
  Rank rank = 0;
  std::uint64_t count = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, rank, count);
  }
};

/// What one rank did in a run.
struct Tally {
  std::uint64_t ages = 0;
  bool cancelled = false;
  std::vector<InstructionCount> instructions{};
  std::optional<Failure> failure{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ages, cancelled, instructions, failure);
  }
};

/// The sum of all tallies.
struct Outcome : Tally {};

using Message = std::variant<TokenHeader, EndToken, Credit, Consumed, Ready, Departure, Begin, Stop,
                             StopRequest, SinkFinished, Close, Tally, Outcome>;

/// What every parcel starts with.
struct Header {
  std::uint64_t run = 0;
  Message message;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(run, message);
  }
};

struct Letter {
  Rank to = 0;
  Message message;
};

}  // namespace tagflow::detail
