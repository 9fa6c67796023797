#pragma once

#include <tagflow/graph/tag.hpp>
#include <tagflow/skeletons/opencl/element.hpp>
#include <tagflow/skeletons/opencl/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace tagflow::opencl {

/// What a flow-model's CPU body sees in one iteration: the same as its kernels do. Each member
/// throws std::invalid_argument on a name or a type that the model does not have. Only the library
/// implements this class; it will gain members.
class CpuLaunch {
 public:
  CpuLaunch(const CpuLaunch&) = delete;
  CpuLaunch& operator=(const CpuLaunch&) = delete;

  template <DeviceElement T>
  std::span<const T> input(std::string_view port) const {
    const std::span<const std::byte> bytes = input_bytes(port, element_type_of<T>);
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  /// An output, or a scratch array.
  template <DeviceElement T>
  std::span<T> output(std::string_view port) const {
    const std::span<std::byte> bytes = output_bytes(port, element_type_of<T>);
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  virtual Shape shape(std::string_view port) const = 0;
  virtual std::span<const double> constant(std::string_view name) const = 0;

  /// From 0.
  virtual std::int64_t iteration() const noexcept = 0;
  virtual std::int64_t iterations() const noexcept = 0;
  virtual Age age() const noexcept = 0;

 protected:
  CpuLaunch() = default;
  ~CpuLaunch() = default;

 private:
  virtual std::span<const std::byte> input_bytes(std::string_view port, ElementType type) const = 0;
  virtual std::span<std::byte> output_bytes(std::string_view port, ElementType type) const = 0;
};

/// Does the work of all of a flow-model's launches, for one iteration. Many may run at once.
using CpuBody = std::function<void(const CpuLaunch&)>;

}  // namespace tagflow::opencl
