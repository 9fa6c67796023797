#pragma once

#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tagflow::detail {

template <class Item>
struct SourceConvention {
  using Out = Item;
  static constexpr NodeKind kind = NodeKind::serial;
  static constexpr const char* default_name = "source";

  template <class Function>
  void fire(Function& function, std::span<Value> /*inputs*/, std::vector<Value>& outputs,
            Firing& firing) const {
    std::optional<Item> item = call_function(function, firing);
    if (item) {
      outputs.push_back(Value::of(std::move(*item)));
    }
  }
};

template <Mode mode, class In, class Result>
struct StageConvention {
  using Out = Result;
  static constexpr NodeKind kind = mode == Mode::serial ? NodeKind::serial : NodeKind::apply;
  static constexpr const char* default_name = "stage";

  template <class Function>
  void fire(Function& function, std::span<Value> inputs, std::vector<Value>& outputs,
            Firing& firing) const {
    outputs.push_back(Value::of(call_function(function, firing, inputs.front().take<In>())));
  }
};

template <class In>
struct SinkConvention {
  using Out = AfterSink;
  static constexpr NodeKind kind = NodeKind::serial;
  static constexpr const char* default_name = "sink";

  template <class Function>
  void fire(Function& function, std::span<Value> inputs, std::vector<Value>& /*outputs*/,
            Firing& firing) const {
    static_cast<void>(call_function(function, firing, inputs.front().take<In>()));
  }
};

}  // namespace tagflow::detail
