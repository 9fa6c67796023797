#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

/// Writes events one by one, since a document of millions would not fit in memory.
class ChromeWriter {
 public:
  ChromeWriter(const TracedRun& run, std::ostream& stream) : run_(run), stream_(stream) {}

  void write_all() {
    stream_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
    write_names();
    for (FiringId firing = 0; firing < run_.firings.size(); ++firing) {
      write_firing(firing);
      write_flows(firing);
    }
    for (const Transfer& transfer : run_.transfers) {
      write_period("traffic", transfer.to, fmt::format("from rank {}", transfer.from),
                   transfer.left, transfer.arrived,
                   {{"kind", name_of(transfer.kind)},
                    {"node", run_.setup.nodes[transfer.node].name},
                    {"age", transfer.age},
                    {"bytes", transfer.bytes}});
    }
    for (const CreditWait& wait : run_.credit_waits) {
      const NodeRecord& head = run_.setup.nodes[wait.head];
      write_period("traffic", std::max(head.rank, 0), head.name + " waits for credit", wait.start,
                   wait.end, {{"age", wait.age}, {"shortage", name_of(wait.shortage)}});
    }
    for (const Incident& incident : run_.incidents) {
      write_incident(incident);
    }
    write_device_names();
    write_device_commands();
    stream_ << "\n]}\n";
  }

 private:
  using Period = std::pair<Time, Time>;

  static double microseconds(Time time) { return static_cast<double>(time) / 1000; }

  void write(const Json& event) {
    stream_ << std::exchange(separator_, ",\n") << json_text(event, -1);
  }

  void write_names() {
    for (Rank rank = 0; const detail::RankRecord& record : run_.setup.ranks) {
      const std::string name = fmt::format("rank {} on {}", rank, record.host);
      write({{"ph", "M"}, {"name", "process_name"}, {"pid", rank++}, {"args", {{"name", name}}}});
    }
    for (const Thread& thread : run_.threads) {
      const bool is_standby =
          thread.number >= run_.setup.ranks[static_cast<std::size_t>(thread.rank)].workers;
      const std::string name =
          fmt::format("{} {}", is_standby ? "standby" : "worker", thread.number);
      write({{"ph", "M"},
             {"name", "thread_name"},
             {"pid", thread.rank},
             {"tid", track_of(thread)},
             {"args", {{"name", name}}}});
    }
  }

  /// Perfetto takes thread 0 for the system's idle task, and a number for one thread in all
  /// processes.
  std::ptrdiff_t track_of(const Thread& thread) const {
    return std::ssize(run_.setup.ranks) + (&thread - run_.threads.data());
  }

  Json event_of(FiringId firing, const char* phase, const std::string& name, Time time) const {
    const Thread& thread = run_.threads[run_.firings[firing].thread];
    return {{"ph", phase},
            {"name", name},
            {"pid", thread.rank},
            {"tid", track_of(thread)},
            {"ts", microseconds(time)}};
  }

  /// Slices on a track must nest, so a firing is cut where it has left its worker to others.
  std::vector<Period> slices_of(FiringId firing) const {
    std::vector<Period> slices{{run_.firings[firing].start, run_.firings[firing].end}};
    for (const Note& note : notes_of(run_, firing)) {
      if (note.kind == NoteKind::wait && note.start >= slices.back().first) {
        const Time end = std::exchange(slices.back().second, note.start);
        slices.emplace_back(note.end, end);
      }
    }
    return slices;
  }

  void write_firing(FiringId firing) {
    const Call& call = run_.firings[firing];
    for (const Period& slice : slices_of(firing)) {
      Json event = event_of(firing, "X", run_.setup.nodes[call.node].name, slice.first);
      event["dur"] = microseconds(slice.second - slice.first);
      event["cat"] = name_of(call.outcome);
      event["args"] = {{"tag", spell_tag(run_, firing)},
                       {"queued_us", microseconds(call.start - call.fireable)}};
      if (const std::string_view label = label_of(run_, firing); !label.empty()) {
        event["args"]["label"] = label;
      }
      write(event);
      write_spans(firing, slice);
    }
  }

