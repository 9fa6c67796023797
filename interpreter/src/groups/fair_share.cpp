#include "groups/fair_share.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace tagflow::detail {
namespace {

/// How far, in seconds, a group's standing may fall behind while it has no work. That lets it make
/// up for a wait for messages, but not for an hour's idleness.
constexpr double longest_arrears = 0.25;
/// Work that is in no group never stops altogether.
constexpr double least_rest = 0.01;
/// Shares such as three thirds add up to a little over 1.
constexpr double rounding = 1e-6;

}  // namespace

std::optional<std::string> FairShare::find_objection(std::span<const Group> groups) const {
  if (groups.empty()) {
    return std::nullopt;
  }
  std::vector<Group> all;
  {
    const std::scoped_lock lock(mutex_);
    for (const Account& account : accounts_ | std::views::drop(1)) {
      all.push_back(account.group);
    }
  }
  for (const Group& group : groups) {
    const auto running = std::ranges::find(all, group.name, &Group::name);
    if (running == all.end()) {
      all.push_back(group);
    } else if (running->share != group.share) {
      return fmt::format("group \"{}\" is running with a share of {}, and cannot also have {}",
                         group.name, running->share, group.share);
    }
  }
  double total = 0;
  std::vector<std::string> claims;
  for (const Group& group : all) {
    total += group.share;
    claims.push_back(fmt::format("\"{}\" {}", group.name, group.share));
  }
  if (total <= 1 + rounding) {
    return std::nullopt;
  }
  return fmt::format("the groups' shares add up to more than 1: {}", fmt::join(claims, ", "));
}

FairShare::Account& FairShare::join(const Group* group) {
  const std::scoped_lock lock(mutex_);
  // This rank may be the last to end a run in which the same name had another share.
  auto account = std::ranges::find_if(accounts_, [group](const Account& open) {
    return group == nullptr || (open.group.name == group->name && open.group.share == group->share);
  });
  if (account == accounts_.end()) {
    const double lowest = std::ranges::min(accounts_, {}, &Account::settled).settled;
    account = accounts_.insert(accounts_.end(), {.group = *group, .settled = lowest});
    share_out_rest();
  }
  ++account->members;
  ++members_;
  return *account;
}

void FairShare::leave(Account& account) {
  const std::scoped_lock lock(mutex_);
  --members_;
  if (--account.members == 0 && &account != &rest()) {
    accounts_.remove_if([&account](const Account& open) { return &open == &account; });
    share_out_rest();
  }
}

void FairShare::share_out_rest() {
  double left = 1;
  for (const Account& account : accounts_ | std::views::drop(1)) {
    left -= account.group.share;
  }
  rest().group.share = std::max(left, least_rest);
}

double FairShare::standing_of(const Account& account) const {
  const std::scoped_lock lock(mutex_);
  return account.settled + account.pending;
}

void FairShare::serve(const Account& account) {
  const std::scoped_lock lock(mutex_);
  for (Account& other : accounts_) {
    other.settled = std::max(other.settled, account.settled - longest_arrears);
  }
}

void FairShare::charge(Account& account, double seconds) {
  const std::scoped_lock lock(mutex_);
  account.pending += seconds / account.group.share;
}

void FairShare::settle(Account& account, double charged, double due) {
  const std::scoped_lock lock(mutex_);
  account.pending -= charged / account.group.share;
  account.settled += due / account.group.share;
}

std::vector<double> FairShare::speeds() const {
  const std::scoped_lock lock(mutex_);
  return speeds_;
}

void FairShare::remember_speeds(std::vector<double> speeds) {
  const std::scoped_lock lock(mutex_);
  speeds_ = std::move(speeds);
}

}  // namespace tagflow::detail
