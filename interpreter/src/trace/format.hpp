#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// The numbers of the trace format, which docs/trace-format.md describes. Stored traces must keep
// opening, so a number is never given another meaning.

namespace tagflow::detail {

inline constexpr std::string_view trace_magic = "TAGFLOW\x1aTRC\n";
inline constexpr std::uint32_t trace_version = 1;

/// Nanoseconds on the clock that a trace's ranks share.
using TraceTime = std::int64_t;

/// One thread's events, or those of a rank as a whole. Lanes are numbered through all ranks.
using LaneNumber = std::uint32_t;

/// Names a firing by its lane and its place there; zero names none.
using Stamp = std::uint64_t;

inline constexpr int stamp_place_bits = 40;
inline constexpr std::size_t most_lanes = (std::size_t{1} << 20) - 1;

constexpr Stamp first_stamp_of(LaneNumber lane) {
  return (Stamp{lane} + 1) << stamp_place_bits;
}

enum class BlockKind : std::uint8_t { run = 1, events = 2, status = 3, end = 4, exit = 5 };

/// What became of a call of a kernel.
enum class CallOutcome : std::uint8_t {
  returned = 0,
  threw = 1,
  /// A head had no more to give.
  ran_out = 2,
  // It was skipped, and its tag dropped.
  discarded = 3,
  bypassed = 4,
  absent = 5,
  // A serial node's first and last steps.
  opened = 6,
  finished = 7,
};

/// An event's first byte, unless `firing_bit` is set.
enum class EventKind : std::uint8_t {
  restart = 1,
  dispatch = 2,
  note = 3,
  transfer = 4,
  credit_wait = 5,
  incident = 6,
  device_work = 7,
};

// The bits of a firing's first byte.
inline constexpr std::uint8_t outcome_bits = 0x07;
inline constexpr std::uint8_t has_place_bit = 0x10;
inline constexpr std::uint8_t has_times_bit = 0x20;
inline constexpr std::uint8_t firing_bit = 0x80;

/// What an input held: one of these gaps, or else `first_size` plus its bytes.
enum class InputContent : std::uint8_t { discarded = 0, bypassed = 1, absent = 2, first_size = 3 };

/// Something about a part of one firing.
enum class NoteKind : std::uint8_t {
  label = 0,
  span = 1,
  /// It waited through its Firing, and left its worker free.
  wait = 2,
  /// Its thread slept in the system: for I/O, a lock or a timer.
  blocked = 3,
  /// Its thread could have run, but had no core.
  preempted = 4,
  /// It has dealt with a kernel's failure, whose message is the text.
  recovery = 5,
};

inline constexpr std::size_t longest_note = 1024;

enum class TransferKind : std::uint8_t { tokens = 0, loan = 1, repayment = 2 };

/// Something that has to do with a deadline.
enum class IncidentKind : std::uint8_t {
  // What became of an item of a live stream, at its head. It lasts from the capture until then.
  in_time = 0,
  late = 1,
  no_credit = 2,
  no_time = 3,
  no_slot = 4,
  expired = 5,
  /// It lasts for the slot.
  missed_slot = 6,
  /// A node has left out an item whose firm deadline had passed. It lasts from that deadline.
  skipped = 7,
  /// A node has found a hard deadline missed. It lasts from the capture.
  failed = 8,
  // Which result a race gave. It lasts from the item's arrival there.
  best = 9,
  best_late = 10,
  best_untried = 11,
};

/// Why a stream's head has no credit.
enum class Shortage : std::uint8_t {
  /// As many ages are in flight as the `window` option, or the widest window, allows.
  ages = 0,
  /// They hold as much as `window_bytes` allows.
  bytes = 1,
  /// Every rank has all the work that it can use.
  homes = 2,
  /// The stream's readers are behind.
  readers = 3,
};

}  // namespace tagflow::detail
