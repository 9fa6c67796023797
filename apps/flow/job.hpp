#pragma once

#include <tagflow/interpreter/runtime.hpp>
#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <functional>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "flow/arguments.hpp"
#include "flow/checks/deviation.hpp"
#include "flow/files/array_files.hpp"

namespace tagflow::flow_app {

struct Output {
  /// It is left out if its path is empty.
  NamedFile file;
  /// What it gets of an item's results.
  std::function<AnyArray(const Arrays&)> content = [](const Arrays& all) { return all.front(); };
  /// In text, a line for before each plane.
  std::vector<std::string> titles{};
};

/// What a command does. Its functions are called on rank 0 alone.
struct Job {
  std::variant<opencl::FlowModel, opencl::MetaPipeline> work;
  /// All that is read, and so must not be written.
  std::vector<std::filesystem::path> inputs;
  std::function<ItemReader(InputFacts&, const std::stop_token&)> open;
  std::vector<Output> outputs;
  /// Throws if an item's results are not fit to be written.
  std::function<void(const Arrays&)> judge = [](const Arrays& /*results*/) {};
  /// For `--check`: takes each item with its results, in order.
  std::function<Deviation(const Arrays&, const Arrays&)> compare{};
  /// Says what was done, given the number of items.
  std::function<std::string(const InputFacts&, std::uint64_t)> describe{};
};

/// For a description: "1 block", "2 blocks".
std::string counted(std::uint64_t count, const std::string& noun);

/// Runs it on all ranks, and prints the summary.
void run_job(Runtime& runtime, const Arguments& arguments, const Job& job);

/// Calls `read` on rank 0, and returns its numbers on every rank.
std::vector<double> read_for_all(Runtime& runtime,
                                 const std::function<std::vector<double>()>& read);

}  // namespace tagflow::flow_app
