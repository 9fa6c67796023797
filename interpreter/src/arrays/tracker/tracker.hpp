#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "arrays/tracker/census.hpp"
#include "arrays/tracker/pace.hpp"
#include "arrays/tracker/prospects.hpp"
#include "checkpoints/saved_run.hpp"
#include "protocol/array_messages.hpp"

namespace tagflow::detail {

/// Decides for a system what no rank can tell from its own pieces: which generations are admitted
/// and sealed, which sweeps are closed, whose turn it is, how far ages may run ahead, and when all
/// is over. It deals in sweeps and regions, never in single instances or elements.
///
/// Whatever cannot be decided yet is filed under one blocker, and looked at again when that is
/// gone. A plain state machine; not thread-safe.
class Tracker {
 public:
  struct Ruling {
    Decrees decrees;
    std::vector<Failure> failures{};
    /// A cancellation has ended the system before its time.
    bool is_cancelled = false;
  };

  explicit Tracker(const SystemPlan& plan)
      : plan_(plan), census_{plan}, prospects_(census_), pace_(plan) {}

  void begin();
  void take(const Account& account);
  /// A failure has discarded the outer ages from `age` on.
  void stop_at(Age age);
  /// Stops the sources, and lets the ages in the window finish.
  void cancel() { is_cancelled_ = true; }
  /// Nothing reads the items that the system gives.
  void note_unread();

  /// What follows from all that it has been told.
  Ruling rule();

  // For checkpoints; in tracker_checkpoints.cpp.

  bool is_closed(const AgedNode& sweep) const { return census_.closures.has(sweep); }
  /// Whether `cut` would give a state that a run can go on from.
  bool is_sound() const noexcept { return has_begun_ && !has_failed_; }
  /// All but the stores. Call it just after `rule`.
  ArrayState cut() const;
  /// Before `begin`. The stores follow one by one.
  void resume(const ArrayState& state);
  void restock(const SavedStore& saved, const Stored& stored);
  /// A source has given up at `age` because of a cancellation, and has not come to its end.
  void pause_at(std::int64_t age);

  /// The outer ages that are over.
  Age ages_done() const noexcept { return static_cast<Age>(oldest_); }

 private:
  /// A sweep or a generation to be looked at, or sweeps that are to be closed once they can be.
  struct Question {
    NodeId node = 0;
    AgeBox ages{};
    bool is_about_record = true;
  };

  // In tracker.cpp.
  void work_off_agenda();
  void ask_about(const AgedNode& key);
  std::optional<AgedNode>* awaited_by(const AgedNode& key);
  void file(const AgedNode& waiter, const AgedNode& blocker);
  void wake(const AgedNode& blocker);
  bool break_deadlock();
  void break_cycle(const AgedNode& member);
  std::optional<AgedNode> try_to_close(NodeId node, const AgeBox& ages,
                                       const std::optional<AgedNode>& asking = std::nullopt);
  void close(const PooledVector<Prospects::Visit>& ends);
  void tidy(NodeId node);
  void fail(Failure failure);
  std::int64_t oldest_open_age() const;
  bool is_winding_down() const;
  /// A cancellation must then end no line, since a later run is to go on with it.
  bool is_checkpointed() const { return plan_.layout().roster() != nullptr; }

  // In tracker_sweeps.cpp.
  SweepRecord* open_sweep(const AgedNode& key);
  void match(const AgedNode& key);
  bool find_enabled(const AgedNode& key, SweepRecord& sweep) const;
  void review_sweep(const AgedNode& key, SweepRecord& sweep);
  std::optional<AgedNode> find_turn_blocker(const AgedNode& key, const SweepRecord& sweep);
  void permit(const AgedNode& key, SweepRecord& sweep);
  void retire(const AgedNode& key);
  void retire_writers(const AgedNode& generation);
  void leave_voids(const AgedNode& key, const Region& trimmed);
  void count_on(const AgedNode& key, const SweepRecord& sweep);
  bool ends_source(const AgedNode& key, const SweepRecord& sweep) const;

  // In tracker_generations.cpp.
  GenerationRecord* open_generation(const AgedNode& key);
  void found(const AgedNode& key);
  void absorb(const StorePlan& store, const Ages& sweep, const Stored& stored);
  void claim(GenerationRecord& generation, Claim claim);
  void review_generation(const AgedNode& key, GenerationRecord& generation);
  void review_admission(const AgedNode& key, GenerationRecord& generation);
  void publish(const AgedNode& key, GenerationRecord& generation);
  void admit(const AgedNode& key, bool is_last);
  void decide_ending(const AgedNode& key, const GenerationRecord& generation);
  void measure(const AgedNode& key, GenerationRecord& generation);
  void alert_readers(const AgedNode& key);
  void seal(NodeId array, const AgeBox& ages);
  void forget_inputs(NodeId sweep, const AgeBox& ages);
  void forget_if_over(const AgedNode& key);

  const SystemPlan& plan_;
  Census census_;
  Prospects prospects_;
  Pace pace_;
  /// Sweeps whose inputs have changed. No question is sound until they have been matched.
  SweepsByAge stale_;
  std::deque<Question, PoolAllocator<Question>> agenda_;
  /// By blocker.
  AgedMap<PooledVector<Question>> filed_;
  Ruling ruling_{.decrees = {.system = plan_.links().first}};
  std::int64_t oldest_ = 0;
  std::int64_t ages_fired_ = 0;
  bool has_begun_ = false;
  bool has_failed_ = false;
  bool is_cancelled_ = false;
  bool has_ended_ = false;
};

}  // namespace tagflow::detail
