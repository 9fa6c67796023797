#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/opencl/flow.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "model/refusal.hpp"
#include "model/signature.hpp"
#include "nodes/pipeline_kernels.hpp"

namespace tagflow::opencl::detail {
namespace {

using tagflow::detail::Accepts;
using tagflow::detail::NodeId;
using tagflow::detail::NodeKind;
using tagflow::detail::value_type_of;

template <class T>
Input edge_from(Outlet producer, Accepts accepts = Accepts::values) {
  return {.type = &value_type_of<T>, .producer = producer, .accepts = accepts};
}

bool is_feedback(const Feed& feed) {
  return feed.tap && feed.init_once != nullptr;
}

/// Adds an entrance, a node for each stage, a serial one for each init-once port that is fed, and
/// an exit.
class PipelineLowering {
 public:
  PipelineLowering(const Site& site, const MetaPipeline& pipeline, const Wiring& wiring,
                   std::vector<std::shared_ptr<ModelRunner>> runners)
      : site_(site),
        pipeline_(pipeline),
        wiring_(wiring),
        runners_(std::move(runners)),
        spreads_(pipeline.spread && !site.mode.concurrent) {}

  Outlet run() && {
    check_boundary(site_.boundary, wiring_.entrances, wiring_.exits);
    survey_taps();
    add_entrance();
    for (const std::size_t stage : wiring_.order) {
      add_stage(stage);
    }
    for (const auto& [memory, tap] : cycles_) {
      site_.graph.connect(outlets_.at(tap), {memory, 1});
    }
    return add_exit();
  }

 private:
  bool offloads() const {
    return std::ranges::any_of(
        runners_, [](const auto& runner) { return runner->blueprint().may_use_device(); });
  }

  void survey_taps() {
    read_taps_.insert(wiring_.exit_taps.begin(), wiring_.exit_taps.end());
    for (const Tap& tap : wiring_.exit_taps) {
      awaited_stages_.insert(tap.stage);
    }
    std::set<std::optional<std::size_t>> earlier{std::nullopt};
    for (const std::size_t stage : wiring_.order) {
      const std::vector<Feed>& feeds = wiring_.stages[stage].feeds;
      needs_tick_ =
          needs_tick_ || std::ranges::all_of(feeds, [](const Feed& feed) { return !feed.tap; });
      for (const Feed& feed : feeds) {
        if (feed.tap) {
          note_tap(*feed.tap, is_feedback(feed), earlier.contains(feed.tap->stage));
        }
      }
      earlier.insert(stage);
    }
  }

  void note_tap(const Tap& tap, bool is_fed_back, bool comes_earlier) {
    if (is_fed_back && site_.mode.concurrent) {
      refuse("its feedback is state, so it cannot be inside a farm, scm or loop");
    }
    read_taps_.insert(tap);
    if (comes_earlier) {
      awaited_stages_.insert(tap.stage);
    } else {
      needs_tick_ = true;
    }
  }

  void add_entrance() {
    Node node{.name = pipeline_.name + " entrance",
              .inputs = {item_input(site_)},
              .outputs = {wiring_.entrances.size(), &value_type_of<AnyArray>},
              .kernel = entrance_kernel(site_.boundary, wiring_.entrances, needs_tick_),
              .offloads = offloads()};
    if (needs_tick_) {
      node.outputs.push_back(&value_type_of<Tick>);
    }
    Outlet outlet{site_.graph.add(std::move(node))};
    for (; outlet.output < wiring_.entrances.size(); ++outlet.output) {
      outlets_[{.port = outlet.output}] = outlet;
    }
    tick_ = outlet;
  }

