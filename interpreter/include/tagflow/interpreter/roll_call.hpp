#pragma once

#include <tagflow/graph/sendable.hpp>
#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace tagflow::detail {

class Engine;

/// Who answers.
struct Seat {
  Rank rank = 0;
  /// How many ranks come before it on its host.
  int place_on_host = 0;
};

using PackedAnswer = std::vector<std::byte>;

std::vector<PackedAnswer> call_roll(Engine& engine, const std::string& question,
                                    const std::function<PackedAnswer(Seat)>& answer);

/// Has every rank call `answer`, on a thread that is no worker, and gives each of them all the
/// answers, by rank. These must hold no Buffer. It takes a run of the library's own, so all ranks
/// must ask the same `question` at the same point. If an answer throws, all throw its message.
template <class Answer>
std::vector<Answer> ask_every_rank(Engine& engine, const std::string& question,
                                   const std::function<Answer(Seat)>& answer) {
  std::vector<Answer> answers;
  const auto packed_answer = [&answer](Seat seat) { return pack(answer(seat)).body; };
  for (PackedAnswer& packed : call_roll(engine, question, packed_answer)) {
    answers.push_back(unpack<Answer>({.body = std::move(packed), .attachments = {}}));
  }
  return answers;
}

}  // namespace tagflow::detail
