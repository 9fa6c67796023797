#pragma once

#include <tagflow/skeletons/opencl/device_array.hpp>
#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <cstddef>
#include <functional>
#include <random>
#include <vector>

// Runs the bodies of tagflow-flow's models.

namespace tagflow::testing {

using Arrays = std::vector<opencl::AnyArray>;

std::vector<Arrays> results_of(const opencl::FlowModel& model, const std::vector<Arrays>& items);
std::vector<Arrays> results_of(const opencl::MetaPipeline& stages,
                               const std::vector<Arrays>& items);

/// Calls `check` for the device, and for the CPU with each instruction set that it has.
void on_every_body(const std::function<void(opencl::Processor)>& check);

template <class T>
std::vector<T> elements_of(const opencl::AnyArray& array) {
  return opencl::DeviceArray<T>(array).to_vector();
}

template <class T>
opencl::AnyArray array_of(const opencl::Shape& shape, const std::vector<T>& elements) {
  return opencl::DeviceArray<T>(shape, elements).untyped();
}

template <class T>
std::vector<T> random_numbers(std::size_t count, double least, double most, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> level(least, most);
  std::vector<T> numbers(count);
  for (T& number : numbers) {
    number = static_cast<T>(level(random));
  }
  return numbers;
}

}  // namespace tagflow::testing
