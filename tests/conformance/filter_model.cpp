#include "conformance/filter_model.hpp"

#include <algorithm>
#include <deque>
#include <span>
#include <utility>

namespace tagflow::testing {

using namespace filters;

namespace {

/// What every filter does: each output depends on each item of its window, and on their order.
template <class In, class Out, class Number>
void stir(const FilterModel::Step& step, In& in, Out& out, Number& mixed, bool drops) {
  for (std::size_t item = 0; item < step.peek; ++item) {
    mixed = (mixed * 31U) + in.peek(item);
  }
  in.skip(step.pop);
  for (std::size_t item = 0; item < step.push; ++item) {
    mixed = (mixed ^ (mixed >> 7)) + 1U;
    if constexpr (std::same_as<Number, Word>) {
      if (drops && mixed % 3 == 0) {
        continue;
      }
    }
    out.push(mixed);
  }
}

Rates rates_of(const FilterModel::Step& step) {
  return {.pop = step.pop, .push = step.push, .peek = step.peek};
}

template <class... Clauses>
FilterGraph<Word, Word> filter_of(const FilterModel& model, Clauses... clauses) {
  const FilterModel::Step step = model.regular;
  const auto forgetful = [step, drops = model.kind == PartKind::dynamic](auto& in, auto& out) {
    decltype(in.pop()) mixed = 1U;
    stir(step, in, out, mixed, drops);
  };
  switch (model.kind) {
    case PartKind::simd:
      return simd_filter<Word, Word>("vector", rates_of(step), forgetful, clauses...);
    case PartKind::stateless:
      return stateless_filter<Word, Word>("stateless", rates_of(step), forgetful, clauses...);
    case PartKind::dynamic:
      return stateless_filter<Word, Word>(
          "dynamic", {.pop = step.pop, .push = dynamic, .peek = step.peek}, forgetful, clauses...);
    default:
      return stateful_filter<Word, Word>(
          "stateful", rates_of(step),
          [step, mixed = Word{1}](auto& in, auto& out) mutable {
            stir(step, in, out, mixed, false);
          },
          clauses...);
  }
}

/// Calls `make` with the model's splitter.
template <class Make>
FilterGraph<Word, Word> with_splitter(const FilterModel& model, Make make) {
  return model.split.empty() ? make(duplicate()) : make(round_robin(model.split));
}

/// A queue with a tape's functions.
struct Queue {
  std::deque<Word> items;

  Word peek(std::size_t index) const { return items.at(index); }
  void skip(std::size_t count) {
    items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count));
  }
  void push(Word item) { items.push_back(item); }
};

/// Whose turn it is in a round-robin.
struct Turns {
  std::span<const std::size_t> weights;
  std::size_t branch = 0;
  std::size_t moved = 0;

  void advance() {
    if (++moved == weights[branch]) {
      moved = 0;
      branch = (branch + 1) % weights.size();
    }
  }
};

/// One part of a model, between an input queue and an output queue of its own.
class Plain {
 public:
  explicit Plain(const FilterModel& model)
      : model_(model), split_{model.split}, join_{model.join}, is_initial_(model.initial) {
    for (const FilterModel& part : model.parts) {
      parts_.emplace_back(part);
    }
    Queue& primed = model.kind == PartKind::loop ? parts_.back().output_ : output_;
    primed.items.assign(model.first.begin(), model.first.end());
  }

  Queue& input() { return input_; }
  Queue& output() { return output_; }

  /// Returns false if nothing can happen.
  bool step() {
    bool has_moved = false;
    for (Plain& part : parts_) {
      has_moved = part.step() || has_moved;
    }
    switch (model_.kind) {
      case PartKind::delay:
        return move(input_, output_);
      case PartKind::pipeline:
        return step_pipeline() || has_moved;
      case PartKind::split_join:
        return step_split_join() || has_moved;
      case PartKind::loop:
        return step_loop() || has_moved;
      default:
        return fire();
    }
  }

