#pragma once

#include <tagflow/graph/offloading.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trace/records.hpp"

namespace tagflow::trace {

using detail::CallOutcome;
using detail::DeviceAction;
using detail::IncidentKind;
using detail::NodeId;
using detail::NodeKind;
using detail::NodeRecord;
using detail::NoteKind;
using detail::Shortage;
using detail::TransferKind;

/// Nanoseconds. A moment counts from the run's first event, and so is never negative.
using Time = std::int64_t;

constexpr double seconds(Time time) {
  return static_cast<double>(time) / 1e9;
}

/// A place in `TracedRun::firings`.
using FiringId = std::uint32_t;
inline constexpr FiringId no_firing = std::numeric_limits<FiringId>::max();

/// One call of a kernel, or one that was skipped. `fireable <= start <= end`.
struct Call {
  Time fireable = 0;
  Time start = 0;
  Time end = 0;
  Age age = 0;
  /// Its index in the innermost context, if it has one. For a sweep, how many instances it had.
  std::uint64_t index = 0;
  /// The firing of the scatter that opened that context.
  FiringId context = no_firing;
  NodeId node = 0;
  /// A place in `TracedRun::threads`.
  std::uint32_t thread = 0;
  std::uint32_t first_input = 0;
  /// The interpreter's time straight after it, for routing, matching and packing. Of a batch, the
  /// last firing has it all.
  std::uint32_t dispatch = 0;
  CallOutcome outcome = CallOutcome::returned;
};

/// A token that a firing was given.
struct Token {
  /// None if its record was lost or not selected, or if it is the gap for an item that a live
  /// stream has dropped or missed. A maker ends before its token's consumer starts.
  FiringId maker = no_firing;
  /// A `detail::InputContent`, which stops growing at 4 GiB.
  std::uint32_t content = 0;
};

/// A thread that has fired something. Those from a rank's count of workers on are standbys.
struct Thread {
  Rank rank = 0;
  int number = 0;
  /// Its firings lie together, in the order of their ends. One that waited overlaps others.
  FiringId first = 0;
  FiringId end = 0;
};

struct Note {
  FiringId firing = 0;
  NoteKind kind = NoteKind::label;
  /// Within the firing. Of time off the processor only the length is known, and it ends the firing.
  Time start = 0;
  Time end = 0;
  /// For a label or a span. It may hold any bytes.
  std::string text{};
};

/// A parcel of tokens from one rank to another. `left <= arrived`.
struct Transfer {
  TransferKind kind = TransferKind::tokens;
  Rank from = 0;
  Rank to = 0;
  /// When its packing began, and when its unpacking did.
  Time left = 0;
  Time arrived = 0;
  Time unpacking = 0;
  std::uint64_t bytes = 0;
  /// The node whose output it is, or for a loan, the node that is to fire.
  NodeId node = 0;
  /// That of its first token.
  Age age = 0;
  /// Of each token.
  std::vector<FiringId> makers{};
};

struct CreditWait {
  NodeId head = 0;
  Shortage shortage = Shortage::ages;
  /// The age that it could not open.
  Age age = 0;
  Time start = 0;
  Time end = 0;
};

/// Something that has to do with a deadline. Its kind says what its node and its times are.
struct Incident {
  IncidentKind kind = IncidentKind::in_time;
  NodeId node = 0;
  Rank rank = 0;
  Age age = 0;
  Time start = 0;
  Time end = 0;
};

/// A device as one rank sees it. Ranks that share a device have one of these each.
struct Device {
  Rank rank = 0;
  /// It may hold any bytes.
  std::string name{};
};

/// One upload, launch, download or fill. It may lie outside the firings of its node and age, since
/// an array is downloaded whenever it is read.
struct DeviceCommand {
  Time start = 0;
  Time end = 0;
  Age age = 0;
  /// The work-items of a launch, and otherwise bytes.
  std::uint64_t amount = 0;
  NodeId node = 0;
  /// A place in `TracedRun::devices`.
  std::uint32_t device = 0;
  /// A place in `TracedRun::device_subjects`.
  std::uint32_t subject = 0;
  DeviceAction action = DeviceAction::launch;
};

/// One run of a trace. The reader has checked that every number in it names something that exists.
struct TracedRun {
  /// Its place among the file's runs, from 0, and how many those are.
  std::size_t number = 0;
  std::size_t runs = 1;
  detail::RunRecord setup{};
  /// Of the graph in `setup`.
  detail::Structure structure{};
  /// By rank.
  std::vector<detail::StatusRecord> statuses{};
  /// None if it was killed, or is still going on.
  std::optional<detail::EndRecord> ending{};
  /// The time that it covers: all of the run, or that of the selected ages.
  Time start = 0;
  Time end = 0;

