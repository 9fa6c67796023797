#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace tagflow {

namespace detail {
struct BufferBlock;
}

/// A type that bulk bytes may be viewed as.
template <class Element>
concept BufferElement = std::is_trivially_copyable_v<Element>;

/// Bulk bytes with value semantics: pixels, samples, a compressed picture.
///
/// Copies and slices share their bytes until one of them is edited. Large buffers are recycled, so
/// a stream of frames causes no page faults, and they cross ranks from where they lie.
class Buffer {
 public:
  /// The alignment of a newly made buffer's first byte.
  static constexpr std::size_t alignment = 64;

  Buffer() noexcept = default;

  /// Makes `size` bytes whose contents are unspecified.
  explicit Buffer(std::size_t size);

  static Buffer copy_of(std::span<const std::byte> bytes);

  /// Wraps memory that something else allocated. `owner` is kept until the last copy or slice is
  /// gone, and `bytes` must not change until then.
  static Buffer adopt(std::span<const std::byte> bytes, std::shared_ptr<const void> owner);

  Buffer(const Buffer& other) noexcept;
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer other) noexcept;
  ~Buffer();

  std::size_t size() const noexcept { return bytes_.size(); }
  bool empty() const noexcept { return bytes_.empty(); }

  /// The contents as whole elements. A slice must start at an offset that suits `Element`.
  template <BufferElement Element = std::byte>
  std::span<const Element> view() const noexcept {
    return {reinterpret_cast<const Element*>(bytes_.data()), size() / sizeof(Element)};
  }

  /// The contents, for writing. Shared or adopted bytes are copied first, so no other buffer sees
  /// the change. The span must not be written to once this buffer has been copied or sliced.
  template <BufferElement Element = std::byte>
  std::span<Element> edit() {
    return {reinterpret_cast<Element*>(own_bytes()), size() / sizeof(Element)};
  }

  /// Shares `size` bytes from `offset` on. Throws std::out_of_range if they are not all there.
  Buffer slice(std::size_t offset, std::size_t size) const;

  /// Compares contents.
  bool operator==(const Buffer& other) const noexcept;

 private:
  std::byte* own_bytes();

  detail::BufferBlock* block_ = nullptr;
  std::span<const std::byte> bytes_;
};

}  // namespace tagflow
