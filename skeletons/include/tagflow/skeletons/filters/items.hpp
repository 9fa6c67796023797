#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/sendable.hpp>
#include <tagflow/skeletons/filters/detail/raw_items.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tagflow {
namespace filters {

/// Consecutive items of a stream, side by side in memory: what a filter graph takes and gives in
/// bulk. They cannot be changed, and copies and slices share them.
template <std::copy_constructible T>
class Items {
 public:
  using value_type = T;

  Items() noexcept = default;

  /// Takes `items` over, where they lie.
  explicit Items(std::vector<T> items)
    requires(!std::same_as<T, bool>)
  {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(items));
    *this = adopt(*owner, owner);
  }

  /// Shares the whole elements of `bytes`.
  explicit Items(Buffer bytes)
    requires BufferElement<T>
  {
    const auto owner = std::make_shared<const Buffer>(std::move(bytes));
    *this = adopt(owner->view<T>(), owner);
  }

  /// For the library's own use.
  explicit Items(detail::filters::RawItems raw) noexcept : raw_(std::move(raw)) {}

  /// Wraps memory that something else allocated. `owner` is kept until the last copy or slice is
  /// gone, and `items` must not change until then.
  static Items adopt(std::span<const T> items, std::shared_ptr<const void> owner) noexcept {
    Items adopter;
    adopter.raw_.data = reinterpret_cast<const std::byte*>(items.data());
    adopter.raw_.size = items.size();
    adopter.raw_.owner = std::move(owner);
    return adopter;
  }

  const T* data() const noexcept { return reinterpret_cast<const T*>(raw_.data); }
  std::size_t size() const noexcept { return raw_.size; }
  bool empty() const noexcept { return size() == 0; }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size(); }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }

  /// Shares `count` items from `first` on. Throws std::out_of_range if they are not all there.
  Items slice(std::size_t first, std::size_t count) const {
    return Items(slice_of(raw_, first, count));
  }

  bool operator==(const Items& other) const
    requires std::equality_comparable<T>
  {
    return std::ranges::equal(*this, other);
  }

  std::size_t byte_size() const { return raw_.type->bytes_held(raw_.data, raw_.size); }

  // For the library's own use.
  const detail::filters::RawItems& raw() const noexcept { return raw_; }
  void save(detail::ParcelWriter& writer) const { save_items(writer, raw_); }
  void load(detail::ParcelReader& reader) { raw_ = load_items(reader, *raw_.type); }

 private:
  detail::filters::RawItems raw_{.type = &detail::filters::element_type_of<T>};
};

}  // namespace filters

template <class T>
struct detail::SendableByDefault<filters::Items<T>> : AllSendable<T> {};

}  // namespace tagflow
