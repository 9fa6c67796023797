#pragma once

#include <tagflow/interpreter/report.hpp>

#include <cstddef>
#include <optional>
#include <vector>

#include "dataflow/layout.hpp"
#include "groups/fair_share.hpp"
#include "groups/speedometer.hpp"

namespace tagflow::detail {

/// Rank 0's view of what a run's groups get of all ranks, and of how fast those are. It asks in
/// waves: a Balance goes to every rank, and each answers with its Usage. Not thread-safe.
class Auditor {
 public:
  Auditor(const Layout& layout, FairShare& fair_share);

  /// Returns the next wave's question, if it is time for one.
  std::optional<Balance> tick(Clock::time_point now);
  void on(Rank sender, const Usage& usage);

  /// Once every rank's last Usage is in.
  std::vector<GroupReport> conclude();

 private:
  /// Takes in all that has come since the last call.
  Balance draw_balance();
  double capacity() const;
  double work_of(std::size_t group, const std::vector<Usage>& usages) const;
  void add_up_feasible(std::size_t group);

  const std::vector<Group>& groups_;
  const std::vector<int>& workers_;
  FairShare& fair_share_;
  Speedometer speedometer_;
  std::vector<double> speeds_;

  /// By rank: the newest, and the one that the last balance was drawn from.
  std::vector<Usage> latest_;
  std::vector<Usage> balanced_;
  /// By group: its feasible share, summed over the seconds.
  std::vector<double> feasible_;
  std::size_t unanswered_ = 0;
  std::optional<Clock::time_point> next_wave_;
};

}  // namespace tagflow::detail
