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

#include <concepts>
#include <cstdint>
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
#include "protocol/token_messages.hpp"
#include "protocol/totals.hpp"
#include "trace/block.hpp"

namespace tagflow::detail {

inline constexpr Rank coordinator_rank = 0;

/// A message that says nothing but its name.
struct Signal {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

// Borrowing.

/// Asks for work. It stands until the receiver has some to spare.
struct Want : Signal {};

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

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// The stall detector must not see its own messages, or those that only look on, as work.
inline bool is_counted(const Message& message) {
  const auto is_work = []<class Kind>(const Kind& /*content*/) {
    return !OneOf<Kind, Probe, Count, Shipment, Receipt, Balance, Usage, SaveRequest, Saved,
                  StatusRequest, StatusQuery, RankStatus>;
  };
  return std::visit(is_work, message);
}

struct Letter {
  Rank to = 0;
  Message message;
};

}  // namespace tagflow::detail
