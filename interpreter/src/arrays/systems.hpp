#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "arrays/system.hpp"

namespace tagflow::detail {

/// All the systems of arrays of a run on one rank. Thread-safe.
class Systems {
 public:
  Systems(const CallSetting& setting, Lifecycle& lifecycle, Matcher& matcher, Router& router,
          Saver* saver)
      : layout_(setting.layout) {
    for (const SystemLinks& links : layout_.structure().systems) {
      systems_.push_back(std::make_unique<System>(setting, links, lifecycle, router, saver));
      if (links.inlet != no_node) {
        matcher.connect(links.inlet, *systems_.back());
      }
    }
  }

  auto all() const {
    return systems_ | std::views::transform([](const auto& system) -> System& { return *system; });
  }

  /// The system that `node` is in.
  System& of(NodeId node) const {
    const std::vector<SystemLinks>& links = layout_.structure().systems;
    const auto found = std::ranges::upper_bound(links, node, {}, &SystemLinks::end);
    return *systems_[static_cast<std::size_t>(found - links.begin())];
  }

  /// Null if the stream is no system's.
  System* with_stream(StreamId stream) const {
    const NodeId head = layout_.structure().streams[stream].head;
    return is_in_system(layout_.graph()[head]) ? &of(head) : nullptr;
  }

 private:
  const Layout& layout_;
  std::vector<std::unique_ptr<System>> systems_;
};

}  // namespace tagflow::detail
