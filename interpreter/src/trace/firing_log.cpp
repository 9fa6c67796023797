#include "trace/firing_log.hpp"

#include <utility>

namespace tagflow::detail {
FiringLog::FiringLog(LaneNumber lane, const TraceClock& clock, PageBudget budget, NodeId nodes)
    : clock_(clock),
      first_stamp_(first_stamp_of(lane)),
      meter_(clock.is_real()),
      journal_(lane, std::move(budget)),
      totals_(nodes) {}

void FiringLog::add(const FiringNote& note) {
  if (make_room_for_detail((4 * longest_varint) + note.text.size())) {
    VarintWriter writer = journal_.writer();
    writer.byte(EventKind::note);
    writer.byte(note.kind);
    writer.number(bits_of(note.start - base_.start));
    writer.number(bits_of(note.end - note.start));
    writer.text(note.text);
    journal_.commit(writer);
  }
}

void FiringLog::restart() {
  VarintWriter writer = journal_.writer();
  writer.byte(EventKind::restart);
  writer.number(firings_);
  journal_.commit(writer);
  has_lost_last_ = false;
}

void FiringLog::note_absence(TraceTime longest) {
  const CpuMeter::Absence absence = meter_.sample(mark_);
  if (const TraceTime length = std::min(absence.length, longest); length > 0) {
    add({.kind = absence.kind, .start = mark_ - length, .end = mark_});
  }
}

}  // namespace tagflow::detail
