#pragma once

#include <tagflow/graph/sendable.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

/// Walks an array of pointers, and gives what they point to.
template <class T>
class PointeeIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = T;
  using difference_type = std::ptrdiff_t;
  using pointer = const T*;
  using reference = const T&;

  PointeeIterator() = default;
  explicit PointeeIterator(const std::shared_ptr<const T>* position) : position_(position) {}

  reference operator*() const { return **position_; }
  pointer operator->() const { return position_->get(); }
  reference operator[](difference_type offset) const { return *position_[offset]; }

  PointeeIterator& operator+=(difference_type offset) { return *this = *this + offset; }
  PointeeIterator& operator-=(difference_type offset) { return *this += -offset; }
  PointeeIterator& operator++() { return *this += 1; }
  PointeeIterator& operator--() { return *this -= 1; }
  PointeeIterator operator++(int) { return PointeeIterator(position_++); }
  PointeeIterator operator--(int) { return PointeeIterator(position_--); }

  PointeeIterator operator+(difference_type offset) const {
    return PointeeIterator(position_ + offset);
  }
  PointeeIterator operator-(difference_type offset) const { return *this + -offset; }
  difference_type operator-(PointeeIterator other) const { return position_ - other.position_; }
  friend PointeeIterator operator+(difference_type offset, PointeeIterator start) {
    return start + offset;
  }

  auto operator<=>(const PointeeIterator&) const = default;

 private:
  const std::shared_ptr<const T>* position_ = nullptr;
};

}  // namespace detail

/// What `sliding` gives: the last few items of a stream, oldest first. It is a random-access range
/// that shares the items with its neighbours, so none is copied.
template <class T>
class Recent {
 public:
  using value_type = T;

  Recent() = default;
  /// For the library's own use.
  explicit Recent(std::vector<std::shared_ptr<const T>> items) : items_(std::move(items)) {}

  std::size_t size() const noexcept { return items_.size(); }
  const T& operator[](std::size_t index) const { return *items_[index]; }
  const T& front() const { return *items_.front(); }
  const T& back() const { return *items_.back(); }

  detail::PointeeIterator<T> begin() const { return detail::PointeeIterator<T>(items_.data()); }
  detail::PointeeIterator<T> end() const { return begin() + std::ssize(items_); }

  /// Lets a function take a std::vector instead. That is a copy, which lives as long as this does.
  operator const std::vector<T>&() const
    requires std::copy_constructible<T>
  {
    std::call_once(copy_->is_made, [this] { copy_->items = std::vector<T>(begin(), end()); });
    return copy_->items;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(items_);
  }

 private:
  struct Copy {
    std::once_flag is_made;
    std::vector<T> items;
  };

  std::vector<std::shared_ptr<const T>> items_;
  std::shared_ptr<Copy> copy_ = std::make_shared<Copy>();
};

template <class T>
struct detail::SendableByDefault<Recent<T>> : detail::PointeeSendable<T> {};

}  // namespace tagflow