  void add_stage(std::size_t number) {
    const WiredStage& stage = wiring_.stages[number];
    Node node = model_node(stage.name, runners_[number]);
    const NodeId first_memory = site_.graph.size();
    node.inputs = add_feeds(stage);
    // The first stage keeps the entrance, and if they are not spread, each keeps the one before.
    const bool follows = !spreads_ || number == wiring_.order.front();
    for (NodeId other = first_memory - (follows ? 1 : 0); other < site_.graph.size(); ++other) {
      node.companions.push_back(other);
    }
    node.pin = stage.given->rank;
    node.stationary = spreads_;

    const std::vector<std::size_t> outputs = read_outputs(number);
    node.outputs.assign(outputs.size(), &value_type_of<AnyArray>);
    // An age must not retire while a stage is still at work on it.
    const bool ticks = !awaited_stages_.contains(number);
    if (ticks) {
      node.outputs.push_back(&value_type_of<Tick>);
    }
    node.kernel = stage_kernel(runners_[number], stage, outputs, ticks);

    Outlet outlet{site_.graph.add(std::move(node))};
    for (const std::size_t output : outputs) {
      outlets_[{number, output}] = outlet;
      ++outlet.output;
    }
    if (ticks) {
      last_ticks_.push_back(edge_from<Tick>(outlet));
    }
  }

  std::vector<std::size_t> read_outputs(std::size_t stage) const {
    std::vector<std::size_t> outputs;
    for (const Tap& tap : read_taps_) {
      if (tap.stage == stage) {
        outputs.push_back(tap.port);
      }
    }
    return outputs;
  }

  std::vector<Input> add_feeds(const WiredStage& stage) {
    std::vector<Input> inputs;
    for (const Feed& feed : stage.feeds) {
      if (feed.tap) {
        inputs.push_back(is_feedback(feed) ? edge_from<Remembered>(
                                                 add_memory(stage, feed.init_once->to, *feed.tap))
                                           : edge_from<AnyArray>(outlets_.at(*feed.tap)));
      }
    }
    return inputs.empty() ? std::vector{edge_from<Tick>(tick_)} : inputs;
  }

  Outlet add_memory(const WiredStage& stage, const std::string& port, const Tap& tap) {
    Node node{.name = port,
              .kind = NodeKind::serial,
              .outputs = {&value_type_of<Remembered>},
              .pin = stage.given->rank};
    if (const auto earlier = outlets_.find(tap); earlier != outlets_.end()) {
      node.inputs = {edge_from<AnyArray>(earlier->second)};
      node.kernel = delay_kernel();
      return {site_.graph.add(std::move(node))};
    }
    node.inputs = {edge_from<Tick>(tick_, Accepts::absence_and_bypass),
                   edge_from<AnyArray>({}, Accepts::absence_and_bypass)};
    node.inputs.back().lags = true;
    node.kernel = feedback_kernel();
    const NodeId memory = site_.graph.add(std::move(node));
    cycles_.emplace_back(memory, tap);
    return {memory};
  }

  Outlet add_exit() {
    Node node{.name = pipeline_.name + " exit",
              .outputs = {site_.boundary.given},
              .kernel = exit_kernel(site_.boundary, wiring_.exits.size()),
              .offloads = offloads(),
              .companions = {outlets_.at(wiring_.exit_taps.front()).node}};
    for (const Tap& tap : wiring_.exit_taps) {
      node.inputs.push_back(edge_from<AnyArray>(outlets_.at(tap)));
    }
    node.inputs.insert(node.inputs.end(), last_ticks_.begin(), last_ticks_.end());
    return {site_.graph.add(std::move(node))};
  }

  const Site& site_;
  const MetaPipeline& pipeline_;
  const Wiring& wiring_;
  std::vector<std::shared_ptr<ModelRunner>> runners_;
  bool spreads_;

  bool needs_tick_ = false;
  std::set<Tap> read_taps_;
  /// Those that the exit or a later stage waits for in the same age.
  std::set<std::optional<std::size_t>> awaited_stages_;

  std::map<Tap, Outlet> outlets_;
  Outlet tick_;
  std::vector<Input> last_ticks_;
  /// The nodes whose lagging input has yet to be connected.
  std::vector<std::pair<NodeId, Tap>> cycles_;
};

}  // namespace

Outlet add_flow(const Site& site, const MetaPipeline& pipeline) {
  std::vector<std::shared_ptr<ModelRunner>> runners;
  runners.reserve(pipeline.stages.size());
  for (const PipelineStage& stage : pipeline.stages) {
    runners.push_back(std::make_shared<ModelRunner>(stage.model));
  }
  const Wiring wiring = wire(pipeline);
  return about<Error>("meta-pipeline", pipeline.name, [&] {
    return PipelineLowering(site, pipeline, wiring, std::move(runners)).run();
  });
}

}  // namespace tagflow::opencl::detail
