#pragma once

// Everything that ranks say to each other about a run. Rank 0 coordinates:
//
//     each rank                       rank 0
//     opens its sources, Ready   ──►
//                                ◄──  Begin, once all are ready and their graphs agree
//     Opened                     ──►
//                                ◄──  Start, for live sources, once every serial node has opened
//     tokens, credits, loans          StopRequest ──► Stop; CancelRequest ──► Cancel
//     Count                      ◄─►  Probe, now and then, to find a stall
//     Usage                      ◄─►  Balance, if there are groups or live streams
//     Saved                      ◄─►  SaveRequest, for each checkpoint
//     Finished, Settled          ──►
//                                ◄──  Close, once every stream has been read to its end
//     Tally                      ──►
//                                ◄──  Outcome
//
// Several threads send and receive, so no rule here relies on messages arriving in order.

#include <tagflow/graph/sendable.hpp>
#include <tagflow/graph/structure.hpp>
#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "clock.hpp"
#include "protocol/array_messages.hpp"
#include "protocol/checkpoint_messages.hpp"
#include "protocol/failure.hpp"
#include "protocol/inspection_messages.hpp"
#include "protocol/timing_messages.hpp"
#include "trace/block.hpp"

namespace tagflow::detail {

inline constexpr Rank coordinator_rank = 0;

/// A message that says nothing but its name.
struct Signal {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

// Tokens, and the credit for them.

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

// Borrowing.

/// Asks for work. It stands until the receiver has some to spare.
struct Want : Signal {};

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

// The beginning, and an early end.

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

/// A serial node has opened, in a run with live sources.
struct Opened : Signal {};

/// Stops the failure's stream, and discards its later ages.
struct Stop {
  Failure failure;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(failure);
  }
};

struct StopRequest : Stop {};

/// Stops every source, or those of one group.
struct Cancel {
  std::optional<GroupId> group{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(group);
  }
};

struct CancelRequest : Signal {};

// Finding a stall.

struct Probe {
  bool wants_waits = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(wants_waits);
  }
};

/// A serial node that cannot go on.
struct Wait {
  NodeId node = 0;
  Age age = 0;
  /// The input that it lacks; none if it lacks credit.
  std::optional<std::uint32_t> input{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, age, input);
  }
};

/// The instructions and messages that a rank has caused, and those that it has dealt with.
struct Count {
  std::uint64_t begun = 0;
  std::uint64_t ended = 0;
  std::vector<Wait> waits{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(begun, ended, waits);
  }
};

// What the run is doing. Any rank may request it, and rank 0 then queries all.

struct StatusRequest : Signal {};
struct StatusQuery : Signal {};

// Traces.

/// Blocks for the file. The sender's next shipment, or its Tally, waits for the Receipt.
struct Shipment {
  std::vector<TraceBlock> blocks{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(blocks);
  }
};

struct Receipt : Signal {};

// The end.

/// A sink, or the head of a later stream, has had all of its input.
struct Finished {
  NodeId reader = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(reader);
  }
};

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

struct NodeTime {
  TraceTime kernel = 0;
  TraceTime dispatch = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kernel, dispatch);
  }
};

struct Totals {
  std::uint64_t ages = 0;
  bool cancelled = false;
  std::uint64_t recovered = 0;
  std::vector<InstructionCount> instructions{};
  /// By NodeId, if the `stats` option asks for them.
  std::vector<NodeTime> times{};
  // By node, for those that have something to tell.
  std::map<NodeId, LiveReport> live{};
  std::map<NodeId, DeadlineReport> races{};
  std::vector<GroupReport> groups{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ages, cancelled, recovered, instructions, times, live, races, groups);
  }
};

/// What one rank did in a run.
struct Tally {
  Totals totals;
  /// The first that it knows of in each stream.
  std::vector<Failure> failures{};
  std::optional<Usage> usage{};
  /// Those that its nodes have made at their ends.
  Snapshots snapshots{};
  std::vector<Dump> dumps{};
  std::map<NodeId, std::string> discrepancies{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(totals, failures, usage, snapshots, dumps, discrepancies);
  }
};

struct Outcome {
  Totals totals;
  std::optional<Failure> failure{};
  /// What waited for what, if the run stalled.
  std::vector<Wait> stalls{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(totals, failure, stalls);
  }
};

using Message = std::variant<TokenHeader, EndToken, Credit, KernelsWaiting, Consumed, Horizon, Want,
                             Loan, Repayment, Delivery, Reports, Decrees, Ready, Departure, Begin,
                             Stop, StopRequest, Cancel, CancelRequest, Probe, Count, Shipment,
                             Receipt, Finished, Close, Tally, Outcome, Opened, Start, Arrival,
                             Settled, Balance, Usage, SaveRequest, Saved, StoreRequest, StoreReply,
                             Recheck, Rechecked, StatusRequest, StatusQuery, RankStatus>;

struct Letter {
  Rank to = 0;
  Message message;
};

}  // namespace tagflow::detail
