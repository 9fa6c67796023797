#include "trace/analysis/latency.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::trace {
namespace {

/// Follows last inputs back to where they begin, each firing's only once.
class Origins {
 public:
  Origins(const TracedRun& run, const Causes& causes)
      : causes_(causes), origins_(run.firings.size(), no_firing) {}

  FiringId of(FiringId firing) {
    trail_.clear();
    while (origins_[firing] == no_firing) {
      trail_.push_back(firing);
      const FiringId maker = causes_.last_fed_input(firing).maker;
      if (maker == no_firing) {
        origins_[firing] = firing;
      } else {
        firing = maker;
      }
    }
    for (const FiringId later : trail_) {
      origins_[later] = origins_[firing];
    }
    return origins_[firing];
  }

 private:
  const Causes& causes_;
  std::vector<FiringId> origins_;
  std::vector<FiringId> trail_;
};

void keep_last_of_each_age(const TracedRun& run, std::vector<Passage>& passages) {
  const auto item_of = [&run](const Passage& passage) {
    return std::pair(run.structure.nodes[run.firings[passage.last].node].input_stream, passage.age);
  };
  std::ranges::sort(passages, {}, [&](const Passage& passage) {
    return std::pair(item_of(passage), -passage.end);
  });
  passages.erase(std::ranges::unique(passages, {}, item_of).begin(), passages.end());
}

}  // namespace

std::vector<Passage> find_passages(const TracedRun& run, const Causes& causes) {
  Origins origins(run, causes);
  std::vector<Passage> passages;
  for (FiringId firing = 0; firing < run.firings.size(); ++firing) {
    const Call& call = run.firings[firing];
    if (call.outcome != CallOutcome::returned || !is_sink(run.setup.nodes[call.node])) {
      continue;
    }
    const FiringId origin = origins.of(firing);
    // A way that begins elsewhere has lost a record, or was cut by the choice of ages.
    if (is_source(run.setup.nodes[run.firings[origin].node])) {
      passages.push_back({call.age, start_of_work(run, origin), call.end, firing});
    }
  }
  if (std::ranges::count_if(run.setup.nodes, is_sink) > 1) {
    keep_last_of_each_age(run, passages);
  }
  std::ranges::sort(passages, {}, &Passage::end);
  return passages;
}

Quantiles latency_of(const std::vector<Passage>& passages) {
  if (passages.empty()) {
    return {};
  }
  std::vector<Time> latencies;
  latencies.reserve(passages.size());
  for (const Passage& passage : passages) {
    latencies.push_back(passage.end - passage.start);
  }
  const auto percentile = [&latencies](std::ptrdiff_t percent) {
    const auto place = latencies.begin() + ((std::ssize(latencies) * percent - 1) / 100);
    std::ranges::nth_element(latencies, place);
    return *place;
  };
  return {percentile(50), percentile(99), percentile(100)};
}

Time start_of_work(const TracedRun& run, FiringId firing) {
  const Call& call = run.firings[firing];
  const Time idle =
      noted_time(run, firing, NoteKind::wait) + noted_time(run, firing, NoteKind::blocked);
  return std::min(call.start + idle, call.end);
}

}  // namespace tagflow::trace
