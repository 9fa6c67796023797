#include "runtime/checkpointing.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "checkpoints/outline.hpp"
#include "storage/flat_parcel.hpp"
#include "text/standard_streams.hpp"

namespace tagflow::detail {
namespace {

/// What rank 0 has found.
struct CheckpointNews {
  std::string problem{};
  std::vector<char> flat{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(problem, flat);
  }
};

/// Rank 0 hands out the contents of arrays as it does any stores.
std::vector<char> pack_for_others(Checkpoint checkpoint) {
  for (auto& [number, run] : checkpoint.runs) {
    for (auto& [node, snapshot] : run.snapshots) {
      if (snapshot.arrays) {
        snapshot.arrays->stores.clear();
      }
    }
  }
  const Buffer flat = flatten(pack(checkpoint));
  return {flat.view<char>().begin(), flat.view<char>().end()};
}

Age furthest_age(const Snapshots& snapshots) {
  Age age = 0;
  for (const auto& [node, snapshot] : snapshots) {
    age = std::max(
        age, snapshot.arrays ? static_cast<Age>(snapshot.arrays->ages_fired) : snapshot.input_age);
  }
  return age;
}

}  // namespace

Checkpointing::Checkpointing(const Settings& settings, Transport& transport) : settings_(settings) {
  if (!settings.checkpoint_file) {
    return;
  }
  CheckpointNews news;
  try {
    if (transport.rank() == 0) {
      file_ = std::make_unique<CheckpointFile>(
          *settings.checkpoint_file, settings.checkpoint_identity, settings.checkpoint_period);
      saved_ = file_->contents();
      news.flat = pack_for_others(transport.ranks() > 1 ? saved_ : Checkpoint());
    }
  } catch (...) {
    news.problem = current_exception_message();
  }
  news = std::move(detail::exchange(transport, news).front());
  if (!news.problem.empty()) {
    throw Error(news.problem);
  }
  if (!file_) {
    saved_ = unpack<Checkpoint>(unflatten(Buffer::copy_of(std::as_bytes(std::span(news.flat)))));
  }
}

void Checkpointing::hold() {
  if (file_) {
    file_->hold();
  }
}

std::shared_ptr<const CheckpointSetting> Checkpointing::begin_run(const Graph& graph) {
  if (!settings_.checkpoint_file || graph.is_exempt_from_checkpoints()) {
    return nullptr;
  }
  const std::string& path = *settings_.checkpoint_file;
  CheckpointSetting setting{.period = settings_.checkpoint_period,
                            .store = file_ ? file_->begin_run() : nullptr};
  if (auto saved = saved_.runs.extract(runs_begun_++)) {
    if (const std::optional<std::string> difference =
            find_difference(saved.mapped().graph, graph)) {
      throw Error(
          fmt::format("the checkpoint \"{}\" is of another graph: {}; delete it to start afresh",
                      path, *difference));
    }
    setting.resumed = std::move(saved.mapped().snapshots);
  }
  if (file_ && !setting.resumed.empty()) {
    tell_user(fmt::format("resuming from \"{}\", at age {}", path, furthest_age(setting.resumed)));
  }
  return std::make_shared<const CheckpointSetting>(std::move(setting));
}

}  // namespace tagflow::detail
