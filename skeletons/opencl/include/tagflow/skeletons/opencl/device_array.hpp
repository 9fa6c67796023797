#pragma once

#include <tagflow/skeletons/opencl/any_array.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tagflow::opencl {

/// What flow-models take and give: up to three dimensions of numbers.
///
/// It never changes, and its copies share it. Its elements stay where they were made, until they
/// are wanted on the other side or on another rank. Thread-safe.
template <DeviceElement T>
class DeviceArray {
 public:
  using value_type = T;

  DeviceArray() : DeviceArray(Shape(), Buffer()) {}

  /// One row.
  explicit DeviceArray(std::vector<T> elements) {
    const Shape row{elements.size()};
    *this = DeviceArray(row, std::move(elements));
  }

  // These throw std::invalid_argument if the elements do not fit the shape, or are of another type.
  DeviceArray(const Shape& shape, std::vector<T> elements)
      : DeviceArray(shape, adopt(std::move(elements))) {}
  DeviceArray(const Shape& shape, Buffer elements)
      : array_(element_type_of<T>, shape, std::move(elements)) {}
  explicit DeviceArray(AnyArray array) : array_(std::move(array)) {
    detail::check_element_type(array_, element_type_of<T>);
  }

  const Shape& shape() const noexcept { return array_.shape(); }
  std::size_t size() const noexcept { return array_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }

  /// The elements, for as long as the array lives. If they must be downloaded first, the thread
  /// blocks. Throws std::runtime_error if the device fails.
  std::span<const T> view() const { return array_.buffer().template view<T>(); }
  /// The same, but waits for a download as `Firing::wait` does, and so leaves the worker free.
  std::span<const T> view(Firing& firing) const { return array_.buffer(firing).template view<T>(); }

  std::vector<T> to_vector() const {
    const std::span<const T> elements = view();
    return {elements.begin(), elements.end()};
  }

  /// Whether it can be read without a download.
  bool is_on_host() const { return array_.is_on_host(); }

  const AnyArray& untyped() const noexcept { return array_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(array_);
  }

 private:
  static Buffer adopt(std::vector<T> elements) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    return Buffer::adopt(std::as_bytes(std::span(*owner)), owner);
  }

  AnyArray array_;
};

}  // namespace tagflow::opencl
