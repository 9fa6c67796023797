#include "dataflow/execution.hpp"

#include <concepts>
#include <utility>
#include <variant>

namespace tagflow::detail {
namespace {

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

}  // namespace

Execution::Execution(std::uint64_t run, Layout layout)
    : run_(run),
      layout_(std::move(layout)),
      ledger_(layout_),
      kernels_(layout_, ledger_),
      matcher_(layout_),
      router_(run, layout_, matcher_, ledger_),
      sources_(layout_, kernels_, router_, ledger_),
      stepper_(layout_, kernels_, matcher_, router_),
      coordinator_(layout_.ranks(), layout_.sinks(), fingerprint(layout_.graph())) {}

void Execution::start(const std::optional<Failure>& refusal, Effects& effects) {
  if (refusal) {
    ledger_.refuse(*refusal);
  }
  sources_.open(effects);
  settle(effects);
}

void Execution::fire(Instruction instruction, FiringHost& host, Effects& effects) {
  if (is_source(layout_.graph()[instruction.node])) {
    sources_.fire(instruction, host, effects);
  } else {
    stepper_.fire(std::move(instruction), host, effects);
  }
  settle(effects);
}

void Execution::receive(Rank sender, const Message& message, ParcelReader& reader,
                        Effects& effects) {
  if (const auto* token = std::get_if<TokenHeader>(&message)) {
    router_.receive(*token, reader, effects);
  } else {
    handle(sender, message, effects);
  }
  settle(effects);
}

void Execution::cancel(Effects& effects) {
  if (!cancelled_.exchange(true)) {
    effects.letters.push_back({coordinator_rank, StopRequest{}});
    settle(effects);
  }
}

void Execution::settle(Effects& effects) {
  // By index, because handling a letter may add more.
  for (std::size_t next = 0; next < effects.letters.size(); ++next) {
    Letter letter = std::move(effects.letters[next]);
    if (letter.to == layout_.rank()) {
      handle(letter.to, letter.message, effects);
    } else {
      const Header header{.run = run_, .message = std::move(letter.message)};
      effects.parcels.push_back({letter.to, pack(header)});
    }
  }
  effects.letters.clear();
}

template <class Request>
void Execution::coordinate(Rank sender, const Request& request, Effects& effects) {
  const std::scoped_lock lock(coordinator_mutex_);
  coordinator_.on(sender, request, effects.letters);
}

void Execution::handle(Rank sender, const Message& message, Effects& effects) {
  const auto pass_on = [&]<class Kind>(const Kind& content) {
    if constexpr (OneOf<Kind, Credit, Consumed>) {
      sources_.on(sender, content, effects);
    } else if constexpr (OneOf<Kind, EndToken>) {
      matcher_.offer(content, effects);
    } else if constexpr (OneOf<Kind, Ready, StopRequest, SinkFinished, Tally>) {
      coordinate(sender, content, effects);
    } else if constexpr (OneOf<Kind, Outcome>) {
      effects.outcome = content;
    } else if constexpr (!OneOf<Kind, TokenHeader>) {
      on(sender, content, effects);
    }
  };
  std::visit(pass_on, message);
}

void Execution::on(Rank /*sender*/, const Begin& /*begin*/, Effects& effects) {
  for (const NodeId node : layout_.own_serials()) {
    if (!is_source(layout_.graph()[node])) {
      effects.fireable.push_back({.node = node, .step = Step::open});
    }
  }
  sources_.begin(effects);
}

void Execution::on(Rank /*sender*/, const Stop& stop, Effects& effects) {
  ledger_.discard_from(stop.discard_from);
  sources_.stop(effects);
}

void Execution::on(Rank /*sender*/, const Close& /*close*/, Effects& effects) {
  effects.letters.push_back({coordinator_rank, ledger_.tally()});
}

void Execution::on(Rank sender, const Departure& departure, Effects& effects) {
  if (sender == coordinator_rank) {
    effects.outcome = Outcome{{.failure = rank_left(sender)}};
  } else {
    coordinate(sender, departure, effects);
  }
}

}  // namespace tagflow::detail
