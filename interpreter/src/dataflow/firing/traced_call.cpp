#include "dataflow/firing/traced_call.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace tagflow::detail {
namespace {

constexpr std::size_t most_notes = 4096;

}  // namespace

void TracedCall::note_inputs(const Node& node, const SweepTask& task) {
  constexpr std::size_t most_pieces_a_fetch = 8;
  if (node.sweep->takes_items) {
    inputs_.push_back(
        {task.item.maker(), empty_value + token_bytes(*node.inputs[0].type, task.item)});
  }
  for (const Supply& supply : task.supplies) {
    for (const auto& piece :
         supply.pieces | std::views::reverse | std::views::take(most_pieces_a_fetch)) {
      inputs_.push_back({piece->maker, empty_value + piece->elements.size()});
    }
  }
}

void TracedCall::label(std::string_view text) {
  const auto label = std::ranges::find(notes_, NoteKind::label, &FiringNote::kind);
  FiringNote& note = label != notes_.end() ? *label : notes_.emplace_back();
  note = {NoteKind::label, firing_.start, firing_.start, std::string(text.substr(0, longest_note))};
}

void TracedCall::note_recovery(std::string_view message) {
  notes_.push_back({NoteKind::recovery, firing_.start, firing_.start,
                    std::string(message.substr(0, longest_note))});
}

std::size_t TracedCall::begin_note(NoteKind kind, std::string_view text) {
  if (notes_.size() >= most_notes) {
    // Without its record, a wait would pass for work.
    log_.journal().count_lost(kind == NoteKind::wait ? 1 : 0);
    return SIZE_MAX;
  }
  const TraceTime now = log_.now();
  notes_.push_back({kind, now, now, std::string(text.substr(0, longest_note))});
  return notes_.size() - 1;
}

void TracedCall::end_note(std::size_t number) noexcept {
  if (number < notes_.size()) {
    notes_[number].end = std::max(notes_[number].start, log_.now());
  }
}

TracedCall::Wait::Wait(TracedCall* call) : call_(call) {
  if (call_ != nullptr) {
    note_ = call_->begin_note(NoteKind::wait, "");
    start_ = call_->log_.now();
  }
}

TracedCall::Wait::~Wait() {
  if (call_ != nullptr) {
    call_->log_.begin_instruction(call_->firing_.fireable, false);
    call_->firing_.waited += call_->log_.start() - start_;
    call_->end_note(note_);
  }
}

std::uint64_t TracedCall::content_of(Gap gap) {
  constexpr std::array contents{InputContent::discarded, InputContent::discarded,
                                InputContent::bypassed, InputContent::absent};
  return static_cast<std::uint64_t>(contents.at(static_cast<std::size_t>(gap)));
}

CallOutcome outcome_of_skipping(Gap gap) {
  constexpr std::array outcomes{CallOutcome::discarded, CallOutcome::discarded,
                                CallOutcome::bypassed, CallOutcome::absent};
  return outcomes.at(static_cast<std::size_t>(gap));
}

}  // namespace tagflow::detail
