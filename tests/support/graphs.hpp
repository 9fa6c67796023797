#pragma once

// Builds graphs of integers node by node, for the shapes that no skeleton makes.

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value_type.hpp>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace tagflow::testing {

using Numbers = std::vector<long>;
using NumberFunction = std::function<Numbers(const Numbers& inputs, Firing& firing)>;

class NumberKernel final : public detail::Kernel {
 public:
  explicit NumberKernel(NumberFunction function) : function_(std::move(function)) {}

  void fire(detail::Inputs inputs, detail::Outputs& outputs, Firing& firing) override {
    Numbers numbers;
    for (const detail::Value& input : inputs) {
      numbers.push_back(input.read<long>());
    }
    for (const long result : function_(numbers, firing)) {
      outputs.push_back(detail::Value::of(result));
    }
  }

 private:
  NumberFunction function_;
};

/// A node that takes a `long` from each of `producers` and gives one. It can be changed before it
/// is added.
inline detail::Node number_node(std::string name, detail::NodeKind kind,
                                const std::vector<detail::NodeId>& producers,
                                NumberFunction function = {}) {
  detail::Node node{.name = std::move(name),
                    .kind = kind,
                    .outputs = {&detail::value_type_of<long>},
                    .kernel = std::make_unique<NumberKernel>(std::move(function))};
  for (const detail::NodeId producer : producers) {
    node.inputs.push_back({.type = &detail::value_type_of<long>, .producer = {producer}});
  }
  return node;
}

/// Gives 0, 1, 2 and so on, `length` numbers in all.
inline detail::Node counting_source(long length = 0) {
  return number_node("count", detail::NodeKind::serial, {},
                     [length](const Numbers& /*inputs*/, Firing& firing) {
                       const auto age = static_cast<long>(firing.age());
                       return age < length ? Numbers{age} : Numbers{};
                     });
}

/// Appends what it gets to `received`, if that is given.
inline detail::Node number_sink(detail::NodeId producer, Numbers* received = nullptr) {
  detail::Node node = number_node("sink", detail::NodeKind::serial, {producer},
                                  [received](const Numbers& inputs, Firing& /*firing*/) {
                                    if (received != nullptr) {
                                      received->push_back(inputs.front());
                                    }
                                    return Numbers{};
                                  });
  node.outputs.clear();
  return node;
}

}  // namespace tagflow::testing
