#include "trace/reading/events.hpp"

#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "trace/reading/lane_decoder.hpp"

namespace tagflow::trace {
namespace {

/// The first pass: it gives each stamp its FiringId, so that the second needs no memory to spare.
class Census final : public EventHandler {
 public:
  void begin_lane(detail::LaneNumber lane) { first_stamp_ = detail::first_stamp_of(lane); }

  void on_firing(const RawFiring& firing) override {
    const Stamp stamp = first_stamp_ + firing.place;
    if (stretches_.empty() || stretches_.back().end != stamp) {
      stretches_.push_back({stamp, stamp, firings_});
    }
    ++stretches_.back().end;
    inputs_ += firing.inputs.size();
    if (++firings_ == no_firing || inputs_ > UINT32_MAX) {
      throw Error("the run has over 4 billion firings or tokens, which is more than can be read");
    }
  }

  FiringId firings() const noexcept { return firings_; }
  std::size_t inputs() const noexcept { return inputs_; }

  FiringId id_of(Stamp stamp) const {
    const auto stretch = std::ranges::upper_bound(stretches_, stamp, {}, &Stretch::end);
    if (stretch == stretches_.end() || stamp < stretch->first) {
      return no_firing;
    }
    return stretch->first_id + static_cast<FiringId>(stamp - stretch->first);
  }

 private:
  /// Firings of one lane, with none lost in between.
  struct Stretch {
    Stamp first = 0;
    Stamp end = 0;
    FiringId first_id = 0;
  };

  Stamp first_stamp_ = 0;
  std::vector<Stretch> stretches_;
  FiringId firings_ = 0;
  std::size_t inputs_ = 0;
};

std::uint32_t saturated(std::uint64_t number) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(number, UINT32_MAX));
}

/// Keeps each name of a device or a subject once, since one item may have thousands of launches.
class DeviceNames {
 public:
  explicit DeviceNames(TracedRun& run) : run_(run) {}

  std::uint32_t place_of_device(Rank rank, std::string_view name) {
    const auto [entry, is_new] = devices_.try_emplace({rank, name}, saturated(devices_.size()));
    if (is_new) {
      run_.devices.push_back({rank, std::string(name)});
    }
    return entry->second;
  }

  std::uint32_t place_of_subject(std::string_view name) {
    const auto [entry, is_new] = subjects_.try_emplace(name, saturated(subjects_.size()));
    if (is_new) {
      run_.device_subjects.emplace_back(name);
    }
    return entry->second;
  }

 private:
  TracedRun& run_;
  std::map<std::pair<Rank, std::string_view>, std::uint32_t> devices_;
  std::map<std::string_view, std::uint32_t> subjects_;
};

/// The second pass, for one lane.
class LaneFiller final : public EventHandler {
 public:
  LaneFiller(const Census& census, DeviceNames& names, Rank rank, TracedRun& run)
      : census_(census), names_(names), rank_(rank), run_(run) {}

  void on_firing(const RawFiring& firing) override {
    Call& call = run_.firings.emplace_back(firing.call);
    call.context = census_.id_of(firing.context);
    call.thread = static_cast<std::uint32_t>(run_.threads.size());
    call.first_input = static_cast<std::uint32_t>(run_.inputs.size());
    for (const RawFiring::Input& input : firing.inputs) {
      run_.inputs.push_back({census_.id_of(input.maker), saturated(input.content)});
    }
  }

  void on_dispatch(Time time) override {
    run_.firings.back().dispatch = saturated(static_cast<std::uint64_t>(time));
  }

  void on_note(const Note& note) override {
    run_.notes.emplace_back(note).firing = static_cast<FiringId>(run_.firings.size() - 1);
  }

  void on_transfer(const Transfer& transfer, const std::vector<Stamp>& makers) override {
    Transfer& kept = run_.transfers.emplace_back(transfer);
    kept.to = rank_;
    std::ranges::transform(makers, std::back_inserter(kept.makers),
                           [this](Stamp maker) { return census_.id_of(maker); });
  }

  void on_credit_wait(const CreditWait& wait) override { run_.credit_waits.push_back(wait); }

  void on_incident(const Incident& incident) override {
    run_.incidents.emplace_back(incident).rank = rank_;
  }

  void on_device_command(const RawDeviceCommand& raw) override {
    DeviceCommand& kept = run_.device_commands.emplace_back(raw.command);
    kept.device = names_.place_of_device(rank_, raw.device);
    kept.subject = names_.place_of_subject(raw.subject);
  }

 private:
  const Census& census_;
  DeviceNames& names_;
  Rank rank_;
  TracedRun& run_;
};

}  // namespace

void read_events(const RunBlocks& blocks, TracedRun& run) {
  std::vector<detail::LaneNumber> first_lanes{0};
  for (const detail::RankRecord& rank : run.setup.ranks) {
    first_lanes.push_back(first_lanes.back() + static_cast<detail::LaneNumber>(rank.lanes));
    expect(first_lanes.back() <= detail::most_lanes, "it has too many threads");
  }
  Census census;
  for (const auto& [lane, events] : blocks.events) {
    expect(lane < first_lanes.back(), "it has events of a thread that the run lacks");
    census.begin_lane(lane);
    decode_lane(events, run.setup, census);
  }
  run.firings.reserve(census.firings());
  run.inputs.reserve(census.inputs());
  DeviceNames names(run);
  for (const auto& [lane, events] : blocks.events) {
    const auto first_lane = std::ranges::upper_bound(first_lanes, lane) - 1;
    Thread thread{.rank = static_cast<Rank>(first_lane - first_lanes.begin()),
                  .number = static_cast<int>(lane - *first_lane),
                  .first = static_cast<FiringId>(run.firings.size())};
    LaneFiller filler(census, names, thread.rank, run);
    decode_lane(events, run.setup, filler);
    thread.end = static_cast<FiringId>(run.firings.size());
    if (thread.first < thread.end) {
      run.threads.push_back(thread);
    }
  }
}

}  // namespace tagflow::trace
