#include "groups/auditor.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::detail {

Auditor::Auditor(const Layout& layout, FairShare& fair_share)
    : groups_(layout.structure().groups),
      workers_(layout.cluster().workers),
      fair_share_(fair_share),
      speedometer_(workers_.size(), layout.graph().size()),
      latest_(workers_.size(), {.groups = std::vector<GroupUsage>(groups_.size())}),
      balanced_(latest_),
      feasible_(groups_.size()) {}

std::optional<Balance> Auditor::tick(Clock::time_point now) {
  if (unanswered_ > 0 || (next_wave_ && now < *next_wave_)) {
    return std::nullopt;
  }
  // A wave costs the coordinator two messages for each rank.
  next_wave_ = now + std::chrono::milliseconds(std::max<std::ptrdiff_t>(25, std::ssize(workers_)));
  unanswered_ = workers_.size();
  return draw_balance();
}

void Auditor::on(Rank sender, const Usage& usage) {
  // A rank's last one is no answer, and may overtake one.
  unanswered_ -= std::min<std::size_t>(unanswered_, 1);
  speedometer_.add(sender, usage.calls);
  Usage& latest = latest_[static_cast<std::size_t>(sender)];
  if (usage.elapsed >= latest.elapsed) {
    latest = {.elapsed = usage.elapsed, .groups = usage.groups};
  }
}

Balance Auditor::draw_balance() {
  // All runs add to one estimate, since some never give two ranks the same node.
  speeds_ = fair_share_.speeds();
  speeds_.resize(workers_.size(), 1);
  speedometer_.refine(speeds_);
  fair_share_.remember_speeds(speeds_);

  Balance balance{.speeds = speeds_};
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const double work = work_of(group, latest_) - work_of(group, balanced_);
    balance.seconds_a_worker.push_back(work / capacity());
    add_up_feasible(group);
  }
  balanced_ = latest_;
  return balance;
}

double Auditor::capacity() const {
  return std::inner_product(speeds_.begin(), speeds_.end(), workers_.begin(), 0.0);
}

/// In seconds of a worker of speed 1.
double Auditor::work_of(std::size_t group, const std::vector<Usage>& usages) const {
  double work = 0;
  for (std::size_t rank = 0; rank < usages.size(); ++rank) {
    work += usages[rank].groups[group].held * speeds_[rank];
  }
  return work;
}

/// No rank sees all of a group's instructions at one moment, so the ranks' parts of a wave are
/// taken to follow each other as far as they can.
void Auditor::add_up_feasible(std::size_t group) {
  double parts = 0;
  double length = 0;
  for (std::size_t rank = 0; rank < latest_.size(); ++rank) {
    parts += latest_[rank].groups[group].feasible - balanced_[rank].groups[group].feasible;
    length = std::max(length, latest_[rank].elapsed - balanced_[rank].elapsed);
  }
  feasible_[group] += std::min(parts, groups_[group].share * length);
}

std::vector<GroupReport> Auditor::conclude() {
  draw_balance();
  std::vector<GroupReport> reports;
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const auto active_for = [group](const Usage& usage) { return usage.groups[group].active_for; };
    const double span = std::max(active_for(std::ranges::max(latest_, {}, active_for)), 1e-9);
    const double required = groups_[group].share;
    const double obtained = work_of(group, latest_) / capacity() / span;
    // Sources and sinks are not counted as jobs while they run, as they may only be blocked.
    const double feasible = std::min(required, std::max(feasible_[group] / span, obtained));
    reports.push_back({groups_[group].name, required, feasible, obtained});
  }
  return reports;
}

}  // namespace tagflow::detail
