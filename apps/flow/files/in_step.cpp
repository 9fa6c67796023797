#include "flow/files/in_step.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace tagflow::flow_app {
namespace {

class InStep {
 public:
  InStep(std::vector<ArrayInput> inputs, InputFacts& facts)
      : inputs_(std::move(inputs)), facts_(&facts), item_(inputs_.size()) {}

  std::optional<Arrays> operator()(Firing& firing) {
    const bool is_first = !std::exchange(has_begun_, true);
    std::size_t given = 0;
    std::size_t ended = 0;
    for (std::size_t port = 0; port < inputs_.size(); ++port) {
      if (is_first || !inputs_[port].is_still) {
        const std::optional<AnyArray> array = inputs_[port].next(firing);
        item_[port] = array.value_or(AnyArray());
        ++(array ? given : ended);
      }
    }
    if (given > 0 && ended > 0 && !firing.stop_token().stop_requested()) {
      facts_->remarks.emplace_back(
          "one input ended early, and the rest of the others was left out");
    }
    if (given == 0 || ended > 0) {
      return std::nullopt;
    }
    if (is_first) {
      facts_->first_shape = item_.front().shape();
    }
    return item_;
  }

 private:
  std::vector<ArrayInput> inputs_;
  InputFacts* facts_;
  Arrays item_;
  bool has_begun_ = false;
};

}  // namespace

ArrayInput still_input(const AnyArray& array) {
  return {[array](Firing& /*firing*/) { return array; }, true};
}

ArrayInput converting(ArrayInput input, ElementType type) {
  input.next = [next = std::move(input.next), type](Firing& firing) {
    const std::optional<AnyArray> array = next(firing);
    return array ? std::optional(converted(*array, type)) : std::nullopt;
  };
  return input;
}

ItemReader in_step(std::vector<ArrayInput> inputs, InputFacts& facts) {
  return InStep(std::move(inputs), facts);
}

ItemReader of_one_shape(ItemReader next, const char* advice) {
  return [next = std::move(next), advice](Firing& firing) {
    std::optional<Arrays> item = next(firing);
    const Arrays arrays = item.value_or(Arrays());
    for (const AnyArray& array : arrays) {
      if (array.shape() != arrays.front().shape()) {
        throw std::runtime_error(fmt::format("one input gives {} and another {}; {}",
                                             to_string(arrays.front().shape()),
                                             to_string(array.shape()), advice));
      }
    }
    return item;
  };
}

}  // namespace tagflow::flow_app
