#include "trace/model/age_range.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <charconv>
#include <functional>
#include <utility>

namespace tagflow::trace {
namespace {

bool read_age(std::string_view text, Age& age) {
  const char* end = std::to_address(text.end());
  const std::from_chars_result result = std::from_chars(std::to_address(text.begin()), end, age);
  return text.empty() || (result.ec == std::errc() && result.ptr == end);
}

bool holds(AgeRange ages, Age age) {
  return ages.first <= age && age <= ages.last;
}

/// The new number of each firing that is kept.
class Renumbering {
 public:
  Renumbering(const TracedRun& run, AgeRange ages) {
    FiringId kept = 0;
    for (const Call& call : run.firings) {
      numbers_.push_back(has_tag(call) && holds(ages, call.age) ? kept++ : no_firing);
    }
  }

  FiringId operator()(FiringId old) const { return old == no_firing ? old : numbers_[old]; }

 private:
  std::vector<FiringId> numbers_;
};

void select_firings(TracedRun& run, const Renumbering& renumbered) {
  std::vector<Call> firings;
  std::vector<Token> inputs;
  for (Thread& thread : run.threads) {
    const FiringId first = std::exchange(thread.first, static_cast<FiringId>(firings.size()));
    for (FiringId old = first; old < thread.end; ++old) {
      if (renumbered(old) == no_firing) {
        continue;
      }
      Call& call = firings.emplace_back(run.firings[old]);
      call.context = renumbered(call.context);
      call.first_input = static_cast<std::uint32_t>(inputs.size());
      for (const Token& token : inputs_of(run, old)) {
        inputs.push_back({renumbered(token.maker), token.content});
      }
    }
    thread.end = static_cast<FiringId>(firings.size());
  }
  run.firings = std::move(firings);
  run.inputs = std::move(inputs);
}

void select_details(TracedRun& run, const Renumbering& renumbered) {
  for (Note& note : run.notes) {
    note.firing = renumbered(note.firing);
  }
  std::erase_if(run.notes, [](const Note& note) { return note.firing == no_firing; });
  for (Transfer& transfer : run.transfers) {
    std::ranges::transform(transfer.makers, transfer.makers.begin(), std::cref(renumbered));
    std::erase(transfer.makers, no_firing);
  }
  std::erase_if(run.transfers, [](const Transfer& transfer) { return transfer.makers.empty(); });
}

void select_incidents(TracedRun& run, AgeRange ages) {
  std::erase_if(run.incidents,
                [ages](const Incident& incident) { return !holds(ages, incident.age); });
  // An item may be captured before its first firing, and a missed slot has none of its own.
  for (const Incident& incident : run.incidents) {
    run.start = std::min(run.start, incident.start);
    run.end = std::max(run.end, incident.end);
  }
}

void select_device_commands(TracedRun& run, AgeRange ages) {
  std::erase_if(run.device_commands,
                [ages](const DeviceCommand& command) { return !holds(ages, command.age); });
  // A download may come after the last firing of the age that it is filed under.
  for (const DeviceCommand& command : run.device_commands) {
    run.start = std::min(run.start, command.start);
    run.end = std::max(run.end, command.end);
  }
}

}  // namespace

AgeRange parse_age_range(std::string_view text) {
  const std::size_t colon = text.find(':');
  AgeRange ages;
  if (text.empty() || !read_age(text.substr(0, colon), ages.first) ||
      !read_age(text.substr(colon + 1), ages.last) || ages.first > ages.last) {
    throw UsageError(
        fmt::format("--ages takes a first and a last age, as in 100:199, not \"{}\"", text));
  }
  return ages;
}

TracedRun select_ages(TracedRun run, AgeRange ages) {
  const Renumbering renumbered(run, ages);
  select_firings(run, renumbered);
  select_details(run, renumbered);
  if (run.firings.empty()) {
    throw Error(fmt::format("run {} has none of the ages that were asked for", run.number));
  }
  run.start = std::ranges::min(run.firings, {}, &Call::start).start;
  run.end = std::ranges::max(run.firings, {}, &Call::end).end;
  select_incidents(run, ages);
  select_device_commands(run, ages);
  std::erase_if(run.credit_waits, [&](const CreditWait& wait) {
    return !holds(ages, wait.age) || wait.start < run.start || wait.end > run.end;
  });
  return run;
}

}  // namespace tagflow::trace
