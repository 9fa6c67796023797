#include "trace/reading/causality.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "trace/reading/event_cursor.hpp"

namespace tagflow::trace {
namespace {

template <class Action>
void for_each_moment(TracedRun& run, Action action) {
  for (Call& call : run.firings) {
    action(call.fireable);
    action(call.start);
    action(call.end);
  }
  for (Note& note : run.notes) {
    action(note.start);
    action(note.end);
  }
  for (Transfer& transfer : run.transfers) {
    action(transfer.left);
    action(transfer.arrived);
  }
  for (CreditWait& wait : run.credit_waits) {
    action(wait.start);
    action(wait.end);
  }
  for (Incident& incident : run.incidents) {
    action(incident.start);
    action(incident.end);
  }
  for (DeviceCommand& command : run.device_commands) {
    action(command.start);
    action(command.end);
  }
  action(run.setup.start);
  if (run.ending) {
    action(run.ending->end);
  }
}

void follow_makers(TracedRun& run, FiringId firing) {
  Call& call = run.firings[firing];
  const std::span inputs =
      std::span(run.inputs).subspan(call.first_input, inputs_of(run, firing).size());
  for (Token& input : inputs) {
    const Time made = input.maker != no_firing ? run.firings[input.maker].end : call.fireable;
    if (made > call.end) {
      input.maker = no_firing;
    } else {
      call.fireable = std::max(call.fireable, made);
      call.start = std::max(call.start, input.maker != no_firing ? made : call.start);
    }
  }
  call.fireable = std::min(call.fireable, call.start);
  if (call.context != no_firing) {
    const Call& scatter = run.firings[call.context];
    expect(scatter.end <= call.end && scatter.age == call.age, "a part comes before its scatter");
  }
}

/// On a shared clock, an item's age is known only after the call that has made it.
void give_sources_their_ages(TracedRun& run, FiringId consumer) {
  const Call& call = run.firings[consumer];
  const NodeRecord& node = run.setup.nodes[call.node];
  const std::span<const Token> inputs = inputs_of(run, consumer);
  for (std::size_t input = 0; input < std::min(inputs.size(), node.inputs.size()); ++input) {
    const FiringId maker = inputs[input].maker;
    const bool is_of_same_age = !node.inputs[input].lags && node.kind != NodeKind::sweep;
    if (is_of_same_age && maker != no_firing &&
        is_live_source(run.setup.nodes[run.firings[maker].node])) {
      run.firings[maker].age = call.age;
    }
  }
}

/// Causes never end later than their effects, so a cycle could only be among those that end at
/// once.
class CycleSearch {
 public:
  explicit CycleSearch(const TracedRun& run) : run_(run), states_(run.firings.size()) {}

  void search_from(FiringId start) {
    stack_.push_back(start);
    while (!stack_.empty()) {
      const FiringId firing = stack_.back();
      if (states_[firing] != State::unseen) {
        states_[firing] = State::clear;
        stack_.pop_back();
        continue;
      }
      states_[firing] = State::open;
      follow(firing, run_.firings[firing].context);
      for (const Token& input : inputs_of(run_, firing)) {
        follow(firing, input.maker);
      }
    }
  }

 private:
  enum class State : std::uint8_t { unseen, open, clear };

  void follow(FiringId effect, FiringId cause) {
    if (cause != no_firing && run_.firings[cause].end == run_.firings[effect].end) {
      expect(states_[cause] != State::open, "a firing comes from itself");
      if (states_[cause] == State::unseen) {
        stack_.push_back(cause);
      }
    }
  }

  const TracedRun& run_;
  std::vector<State> states_;
  std::vector<FiringId> stack_;
};

}  // namespace

void put_in_order(TracedRun& run) {
  CycleSearch cycles(run);
  for (FiringId firing = 0; firing < run.firings.size(); ++firing) {
    follow_makers(run, firing);
    give_sources_their_ages(run, firing);
  }
  for (FiringId firing = 0; firing < run.firings.size(); ++firing) {
    cycles.search_from(firing);
  }
  for (Note& note : run.notes) {
    const Call& call = run.firings[note.firing];
    note.start = std::clamp(note.start, call.start, call.end);
    note.end = std::clamp(note.end, note.start, call.end);
  }
  Time origin = run.setup.start;
  for_each_moment(run, [&origin](Time moment) { origin = std::min(origin, moment); });
  for_each_moment(run, [&run, origin](Time& moment) {
    moment -= origin;
    run.end = std::max(run.end, moment);
  });
  std::ranges::sort(run.transfers, {}, &Transfer::arrived);
  std::ranges::sort(run.credit_waits, {}, &CreditWait::start);
  std::ranges::sort(run.incidents, {}, [](const Incident& incident) {
    return std::tuple(incident.end, incident.node, incident.age, incident.kind);
  });
  std::ranges::sort(run.device_commands, {}, [](const DeviceCommand& command) {
    return std::tuple(command.start, command.end, command.device, command.action);
  });
}

}  // namespace tagflow::trace