 private:
  using Queues = std::vector<Queue*>;

  static bool move(Queue& from, Queue& to) {
    if (from.items.empty()) {
      return false;
    }
    to.push(from.peek(0));
    from.skip(1);
    return true;
  }

  bool fire() {
    const FilterModel::Step step =
        is_initial_ ? model_.initial.value_or(model_.regular) : model_.regular;
    if (input_.items.size() < step.peek) {
      return false;
    }
    Word fresh = 1;
    const bool remembers = model_.kind == PartKind::stateful && !is_initial_;
    stir(step, input_, output_, remembers ? mixed_ : fresh,
         model_.kind == PartKind::dynamic && !is_initial_);
    is_initial_ = false;
    return true;
  }

  bool step_pipeline() {
    bool has_moved = false;
    Queue* from = &input_;
    for (Plain& part : parts_) {
      has_moved = move(*std::exchange(from, &part.output_), part.input_) || has_moved;
    }
    return move(*from, output_) || has_moved;
  }

  bool split(Queue& trunk, const Queues& branches) {
    if (trunk.items.empty()) {
      return false;
    }
    for (std::size_t branch = 0; branch < branches.size(); ++branch) {
      if (model_.split.empty() || branch == split_.branch) {
        branches[branch]->push(trunk.peek(0));
      }
    }
    if (!model_.split.empty()) {
      split_.advance();
    }
    trunk.skip(1);
    return true;
  }

  bool join(const Queues& branches, Queue& trunk) {
    const bool has_moved = move(*branches[join_.branch], trunk);
    if (has_moved) {
      join_.advance();
    }
    return has_moved;
  }

  bool step_split_join() {
    Queues starts;
    Queues ends;
    for (Plain& part : parts_) {
      starts.push_back(&part.input_);
      ends.push_back(&part.output_);
    }
    const bool has_split = split(input_, starts);
    return join(ends, output_) || has_split;
  }

  bool step_loop() {
    const bool has_joined = join({&input_, &parts_[1].output_}, parts_[0].input_);
    return split(parts_[0].output_, {&output_, &parts_[1].input_}) || has_joined;
  }

  const FilterModel& model_;
  std::vector<Plain> parts_;
  Queue input_;
  Queue output_;
  Turns split_;
  Turns join_;
  bool is_initial_;
  Word mixed_ = 1;
};

}  // namespace

FilterGraph<Word, Word> graph_of(const FilterModel& model) {
  std::vector<FilterGraph<Word, Word>> parts;
  std::ranges::transform(model.parts, std::back_inserter(parts), graph_of);
  FilterGraph<Word, Word> chain = identity_filter<Word>();
  switch (model.kind) {
    case PartKind::delay:
      return delay_filter(model.first);
    case PartKind::pipeline:
      for (const auto& part : parts) {
        chain = pipeline(chain, part);
      }
      return chain;
    case PartKind::split_join:
      return with_splitter(model, [&](const auto& split) {
        return split_join("fan", split, parts, round_robin(model.join));
      });
    case PartKind::loop:
      return with_splitter(model, [&](const auto& split) {
        return feedback_loop("loop", round_robin(model.join), parts[0], split, parts[1],
                             model.first);
      });
    default:
      break;
  }
  if (!model.initial) {
    return filter_of(model);
  }
  const auto first = [step = *model.initial](InputTape<Word>& in, OutputTape<Word>& out) {
    Word mixed = 1;
    stir(step, in, out, mixed, false);
  };
  return filter_of(model, initially(rates_of(*model.initial), first));
}

Words interpret(const FilterModel& model, const Words& items) {
  Plain plain(model);
  plain.input().items.assign(items.begin(), items.end());
  while (plain.step()) {
  }
  return {plain.output().items.begin(), plain.output().items.end()};
}

}  // namespace tagflow::testing
