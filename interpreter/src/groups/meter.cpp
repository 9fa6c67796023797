#include "groups/meter.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace tagflow::detail {

Meter::Meter(const Layout& layout, const TimeSource& now, FairShare& fair_share)
    : layout_(layout),
      now_(now),
      fair_share_(fair_share),
      begun_(now()),
      calls_(layout.graph().size()) {
  fair_share_.join(nullptr);
  for (const Group& group : layout.structure().groups) {
    members_.push_back({.account = &fair_share_.join(&group), .jobs_since = begun_});
  }
  set_speeds(std::vector<double>(layout.cluster().workers.size(), 1));
}

Meter::~Meter() {
  for (const Member& member : members_) {
    const double unsettled = member.usage.held - member.balanced;
    fair_share_.settle(*member.account, unsettled, unsettled);
    fair_share_.leave(*member.account);
  }
  fair_share_.leave(fair_share_.rest());
}

FairShare::Account& Meter::account_of(NodeId node) const {
  const GroupId group = layout_.group_of(node);
  return group == no_group ? fair_share_.rest() : *members_[group].account;
}

void Meter::withdraw() {
  for (Member& member : members_) {
    fair_share_.leave(*std::exchange(member.account, &fair_share_.join(nullptr)));
  }
}

void Meter::end() {
  const std::scoped_lock lock(mutex_);
  for (Member& member : members_) {
    add_up_feasible(member, now_());
  }
  has_ended_ = true;
}

void Meter::begin() {
  const std::scoped_lock lock(mutex_);
  begun_ = now_();
  for (Member& member : members_) {
    fair_share_.settle(*member.account, member.usage.held, member.usage.held);
    member.usage = {};
    member.jobs_since = begun_;
  }
}

void Meter::count_jobs(NodeId node, std::int64_t change) {
  if (const GroupId group = layout_.group_of(node); group != no_group) {
    const std::scoped_lock lock(mutex_);
    add_up_feasible(members_[group], now_());
    members_[group].jobs += change;
  }
}

void Meter::count_jobs(std::span<const Instruction> instructions, std::int64_t change) {
  for (const Instruction& instruction : instructions) {
    count_jobs(instruction.node, change);
  }
}

bool Meter::has_idle_group() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(members_, 0, &Member::jobs) > 0;
}

void Meter::charge(NodeId node, Clock::duration held) {
  const GroupId group = layout_.group_of(node);
  const std::scoped_lock lock(mutex_);
  if (group == no_group || has_ended_) {
    fair_share_.settle(account_of(node), 0, in_seconds(held));
    return;
  }
  fair_share_.charge(account_of(node), in_seconds(held));
  members_[group].usage.held += in_seconds(held);
  members_[group].usage.active_for = in_seconds(now_() - begun_);
}

void Meter::note_calls(NodeId node, Clock::duration time, std::size_t calls) {
  const std::scoped_lock lock(mutex_);
  calls_[node].seconds += in_seconds(time);
  calls_[node].calls += static_cast<double>(calls);
}

/// Each rank makes up only for its own part of a group's lack, so together they do not overshoot.
Usage Meter::on(const Balance& balance) {
  const std::scoped_lock lock(mutex_);
  set_speeds(balance.speeds);
  for (std::size_t group = 0; group < members_.size(); ++group) {
    Member& member = members_[group];
    const double own_part = balance.seconds_a_worker[group] * own_workers(layout_.cluster());
    fair_share_.settle(*member.account, member.reported - member.balanced, own_part);
    member.balanced = std::exchange(member.reported, member.usage.held);
  }
  return take_usage();
}

Usage Meter::usage() {
  const std::scoped_lock lock(mutex_);
  return take_usage();
}

Usage Meter::take_usage() {
  const Clock::time_point now = now_();
  Usage usage{.elapsed = in_seconds(now - begun_),
              .calls = std::exchange(calls_, std::vector<CallTimes>(calls_.size()))};
  for (Member& member : members_) {
    add_up_feasible(member, now);
    usage.groups.push_back(member.usage);
  }
  return usage;
}

void Meter::set_speeds(std::span<const double> speeds) {
  if (members_.empty()) {
    return;
  }
  most_obtainable_ = {0};
  for (std::size_t rank = 0; rank < speeds.size(); ++rank) {
    const auto workers = static_cast<std::size_t>(layout_.cluster().workers[rank]);
    most_obtainable_.insert(most_obtainable_.end(), workers, speeds[rank]);
  }
  std::sort(most_obtainable_.begin() + 1, most_obtainable_.end(), std::greater());
  std::partial_sum(most_obtainable_.begin(), most_obtainable_.end(), most_obtainable_.begin());
  const double capacity = most_obtainable_.back();
  for (double& part : most_obtainable_) {
    part /= capacity;
  }
}

void Meter::add_up_feasible(Member& member, Clock::time_point now) const {
  const auto usable =
      std::clamp<std::int64_t>(has_ended_ ? 0 : member.jobs, 0, std::ssize(most_obtainable_) - 1);
  const double feasible =
      std::min(member.account->group.share, most_obtainable_[static_cast<std::size_t>(usable)]);
  member.usage.feasible += feasible * in_seconds(now - std::exchange(member.jobs_since, now));
}

}  // namespace tagflow::detail
