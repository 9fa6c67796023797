#include "trace/model/traced_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tagflow::trace {

std::span<const Token> inputs_of(const TracedRun& run, FiringId firing) {
  const std::size_t first = run.firings[firing].first_input;
  const bool is_last = firing + std::size_t{1} == run.firings.size();
  const std::size_t end = is_last ? run.inputs.size() : run.firings[firing + 1].first_input;
  return std::span(run.inputs).subspan(first, end - first);
}

std::span<const Note> notes_of(const TracedRun& run, FiringId firing) {
  const auto notes = std::ranges::equal_range(run.notes, firing, {}, &Note::firing);
  return {notes.begin(), notes.end()};
}

std::string_view label_of(const TracedRun& run, FiringId firing) {
  const std::span<const Note> notes = notes_of(run, firing);
  auto label = std::ranges::find(notes, NoteKind::label, &Note::kind);
  if (label == notes.end()) {
    label = std::ranges::find(notes, NoteKind::recovery, &Note::kind);
  }
  return label != notes.end() ? std::string_view(label->text) : std::string_view();
}

Time noted_time(const TracedRun& run, FiringId firing, NoteKind kind) {
  Time time = 0;
  for (const Note& note : notes_of(run, firing)) {
    time += note.kind == kind ? note.end - note.start : 0;
  }
  return time;
}

Tag tag_of(const TracedRun& run, FiringId firing) {
  Tag tag{.age = run.firings[firing].age};
  for (const Call* call = &run.firings[firing]; call->context != no_firing;
       call = &run.firings[call->context]) {
    tag.path.push_back({static_cast<std::int64_t>(call->index)});
  }
  std::ranges::reverse(tag.path);
  return tag;
}

std::string spell_tag(const TracedRun& run, FiringId firing) {
  constexpr int most_levels = 16;
  const Call* call = &run.firings[firing];
  if (!has_tag(*call)) {
    return std::string(name_of(call->outcome));
  }
  std::string path;
  for (int level = 0; level < most_levels && call->context != no_firing; ++level) {
    path.insert(0, fmt::format("[{}]", call->index));
    call = &run.firings[call->context];
  }
  return fmt::format("age {}{}{}{}", call->age, path.empty() ? "" : " ",
                     call->context != no_firing ? "..." : "", path);
}

bool has_deadlines(const TracedRun& run) {
  return std::ranges::any_of(run.setup.nodes, is_live) ||
         std::ranges::any_of(run.setup.nodes, is_race);
}

std::string_view name_of(CallOutcome outcome) {
  constexpr std::array names{"returned", "threw",  "ran out", "discarded",
                             "bypassed", "absent", "opened",  "finished"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(NoteKind kind) {
  constexpr std::array names{"label", "span", "wait", "blocked", "preempted", "recovery"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(TransferKind kind) {
  constexpr std::array names{"tokens", "loan", "repayment"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Shortage shortage) {
  constexpr std::array names{"ages", "bytes", "homes", "readers"};
  return names.at(static_cast<std::size_t>(shortage));
}

std::string_view name_of(IncidentKind kind) {
  constexpr std::array names{"in_time", "late",    "no_credit",   "no_time",
                             "no_slot", "expired", "missed_slot", "skipped",
                             "failed",  "best",    "best_late",   "best_untried"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(DeviceAction action) {
  constexpr std::array names{"upload", "launch", "download", "fill"};
  return names.at(static_cast<std::size_t>(action));
}

std::string_view name_of(Strictness strictness) {
  constexpr std::array names{"soft", "firm", "hard"};
  return names.at(static_cast<std::size_t>(strictness));
}

std::string quoted_name(const TracedRun& run, NodeId node) {
  return '"' + run.setup.nodes[node].name + '"';
}

}  // namespace tagflow::trace
