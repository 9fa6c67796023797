#pragma once

#include <map>
#include <optional>
#include <string>

#include "dataflow/layout.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

/// Rank 0's part in telling the user what a run is doing. Not thread-safe.
class StatusBoard {
 public:
  explicit StatusBoard(const Layout& layout) : layout_(layout) {}

  /// Returns whether the ranks are to be asked. A launcher signals them all, which is one request.
  bool begin();
  void add(Rank rank, const RankStatus& status) { answers_[rank] = status; }

  /// The text, once all ranks have answered, or have had a second to.
  std::optional<std::string> take_text(Clock::time_point now);

 private:
  enum class Phase : std::uint8_t { free, collecting, resting };

  std::string spell_counts() const;
  std::string spell_calls() const;

  const Layout& layout_;
  Phase phase_ = Phase::free;
  std::optional<Clock::time_point> since_;
  std::map<Rank, RankStatus> answers_;
};

}  // namespace tagflow::detail
