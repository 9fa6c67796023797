#include "bench/dsp/subjects.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <tagflow/skeletons/modules/filter_module.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iterator>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

#include "bench/race.hpp"

namespace tagflow::bench {
namespace {

/// Longer than any program's memory of its input.
constexpr std::size_t shortest_stream = 16384;

template <class Item>
void save_stream(const std::filesystem::path& path, std::span<const Item> items) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.write(reinterpret_cast<const char*>(items.data()),
             static_cast<std::streamsize>(items.size_bytes()));
  file.close();
}

template <class Item>
std::vector<Item> load_stream(const std::filesystem::path& path) {
  std::vector<Item> items(std::filesystem::file_size(path) / sizeof(Item));
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.read(reinterpret_cast<char*>(items.data()),
            static_cast<std::streamsize>(items.size() * sizeof(Item)));
  return items;
}

template <class Item>
std::size_t prepare_for(const DspForms<Item>& forms, std::size_t items,
                        const std::filesystem::path& folder) {
  // With whole iterations, a module that is called again ends as it did the first time.
  const std::size_t iteration = forms.graph.steady_state().value_or(filters::SteadyState{1, 1}).pop;
  const std::size_t iterations = (std::max(items, shortest_stream) / iteration) + 1;
  const std::vector<Item> input = forms.make_input(iterations * iteration);
  std::vector<Item> expected(input.size());
  expected.resize(forms.loop(input, expected));
  save_stream<Item>(folder / "input", input);
  save_stream<Item>(folder / "expected", expected);
  return input.size();
}

template <class Item>
void check_outputs(std::span<const Item> outputs, std::span<const Item> expected) {
  double peak = 0;
  for (const double value : expected) {
    peak = std::max(peak, std::abs(value));
  }
  const auto are_close = [peak](double output, double value) {
    return std::abs(output - value) <= 1e-5 * peak;
  };
  if (peak == 0 || !std::ranges::equal(outputs, expected, are_close)) {
    throw std::runtime_error("the outputs are not those of the plain loop");
  }
}

void meet_twin(const std::filesystem::path& place) {
  std::filesystem::create_directory(place / std::to_string(getpid()));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (std::distance(std::filesystem::directory_iterator(place), {}) < 2) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("the other process has not come");
    }
    std::this_thread::yield();
  }
}

template <class Item>
void time_second_call(const plain::Loop<Item>& call, const std::filesystem::path& folder,
                      bool has_twin) {
  const std::vector<Item> input = load_stream<Item>(folder / "input");
  const std::vector<Item> expected = load_stream<Item>(folder / "expected");
  std::vector<Item> output(input.size());
  std::size_t count = call(input, output);
  check_outputs<Item>(std::span(output).first(count), expected);
  std::ranges::fill(output, Item{});
  if (has_twin) {
    meet_twin(meeting_place(folder));
  }
  const double seconds = time_of([&] { count = call(input, output); });
  // A module goes on with its stream, so its first outputs depend on the call before.
  const std::size_t half = std::min(count, expected.size() / 2);
  check_outputs<Item>(std::span(output).first(count).last(half),
                      std::span(expected).last(expected.size() / 2));
  fmt::print("{} {}\n", seconds, expected.size());
}

DspProgram program_named(const std::string& name) {
  for (DspProgram& program : dsp_programs()) {
    if (program.name == name) {
      return std::move(program);
    }
  }
  throw std::runtime_error("there is no filter graph named " + name);
}

void time_module(const std::string& name, const std::string& folder, bool has_twin) {
  const auto time = [&]<class Item>(const DspForms<Item>& forms) {
    Runtime runtime;
    filters::FilterModule module(runtime, forms.graph);
    const auto call = [&module](auto input, auto output) { return module.call(input, output); };
    time_second_call<Item>(call, folder, has_twin);
  };
  std::visit(time, program_named(name).forms);
}

}  // namespace

std::size_t prepare_streams(const DspProgram& program, std::size_t items,
                            const std::filesystem::path& folder) {
  return std::visit([&](const auto& forms) { return prepare_for(forms, items, folder); },
                    program.forms);
}

void time_plain_loop(const std::string& name, const std::string& folder) {
  std::visit([&folder](const auto& forms) { time_second_call(forms.loop, folder, false); },
             program_named(name).forms);
}

void time_filter_module(const std::string& name, const std::string& folder) {
  time_module(name, folder, false);
}

void time_twin_module(const std::string& name, const std::string& folder) {
  time_module(name, folder, true);
}

}  // namespace tagflow::bench
