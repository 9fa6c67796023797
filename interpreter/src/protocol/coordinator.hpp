#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

/// Rank 0's part in beginning, stopping and ending one run (see messages.hpp). A plain state
/// machine: each message goes in, and the replies are appended to `replies`. Not thread-safe.
class Coordinator {
 public:
  Coordinator(int ranks, int sinks, std::uint64_t fingerprint);

  void on(Rank sender, const Ready& ready, std::vector<Letter>& replies);
  void on(Rank sender, const Departure& departure, std::vector<Letter>& replies);
  void on(Rank sender, const StopRequest& request, std::vector<Letter>& replies);
  void on(Rank sender, const SinkFinished& finished, std::vector<Letter>& replies);
  void on(Rank sender, const Tally& tally, std::vector<Letter>& replies);

 private:
  void count_answer(std::vector<Letter>& replies);
  void broadcast(const Message& message, std::vector<Letter>& replies) const;

  int ranks_;
  std::uint64_t fingerprint_;
  int unanswered_;
  int unfinished_sinks_;
  int untallied_;
  bool opening_failed_ = false;
  std::optional<Age> discard_from_;
  Outcome outcome_;
};

}  // namespace tagflow::detail
