#include "model/wiring.hpp"

#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <utility>

#include "model/names.hpp"
#include "model/refusal.hpp"

namespace tagflow::opencl {
namespace detail {
namespace {

class Wirer {
 public:
  explicit Wirer(const MetaPipeline& pipeline) : pipeline_(pipeline) {}

  Wiring run() && {
    if (pipeline_.stages.empty() || pipeline_.entrances.empty() || pipeline_.exits.empty()) {
      refuse("it needs at least one stage, one entrance and one exit");
    }
    std::ranges::for_each(pipeline_.stages, [this](const auto& stage) { add_stage(stage); });
    for (const std::string& name : pipeline_.entrances) {
      const ElementType type = feed(name, {.tap = Tap{.port = wiring_.entrances.size()}});
      wiring_.entrances.push_back({name, type});
    }
    for (const Intermediate& link : pipeline_.intermediates) {
      connect(link.from, link.to, nullptr);
    }
    std::ranges::for_each(pipeline_.init_once, [this](const auto& port) { add_init_once(port); });
    for (const std::string& name : pipeline_.exits) {
      wiring_.exit_taps.push_back(find_tap(name));
      wiring_.exits.push_back({name, type_of(wiring_.exit_taps.back())});
    }
    std::ranges::for_each(wiring_.stages, check_all_are_fed);
    for (std::size_t stage = 0; stage < wiring_.stages.size(); ++stage) {
      put_in_order(stage);
    }
    return std::move(wiring_);
  }

 private:
  void add_stage(const PipelineStage& stage) {
    const std::string& name = stage.name.empty() ? stage.model.name : stage.name;
    if (find_named(wiring_.stages, name)) {
      refuse("two stages are called \"{}\"; give each a name of its own", name);
    }
    wiring_.stages.push_back({name, &stage, std::vector<Feed>(stage.model.inputs.size())});
  }

  /// Splits "stage.port".
  std::pair<std::size_t, std::string> find_stage(const std::string& name) const {
    const std::size_t dot = name.rfind('.');
    if (dot == std::string::npos) {
      refuse(R"("{}" is no port; write "stage.port")", name);
    }
    const std::optional<std::size_t> stage = find_named(wiring_.stages, name.substr(0, dot));
    if (!stage) {
      refuse("\"{}\" names no stage; there are {}", name, list_names(wiring_.stages));
    }
    return {*stage, name.substr(dot + 1)};
  }

  const FlowModel& model_of(std::size_t stage) const { return pipeline_.stages[stage].model; }

  Tap find_tap(const std::string& name) const {
    if (const std::optional<std::size_t> entrance = find_named(wiring_.entrances, name)) {
      return {.port = *entrance};
    }
    const auto [stage, port] = find_stage(name);
    const std::optional<std::size_t> output = find_named(model_of(stage).outputs, port);
    if (!output) {
      refuse("\"{}\" is neither an entrance nor an output; that stage's outputs are {}", name,
             list_names(model_of(stage).outputs));
    }
    return {stage, *output};
  }

  ElementType type_of(const Tap& tap) const {
    return tap.stage ? model_of(*tap.stage).outputs[tap.port].type
                     : wiring_.entrances[tap.port].type;
  }

  /// Returns the type of that input.
  ElementType feed(const std::string& name, const Feed& given) {
    const auto [stage, port] = find_stage(name);
    const std::optional<std::size_t> input = find_named(model_of(stage).inputs, port);
    if (!input) {
      refuse("\"{}\" is no input; that stage's inputs are {}", name,
             list_names(model_of(stage).inputs));
    }
    if (is_given(std::exchange(wiring_.stages[stage].feeds[*input], given))) {
      refuse("input \"{}\" is fed twice", name);
    }
    return model_of(stage).inputs[*input].type;
  }

  void connect(const std::string& from, const std::string& to, const InitOnce* init_once) {
    const Tap tap = find_tap(from);
    if (const ElementType taken = feed(to, {tap, init_once}); taken != type_of(tap)) {
      refuse(R"("{}" holds {}, but feeds "{}", which holds {})", from, to_string(type_of(tap)), to,
             to_string(taken));
    }
  }

  void add_init_once(const InitOnce& port) {
    if (port.from.empty()) {
      feed(port.to, {.init_once = &port});
    } else {
      connect(port.from, port.to, &port);
    }
  }

  static bool is_given(const Feed& feed) { return feed.tap || feed.init_once != nullptr; }

  static void check_all_are_fed(const WiredStage& stage) {
    for (std::size_t input = 0; input < stage.feeds.size(); ++input) {
      if (!is_given(stage.feeds[input])) {
        refuse("nothing feeds \"{}.{}\"; make it an entrance, an intermediate or an init-once port",
               stage.name, stage.given->model.inputs[input].name);
      }
    }
  }

  void put_in_order(std::size_t stage) {
    if (std::ranges::count(wiring_.order, stage) > 0) {
      return;
    }
    if (std::ranges::count(waiting_, stage) > 0) {
      refuse_cycle(stage);
    }
    waiting_.push_back(stage);
    for (const Feed& feed : wiring_.stages[stage].feeds) {
      if (feed.init_once == nullptr && feed.tap && feed.tap->stage) {
        put_in_order(*feed.tap->stage);
      }
    }
    waiting_.pop_back();
    wiring_.order.push_back(stage);
  }

  [[noreturn]] void refuse_cycle(std::size_t start) const {
    std::string waits;
    for (auto stage = std::ranges::find(waiting_, start); stage != waiting_.end(); ++stage) {
      waits += fmt::format("\"{}\" waits for ", wiring_.stages[*stage].name);
    }
    refuse("it would deadlock, as {}\"{}\"; make one port of that cycle init-once", waits,
           wiring_.stages[start].name);
  }

  const MetaPipeline& pipeline_;
  Wiring wiring_;
  /// The stages whose feeders are being put in order.
  std::vector<std::size_t> waiting_;
};

std::vector<ElementType> types_of(const std::vector<InputPort>& ports) {
  std::vector<ElementType> types(ports.size());
  std::ranges::transform(ports, types.begin(), &InputPort::type);
  return types;
}

}  // namespace

Wiring wire(const MetaPipeline& pipeline) {
  return about<Error>("meta-pipeline", pipeline.name, [&] { return Wirer(pipeline).run(); });
}

}  // namespace detail

std::vector<ElementType> entrance_types(const MetaPipeline& pipeline) {
  return detail::types_of(detail::wire(pipeline).entrances);
}

std::vector<ElementType> exit_types(const MetaPipeline& pipeline) {
  return detail::types_of(detail::wire(pipeline).exits);
}

}  // namespace tagflow::opencl