  void write_spans(FiringId firing, const Period& slice) {
    for (const Note& note : notes_of(run_, firing)) {
      const Time start = std::max(note.start, slice.first);
      const Time end = std::min(note.end, slice.second);
      if (note.kind == NoteKind::span && start <= end) {
        Json event = event_of(firing, "X", note.text, start);
        event["dur"] = microseconds(end - start);
        event["cat"] = "span";
        write(event);
      }
    }
  }

  /// An arrow's ends lie inside their slices, so that neither is taken for a neighbour's.
  void write_flows(FiringId firing) {
    for (const Token& input : inputs_of(run_, firing)) {
      if (input.maker == no_firing) {
        continue;
      }
      const Period from = slices_of(input.maker).back();
      const Period to = slices_of(firing).front();
      const Json flow{{"cat", "token"}, {"id", ++last_id_}, {"bp", "e"}};
      for (Json event : {event_of(input.maker, "s", "token", std::max(from.first, from.second - 2)),
                         event_of(firing, "f", "token", std::min(to.first + 2, to.second))}) {
        event.update(flow);
        write(event);
      }
    }
  }

  void write_incident(const Incident& incident) {
    const std::string& node = run_.setup.nodes[incident.node].name;
    write_period("incident", incident.rank, fmt::format("{}: {}", node, name_of(incident.kind)),
                 incident.start, incident.end,
                 {{"kind", name_of(incident.kind)}, {"node", node}, {"age", incident.age}});
  }

  /// The tracks of devices follow those of the threads.
  std::size_t track_of(std::size_t device, DeviceQueue queue) const {
    return run_.setup.ranks.size() + run_.threads.size() + (device * device_queues.size()) +
           static_cast<std::size_t>(queue);
  }

  void write_device_names() {
    for (std::size_t place = 0; const Device& device : run_.devices) {
      for (const DeviceQueue queue : device_queues) {
        write({{"ph", "M"},
               {"name", "thread_name"},
               {"pid", device.rank},
               {"tid", track_of(place, queue)},
               {"args", {{"name", fmt::format("{}: {}", name_of(queue), device.name)}}}});
      }
      ++place;
    }
  }

  /// Each command is put on the host's clock by itself, and so may seem to begin before the last
  /// one of its queue has ended. Slices on a track must not cross.
  void write_device_commands() {
    std::map<std::size_t, Time> free_from;
    for (const DeviceCommand& command : run_.device_commands) {
      const std::size_t track = track_of(command.device, queue_of(command.action));
      Time& end = free_from[track];
      const Time start = std::max(command.start, end);
      end = std::max(command.end, start);
      write({{"ph", "X"},
             {"name", run_.device_subjects[command.subject]},
             {"pid", run_.devices[command.device].rank},
             {"tid", track},
             {"ts", microseconds(start)},
             {"dur", microseconds(end - start)},
             {"cat", "device"},
             {"args",
              {{"action", name_of(command.action)},
               {"node", run_.setup.nodes[command.node].name},
               {"age", command.age},
               {unit_of(command.action), command.amount}}}});
    }
  }

  void write_period(const char* category, Rank rank, const std::string& name, Time start, Time end,
                    const Json& details) {
    Json event{{"ph", "b"},   {"cat", category},           {"name", name},   {"id", ++last_id_},
               {"pid", rank}, {"ts", microseconds(start)}, {"args", details}};
    write(event);
    event["ph"] = "e";
    event["ts"] = microseconds(end);
    event.erase("args");
    write(event);
  }

  const TracedRun& run_;
  std::ostream& stream_;
  const char* separator_ = "\n";
  std::uint64_t last_id_ = 0;
};

}  // namespace

void write_chrome_events(const TracedRun& run, std::ostream& stream) {
  ChromeWriter(run, stream).write_all();
}

}  // namespace tagflow::trace
