#include "trace/reading/lane_decoder.hpp"

namespace tagflow::trace {
namespace {

using detail::EventKind;

class LaneDecoder {
 public:
  LaneDecoder(const detail::RunRecord& setup, EventHandler& handler)
      : setup_(setup), handler_(handler) {}

  void decode_event(EventCursor& cursor) {
    const std::uint8_t first = cursor.byte();
    if ((first & detail::firing_bit) != 0) {
      decode_firing(first, cursor);
      return;
    }
    switch (static_cast<EventKind>(first)) {
      case EventKind::restart:
        restart(cursor.number());
        return;
      case EventKind::dispatch:
        expect(has_firing_, "a dispatch belongs to no firing");
        handler_.on_dispatch(cursor.duration());
        return;
      case EventKind::note:
        decode_note(cursor);
        return;
      case EventKind::transfer:
        decode_transfer(cursor);
        return;
      case EventKind::credit_wait:
        decode_credit_wait(cursor);
        return;
      case EventKind::incident:
        decode_incident(cursor);
        return;
      case EventKind::device_work:
        decode_device_work(cursor);
        return;
    }
    throw Nonsense("an event is of an unknown kind");
  }

 private:
  void restart(std::uint64_t place) {
    expect(place >= next_place_ && place >> detail::stamp_place_bits == 0, "a lane goes backwards");
    next_place_ = place;
  }

  void decode_firing(std::uint8_t first, EventCursor& cursor) {
    firing_.place = next_place_++;
    firing_.call.outcome = static_cast<CallOutcome>(first & detail::outcome_bits);
    decode_place((first & detail::has_place_bit) != 0, cursor);
    decode_times((first & detail::has_times_bit) != 0, cursor);
    firing_.inputs.resize(cursor.count());
    for (RawFiring::Input& input : firing_.inputs) {
      maker_ += cursor.difference();
      input = {maker_, cursor.number()};
    }
    has_firing_ = true;
    handler_.on_firing(firing_);
  }

  void decode_place(bool is_given, EventCursor& cursor) {
    Call& call = firing_.call;
    if (is_given) {
      call.node = cursor.number_below(setup_.nodes.size());
      call.age += cursor.difference();
      firing_.context += cursor.difference();
      call.index = cursor.number();
    } else {
      ++(firing_.context == 0 ? call.age : call.index);
    }
    expect(!only_steers(setup_.nodes[call.node]), "a node without a kernel has fired");
  }

  void decode_times(bool are_given, EventCursor& cursor) {
    Call& call = firing_.call;
    const Time last_end = call.end;
    call.start = last_end;
    if (are_given) {
      call.start += cursor.time_difference();
      call.fireable = call.start - cursor.time_difference();
    }
    call.end = checked_time(static_cast<std::uint64_t>(call.start + cursor.duration()));
    expect(!has_firing_ || call.end >= last_end, "a lane goes backwards");
  }

  void decode_note(EventCursor& cursor) {
    expect(has_firing_, "a note belongs to no firing");
    Note note{.kind = cursor.kind(NoteKind::recovery)};
    note.start = firing_.call.start + cursor.duration();
    note.end = note.start + cursor.duration();
    note.text = cursor.text();
    handler_.on_note(note);
  }

  void decode_transfer(EventCursor& cursor) {
    Transfer transfer{.kind = cursor.kind(TransferKind::repayment)};
    transfer.from = static_cast<Rank>(cursor.number_below(setup_.ranks.size()));
    transfer.left = cursor.time_difference();
    transfer.arrived = transfer.left + cursor.duration();
    transfer.unpacking = cursor.duration();
    transfer.bytes = cursor.number();
    transfer.node = cursor.number_below(setup_.nodes.size());
    transfer.age = cursor.number();
    makers_.resize(cursor.count());
    Stamp before = 0;
    for (Stamp& maker : makers_) {
      before += cursor.difference();
      maker = before;
    }
    handler_.on_transfer(transfer, makers_);
  }

  void decode_credit_wait(EventCursor& cursor) {
    CreditWait wait{.shortage = cursor.kind(Shortage::readers)};
    wait.head = cursor.number_below(setup_.nodes.size());
    wait.age = cursor.number();
    wait.start = cursor.time_difference();
    wait.end = wait.start + cursor.duration();
    handler_.on_credit_wait(wait);
  }

  void decode_incident(EventCursor& cursor) {
    Incident incident{.kind = cursor.kind(IncidentKind::best_untried)};
    incident.node = cursor.number_below(setup_.nodes.size());
    incident.age = cursor.number();
    incident.start = cursor.time_difference();
    incident.end = incident.start + cursor.duration();
    const NodeRecord& node = setup_.nodes[incident.node];
    expect(!is_fate(incident.kind) || is_live(node), "a stream that is not live has a deadline");
    expect(!is_race_result(incident.kind) || is_race(node),
           "a node that is no race has decided one");
    handler_.on_incident(incident);
  }

  void decode_device_work(EventCursor& cursor) {
    DeviceCommand command{.action = cursor.kind(DeviceAction::fill)};
    command.node = cursor.number_below(setup_.nodes.size());
    command.age = cursor.number();
    command.start = cursor.time_difference();
    command.end = command.start + cursor.duration();
    command.amount = cursor.number();
    const std::string_view device = cursor.text();
    const std::string_view subject = cursor.text();
    expect(!only_steers(setup_.nodes[command.node]), "a node without a kernel has used a device");
    handler_.on_device_command({command, device, subject});
  }

  const detail::RunRecord& setup_;
  EventHandler& handler_;
  /// The last one, against which the next is written.
  RawFiring firing_;
  Stamp maker_ = 0;
  bool has_firing_ = false;
  std::uint64_t next_place_ = 0;
  std::vector<Stamp> makers_;
};

}  // namespace

void decode_lane(const std::vector<std::string_view>& blocks, const detail::RunRecord& setup,
                 EventHandler& handler) {
  LaneDecoder decoder(setup, handler);
  for (const std::string_view block : blocks) {
    for (EventCursor cursor(block); !cursor.is_at_end();) {
      decoder.decode_event(cursor);
    }
  }
}

}  // namespace tagflow::trace