  /// By rank and number.
  std::vector<Thread> threads{};
  std::vector<Call> firings{};
  std::vector<Token> inputs{};
  /// By firing.
  std::vector<Note> notes{};
  /// By arrival.
  std::vector<Transfer> transfers{};
  /// By start.
  std::vector<CreditWait> credit_waits{};
  /// By end.
  std::vector<Incident> incidents{};

  /// Those that have done something, by rank.
  std::vector<Device> devices{};
  /// The names of what was launched, copied or filled, each once. They may hold any bytes.
  std::vector<std::string> device_subjects{};
  /// By start.
  std::vector<DeviceCommand> device_commands{};
};

/// In the order of the node's inputs. A gather has one for each part, and a fold its total and one.
/// A sweep has some of the pieces that each fetch read.
std::span<const Token> inputs_of(const TracedRun& run, FiringId firing);

std::span<const Note> notes_of(const TracedRun& run, FiringId firing);

/// Empty if it has none.
std::string_view label_of(const TracedRun& run, FiringId firing);

/// The length of the firing's notes of one kind.
Time noted_time(const TracedRun& run, FiringId firing, NoteKind kind);

/// Takes as long as the tag is deep.
Tag tag_of(const TracedRun& run, FiringId firing);

/// The tag with no more than its innermost 16 levels, or for a firing that has none, what it did.
std::string spell_tag(const TracedRun& run, FiringId firing);

/// Zero for a gap.
inline std::uint64_t bytes_of(const Token& token) {
  constexpr auto first_size = static_cast<std::uint32_t>(detail::InputContent::first_size);
  return token.content >= first_size ? token.content - first_size : 0;
}

inline Rank rank_of(const TracedRun& run, FiringId firing) {
  return run.threads[run.firings[firing].thread].rank;
}

/// What it adds to its node's count.
inline std::uint64_t count_of(const TracedRun& run, const Call& call) {
  if (call.outcome != CallOutcome::returned) {
    return 0;
  }
  return run.setup.nodes[call.node].kind == NodeKind::sweep ? call.index : 1;
}

/// Whether it is one of a node's instructions, and not its opening, finishing or running out.
inline bool has_tag(const Call& call) {
  return call.outcome != CallOutcome::opened && call.outcome != CallOutcome::finished &&
         call.outcome != CallOutcome::ran_out;
}

/// Whether its kernel was not called: for a gap in its inputs, a failure or a deadline.
inline bool is_skipped(const Call& call) {
  return call.outcome == CallOutcome::discarded || call.outcome == CallOutcome::bypassed ||
         call.outcome == CallOutcome::absent;
}

inline bool is_source(const NodeRecord& node) {
  return node.kind == NodeKind::serial ? node.inputs.empty()
                                       : node.counts_ages && !node.takes_items;
}

/// Whether it starts a live stream.
inline bool is_live(const NodeRecord& node) {
  return node.deadline != detail::no_time_limit;
}

inline bool is_live_source(const NodeRecord& node) {
  return is_live(node) && is_source(node);
}

inline bool is_race(const NodeRecord& node) {
  return node.budget != detail::no_time_limit;
}

/// Whether it has a live stream or a race.
bool has_deadlines(const TracedRun& run);

/// Whether it says what became of an item or a slot of a live stream.
inline bool is_fate(IncidentKind kind) {
  return kind <= IncidentKind::missed_slot;
}

/// Whether it says which result a race gave.
inline bool is_race_result(IncidentKind kind) {
  return kind >= IncidentKind::best;
}

/// Whether it is the fate of an item that its stream's readers got.
inline bool is_delivery(IncidentKind kind) {
  return kind == IncidentKind::in_time || kind == IncidentKind::late;
}

inline bool fires_in_order(const NodeRecord& node) {
  return node.kind == NodeKind::serial || node.ordered;
}

inline bool is_sink(const NodeRecord& node) {
  return fires_in_order(node) && node.outputs.empty();
}

/// Such a node never fires: tokens pass through it.
inline bool only_steers(const NodeRecord& node) {
  return node.kind == NodeKind::merge || node.kind == NodeKind::retag ||
         node.kind == NodeKind::recursion || node.kind == NodeKind::array;
}

std::string_view name_of(CallOutcome outcome);
std::string_view name_of(NoteKind kind);
std::string_view name_of(TransferKind kind);
std::string_view name_of(Shortage shortage);
std::string_view name_of(IncidentKind kind);
std::string_view name_of(DeviceAction action);
std::string_view name_of(Strictness strictness);

/// The node's name as it is, in quotation marks.
std::string quoted_name(const TracedRun& run, NodeId node);

}  // namespace tagflow::trace
