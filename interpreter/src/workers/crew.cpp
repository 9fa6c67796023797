#include "workers/crew.hpp"
#include "dataflow/cluster.hpp"

#include <algorithm>
#include <system_error>
#include <thread>

namespace tagflow::detail {
namespace {

/// A long call may just be computing, as a decoder does, and a standby would only compete with it.
bool is_blocked(Worker& worker, const BlockedCall& call) {
  constexpr std::chrono::microseconds probe(100);
  const std::chrono::nanoseconds before = worker.cpu_time();
  std::this_thread::sleep_for(probe);
  return is_still_blocked(call) && worker.cpu_time() - before < probe / 4;
}

}  // namespace

Crew::Crew(int workers, const WorkerSetting& setting) : setting_(setting) {
  try {
    for (int number = 0; number < workers; ++number) {
      threads_.emplace_back(number, setting_, call_threads_, nullptr);
    }
  } catch (...) {
    // The workers that did start are about to be joined.
    setting_.scheduler.close();
    throw;
  }
}

Crew::~Crew() {
  setting_.scheduler.close();
  for (StandbyDuty& duty : duties_) {
    duty.close();
  }
  // A standby may still be looking at the worker that it replaced, so none goes before all end.
  for (Worker& thread : threads_) {
    thread.join();
  }
}

void Crew::relieve_blocked_workers() {
  const Scheduler& scheduler = setting_.scheduler;
  const std::size_t started = threads_.size();
  for (std::size_t i = 0; i < started && scheduler.has_work() && !scheduler.has_sleepers(); ++i) {
    Worker& worker = threads_[i];
    if (const std::optional<CallMarker::CallNumber> number = worker.calls().current()) {
      const BlockedCall call{.marker = &worker.calls(), .number = *number};
      if (!is_relieved(call) && is_blocked(worker, call)) {
        relieve(call);
      }
    }
  }
}

bool Crew::has_standby_on_duty() const {
  return std::ranges::any_of(duties_, &StandbyDuty::is_on);
}

bool Crew::is_relieved(const BlockedCall& call) const {
  return std::ranges::count(duties_, call, &StandbyDuty::call) > 0;
}

void Crew::relieve(const BlockedCall& call) {
  // A camera's calls block one after another, and must not each put another thread to work.
  if (std::ranges::any_of(duties_, [&call](StandbyDuty& duty) { return duty.prolong(call); })) {
    return;
  }
  for (StandbyDuty& duty : duties_) {
    if (duty.assign(call)) {
      return;
    }
  }
  if (duties_.size() == most_standbys) {
    return;
  }
  StandbyDuty& duty = duties_.emplace_back();
  duty.assign(call);
  try {
    threads_.emplace_back(static_cast<int>(threads_.size()), setting_, call_threads_, &duty);
  } catch (const std::system_error&) {
    // The system has no thread to spare. The work waits, and the next look tries again.
    duties_.pop_back();
  }
}

}  // namespace tagflow::detail
