#include "runtime/live_engine.hpp"

#include <fmt/core.h>
#include <tagflow/graph/dot.hpp>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <system_error>
#include <utility>

#include "plan/timetable.hpp"
#include "runtime/signal_watch.hpp"
#include "text/standard_streams.hpp"

namespace tagflow::detail {
namespace {

/// A slip on the command line could name an input, which must not be lost.
bool holds_other_than_graph(const std::string& path) {
  std::error_code is_missing;
  std::string first_word;
  return std::filesystem::is_regular_file(path, is_missing) &&
         std::ifstream(path) >> std::setw(8) >> first_word && first_word != "digraph";
}

std::optional<Failure> write_graph(const Layout& layout, const std::string& path) {
  if (holds_other_than_graph(path)) {
    return refusal(fmt::format(
        "cannot write the graph to \"{}\": it holds something else; choose another name", path));
  }
  std::ofstream file(path);
  file << to_dot(layout.graph(), layout.structure(), layout.placement());
  file.close();
  if (!file) {
    return refusal(fmt::format("cannot write the graph to \"{}\": {}", path,
                               std::generic_category().message(errno)));
  }
  return std::nullopt;
}

}  // namespace

LiveEngine::LiveEngine(std::shared_ptr<Transport> transport, const Options& options)
    : settings_(agree_on_settings(*transport, options)),
      replayed_(settings_.replay_file ? std::optional(read_dump(*settings_.replay_file))
                                      : std::nullopt),
      checkpointing_(settings_, *transport),
      tracing_(settings_, *transport),
      dispatcher_(std::move(transport), cluster().threads),
      crew_(cluster().sequential ? 0 : own_workers(cluster()),
            {dispatcher_.scheduler(), dispatcher_, settings_.stack_bytes}),
      monitor_(dispatcher_.network().transport().ranks(), [this] { return do_chores(); }) {
  if (replayed_) {
    diversion_.emplace();
  }
}

LiveEngine::~LiveEngine() {
  for (const std::shared_ptr<LiveTicket>& ticket : unfinished_) {
    ticket->cancel();
  }
  for (const std::shared_ptr<LiveTicket>& ticket : unfinished_) {
    ticket->wait();
  }
  // That may have been a `call`, or a run of the library's own.
  if (std::ranges::any_of(unfinished_, &LiveTicket::was_cut_short)) {
    checkpointing_.hold();
  }
}

std::shared_ptr<RunTicket> LiveEngine::start(Graph graph, Author author) {
  const std::vector<std::string> unplaced =
      pin_nodes(graph, author == Author::user ? settings_.places : Places());
  const bool speaks = author == Author::user && cluster().rank == coordinator_rank;

  const std::scoped_lock lock(start_mutex_);
  const std::uint64_t number = author == Author::user ? runs_started_++ : 0;
  if (author == Author::user && replayed_ && replayed_->run == number) {
    replay(*replayed_, graph);
  }
  Layout layout = lay_out(std::move(graph), author);
  std::optional<Failure> refused = speaks ? announce(layout, unplaced) : std::nullopt;
  FairShare& fair_share = dispatcher_.scheduler().fair_share();
  if (const auto objection =
          speaks ? fair_share.find_objection(layout.structure().groups) : std::nullopt) {
    refused = refusal(*objection);
  }
  if (SignalWatch::caught() != 0 || is_out_of_time()) {
    // An empty result could be taken for a real one, and a loop of runs might never end.
    refused = interruption();
  }
  TraceSetting trace =
      author == Author::user ? tracing_.begin_run(layout, refused) : TraceSetting();
  std::optional<DumpDestination> dump;
  if (speaks && settings_.dump_file) {
    dump = {*settings_.dump_file, number};
  }
  const auto run = std::make_shared<ActiveRun>(
      dispatcher_.runs().started(), std::move(layout), dispatcher_.network(), fair_share,
      speaks ? settings_.progress : Progress::off, std::move(trace), std::move(dump));
  std::erase_if(unfinished_, [](const auto& ticket) { return ticket->is_done(); });
  unfinished_.push_back(std::make_shared<LiveTicket>(dispatcher_, run));
  dispatcher_.start(run, refused);
  dispatcher_.poll_from_outside();
  dispatcher_.scheduler().wake_one();
  monitor_.wake();
  return unfinished_.back();
}

void LiveEngine::check_was_replayed() {
  const std::scoped_lock lock(start_mutex_);
  if (replayed_ && runs_started_ > 0 && runs_started_ <= replayed_->run) {
    throw Error("the dump is of another program: this one has ended before the run that left it");
  }
}

std::optional<std::string> LiveEngine::explain_time_limit() {
  const std::scoped_lock lock(start_mutex_);
  // A run that was started after the limit is among these, and so is the last before it.
  if (!is_out_of_time() || std::ranges::none_of(unfinished_, &LiveTicket::was_cut_short)) {
    return std::nullopt;
  }
  return settings_.checkpoint_file
             ? fmt::format("stopped at the time limit; the same command resumes from \"{}\"",
                           *settings_.checkpoint_file)
             : "stopped at the time limit";
}

Layout LiveEngine::lay_out(Graph graph, Author author) {
  Cluster own = cluster();
  if (author == Author::library) {
    return {std::move(graph), std::move(own)};
  }
  own.checkpoints = checkpointing_.begin_run(graph);
  own.dumps = settings_.dump_file.has_value();
  own.verifies = settings_.verifies;
  own.may_be_requeued = own.checkpoints || settings_.time_limit;
  if (settings_.plan && is_plan_for(*settings_.plan, graph)) {
    return planned_layout(std::move(graph), std::move(own), *settings_.plan);
  }
  return {std::move(graph), std::move(own)};
}

/// Only rank 0's clock counts.
bool LiveEngine::is_out_of_time() const {
  return settings_.time_limit && cluster().rank == coordinator_rank &&
         Clock::now() - made_ >= *settings_.time_limit;
}

/// Gives the hints and warnings, and writes the graph file if one is wanted.
std::optional<Failure> LiveEngine::announce(const Layout& layout,
                                            const std::vector<std::string>& unplaced) {
  if (settings_.binding_hint) {
    tell_once("hint: " + *settings_.binding_hint);
  }
  for (const std::string& warning : layout.placement().warnings) {
    tell_once("warning: " + warning);
  }
  for (const std::string& warning :
       settings_.verifies ? list_unverifiable(layout) : std::vector<std::string>()) {
    tell_once("warning: " + warning);
  }
  // Not an error, since another run of the same program may have that node.
  for (const std::string& name : unplaced) {
    tell_once(
        fmt::format("warning: TAGFLOW_PLACE names \"{}\", but this run has no such node", name));
  }
  if (settings_.plan && !layout.cluster().timetable) {
    tell_once(
        "warning: the plan is for another graph, so this run takes only its number of workers");
  }
  return settings_.graph_file ? write_graph(layout, *settings_.graph_file) : std::nullopt;
}

void LiveEngine::tell_once(const std::string& message) {
  if (told_.insert(message).second) {
    tell_user(message);
  }
}

void LiveEngine::favour_next_run() {
  const RunTable::Runs runs = dispatcher_.runs().active();
  dispatcher_.scheduler().favour(
      runs.size() > 1 ? std::optional(runs[++turns_ % runs.size()]->number()) : std::nullopt);
}

Monitor::Finding LiveEngine::do_chores() {
  favour_next_run();
  const bool wants_status = StatusSignal::take();
  for (const std::shared_ptr<ActiveRun>& run : dispatcher_.runs().active()) {
    if (SignalWatch::caught() != 0 || is_out_of_time()) {
      dispatcher_.cancel(run);
    }
    if (wants_status) {
      dispatcher_.request_status(run);
    }
    dispatcher_.tick(run);
    run->show_progress();
  }
  dispatcher_.ring_from_outside();
  if (dispatcher_.any_thread_may_poll()) {
    dispatcher_.poll_from_outside();
  }
  // The worker that has left it may be in a kernel that used to be quick.
  dispatcher_.scheduler().share();
  crew_.relieve_blocked_workers();
  if (!dispatcher_.network().is_leased()) {
    return Monitor::Finding::out_of_runs;
  }
  const bool has_spare_time = dispatcher_.scheduler().has_sleepers() || crew_.has_standby_on_duty();
  return has_spare_time ? Monitor::Finding::idle_or_blocked : Monitor::Finding::all_busy;
}

}  // namespace tagflow::detail
