#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/sendable.hpp>
#include <tagflow/skeletons/opencl/element.hpp>
#include <tagflow/skeletons/opencl/shape.hpp>

#include <cstddef>
#include <memory>

namespace tagflow::opencl {

namespace detail {
class Storage;
struct ArrayAccess;
}  // namespace detail

/// A DeviceArray whose type of element is known only when the program runs.
///
/// It never changes, and its copies share it. Its elements lie in the host's memory, a device's or
/// both: they move when they are first wanted on the other side, or on another rank. Thread-safe.
class AnyArray {
 public:
  /// An empty array of floats.
  AnyArray() noexcept = default;

  /// Throws std::invalid_argument unless `elements` has just the bytes that `shape` needs.
  AnyArray(ElementType type, const Shape& shape, Buffer elements);

  ElementType type() const noexcept { return type_; }
  const Shape& shape() const noexcept { return shape_; }
  /// The number of elements.
  std::size_t size() const noexcept { return shape_.width * shape_.height * shape_.depth; }
  std::size_t byte_size() const noexcept { return size() * element_bytes(type_); }

  /// The elements. If they must be downloaded first, the thread blocks. Throws std::runtime_error
  /// if the device fails.
  const Buffer& buffer() const;
  /// The same, but waits for a download as `Firing::wait` does, and so leaves the worker free.
  const Buffer& buffer(Firing& firing) const;

  /// Whether it can be read without a download.
  bool is_on_host() const;

  template <class Archive>
  void save(Archive& archive) const {
    archive(type_, shape_, buffer());
  }

  template <class Archive>
  void load(Archive& archive) {
    Buffer elements;
    archive(type_, shape_, elements);
    *this = AnyArray(type_, shape_, std::move(elements));
  }

 private:
  friend detail::ArrayAccess;

  ElementType type_ = ElementType::float32;
  Shape shape_;
  /// Null in an array that was made with no arguments.
  std::shared_ptr<detail::Storage> storage_;
};

namespace detail {

/// Throws std::invalid_argument unless `array` holds `wanted`.
void check_element_type(const AnyArray& array, ElementType wanted);

}  // namespace detail
}  // namespace tagflow::opencl
