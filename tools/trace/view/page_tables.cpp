#include "trace/view/page_tables.hpp"

#include <cereal/external/base64.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <ostream>
#include <string_view>
#include <unordered_map>

#include "trace/analysis/causes.hpp"
#include "trace/view/markup.hpp"

namespace tagflow::trace {
namespace {

static_assert(std::endian::native == std::endian::little, "Browsers read the columns as they lie");

using Column = std::vector<std::uint64_t>;

template <class Number>
void write_numbers(std::ostream& page, std::string_view array, const Column& column) {
  const std::vector<Number> numbers(column.begin(), column.end());
  const auto* bytes = reinterpret_cast<const unsigned char*>(numbers.data());
  page << " data-array=\"" << array << "\">"
       << cereal::base64::encode(bytes, numbers.size() * sizeof(Number));
}

void write_column(std::ostream& page, std::string_view name, const Column& column) {
  page << R"(<script type="text/plain" data-column=")" << name << '"';
  const std::uint64_t largest = column.empty() ? 0 : std::ranges::max(column);
  if (largest <= std::numeric_limits<std::uint8_t>::max()) {
    write_numbers<std::uint8_t>(page, "Uint8Array", column);
  } else if (largest <= std::numeric_limits<std::uint16_t>::max()) {
    write_numbers<std::uint16_t>(page, "Uint16Array", column);
  } else if (largest <= std::numeric_limits<std::uint32_t>::max()) {
    write_numbers<std::uint32_t>(page, "Uint32Array", column);
  } else {
    write_numbers<double>(page, "Float64Array", column);
  }
  page << "</script>\n";
}

template <class Row, class Read>
Column column_of(const std::vector<Row>& rows, Read read) {
  Column column;
  column.reserve(rows.size());
  for (const Row& row : rows) {
    column.push_back(static_cast<std::uint64_t>(std::invoke(read, row)));
  }
  return column;
}

/// Keeps a column narrow: 0 stands for none.
std::uint64_t from_one(FiringId firing) {
  return firing == no_firing ? 0 : std::uint64_t{firing} + 1;
}

void write_firings(const std::vector<Call>& firings, std::ostream& page) {
  const auto queued = [](const Call& call) { return call.start - call.fireable; };
  const auto duration = [](const Call& call) { return call.end - call.start; };
  const auto context = [](const Call& call) { return from_one(call.context); };
  write_column(page, "firings.start", column_of(firings, &Call::start));
  write_column(page, "firings.queued", column_of(firings, queued));
  write_column(page, "firings.duration", column_of(firings, duration));
  write_column(page, "firings.dispatch", column_of(firings, &Call::dispatch));
  write_column(page, "firings.age", column_of(firings, &Call::age));
  write_column(page, "firings.index", column_of(firings, &Call::index));
  write_column(page, "firings.context", column_of(firings, context));
  write_column(page, "firings.node", column_of(firings, &Call::node));
  write_column(page, "firings.outcome", column_of(firings, &Call::outcome));
}

void write_tokens(const TracedRun& run, std::ostream& page) {
  const Causes causes(run);
  Column counts;
  Column makers;
  Column contents;
  Column transfers;
  for (FiringId firing = 0; firing < run.firings.size(); ++firing) {
    counts.push_back(inputs_of(run, firing).size());
    for (const Token& token : inputs_of(run, firing)) {
      const Transfer* transfer =
          token.maker == no_firing ? nullptr : causes.arrival_of(token.maker, firing).transfer;
      makers.push_back(from_one(token.maker));
      contents.push_back(token.content);
      transfers.push_back(
          transfer == nullptr ? 0 : static_cast<std::size_t>(transfer - run.transfers.data()) + 1);
    }
  }
  write_column(page, "firings.inputs", counts);
  write_column(page, "tokens.maker", makers);
  write_column(page, "tokens.content", contents);
  write_column(page, "tokens.transfer", transfers);
}

void write_notes(const std::vector<Note>& notes, std::ostream& page) {
  Json texts = Json::array();
  std::unordered_map<std::string_view, std::size_t> places;
  const auto place_of_text = [&](const Note& note) {
    const auto [entry, is_new] = places.try_emplace(note.text, texts.size());
    if (is_new) {
      texts.push_back(note.text);
    }
    return entry->second;
  };
  write_column(page, "notes.firing", column_of(notes, &Note::firing));
  write_column(page, "notes.kind", column_of(notes, &Note::kind));
  write_column(page, "notes.start", column_of(notes, &Note::start));
  write_column(page, "notes.end", column_of(notes, &Note::end));
  write_column(page, "notes.text", column_of(notes, place_of_text));
  page << R"(<script type="application/json" id="texts">)" << script_text(texts) << "</script>\n";
}

void write_transfers(const std::vector<Transfer>& transfers, std::ostream& page) {
  write_column(page, "transfers.kind", column_of(transfers, &Transfer::kind));
  write_column(page, "transfers.from", column_of(transfers, &Transfer::from));
  write_column(page, "transfers.to", column_of(transfers, &Transfer::to));
  write_column(page, "transfers.left", column_of(transfers, &Transfer::left));
  write_column(page, "transfers.arrived", column_of(transfers, &Transfer::arrived));
  write_column(page, "transfers.bytes", column_of(transfers, &Transfer::bytes));
}

void write_credit_waits(const std::vector<CreditWait>& waits, std::ostream& page) {
  write_column(page, "credit_waits.head", column_of(waits, &CreditWait::head));
  write_column(page, "credit_waits.shortage", column_of(waits, &CreditWait::shortage));
  write_column(page, "credit_waits.age", column_of(waits, &CreditWait::age));
  write_column(page, "credit_waits.start", column_of(waits, &CreditWait::start));
  write_column(page, "credit_waits.end", column_of(waits, &CreditWait::end));
}

void write_commands(const std::vector<DeviceCommand>& commands, std::ostream& page) {
  const auto duration = [](const DeviceCommand& command) { return command.end - command.start; };
  write_column(page, "commands.action", column_of(commands, &DeviceCommand::action));
  write_column(page, "commands.device", column_of(commands, &DeviceCommand::device));
  write_column(page, "commands.subject", column_of(commands, &DeviceCommand::subject));
  write_column(page, "commands.node", column_of(commands, &DeviceCommand::node));
  write_column(page, "commands.age", column_of(commands, &DeviceCommand::age));
  write_column(page, "commands.amount", column_of(commands, &DeviceCommand::amount));
  write_column(page, "commands.start", column_of(commands, &DeviceCommand::start));
  write_column(page, "commands.duration", column_of(commands, duration));
}

/// An incident that the page shows.
struct Setback : Incident {
  // Each counts from 1, with 0 for none.
  std::uint64_t delay = 0;
  std::uint64_t delay_node = 0;
  std::uint64_t expired_before = 0;
  Time delayed = 0;
};

void add_cause(const Miss& miss, Setback& setback) {
  const auto place_of = [](std::optional<NodeId> node) { return node ? *node + 1 : 0; };
  if (miss.delay) {
    setback.delay = static_cast<std::uint64_t>(miss.delay->kind) + 1;
    setback.delay_node = place_of(miss.delay->node);
  }
  setback.expired_before = place_of(miss.expired_before);
  setback.delayed = miss.delayed;
}

std::vector<Setback> setbacks_of(const TracedRun& run, const Timing& timing) {
  std::vector<Setback> setbacks;
  for (std::size_t place = 0; place < run.incidents.size(); ++place) {
    const IncidentKind kind = run.incidents[place].kind;
    if (kind == IncidentKind::in_time || kind == IncidentKind::best ||
        kind == IncidentKind::skipped) {
      continue;
    }
    setbacks.push_back({run.incidents[place]});
    if (const Miss* miss = find_miss(timing.misses, place)) {
      add_cause(*miss, setbacks.back());
    }
  }
  return setbacks;
}

void write_incidents(const std::vector<Setback>& setbacks, std::ostream& page) {
  write_column(page, "incidents.kind", column_of(setbacks, &Setback::kind));
  write_column(page, "incidents.node", column_of(setbacks, &Setback::node));
  write_column(page, "incidents.age", column_of(setbacks, &Setback::age));
  write_column(page, "incidents.start", column_of(setbacks, &Setback::start));
  write_column(page, "incidents.end", column_of(setbacks, &Setback::end));
  write_column(page, "incidents.delay", column_of(setbacks, &Setback::delay));
  write_column(page, "incidents.delay_node", column_of(setbacks, &Setback::delay_node));
  write_column(page, "incidents.delayed", column_of(setbacks, &Setback::delayed));
  write_column(page, "incidents.expired_before", column_of(setbacks, &Setback::expired_before));
}

void write_analyses(const Summary& summary, std::ostream& page) {
  const auto latency = [](const Passage& passage) { return passage.end - passage.start; };
  write_column(page, "passages.end", column_of(summary.passages, &Passage::end));
  write_column(page, "passages.latency", column_of(summary.passages, latency));
  write_column(page, "passages.last", column_of(summary.passages, &Passage::last));
  write_column(page, "path.firing", column_of(summary.critical_path.steps, &PathStep::firing));
}

}  // namespace

void write_page_tables(const TracedRun& run, const Summary& summary, std::ostream& page) {
  write_firings(run.firings, page);
  write_tokens(run, page);
  write_notes(run.notes, page);
  write_transfers(run.transfers, page);
  write_credit_waits(run.credit_waits, page);
  write_commands(run.device_commands, page);
  write_incidents(setbacks_of(run, summary.timing), page);
  write_analyses(summary, page);
}

}  // namespace tagflow::trace
