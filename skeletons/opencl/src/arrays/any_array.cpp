#include <tagflow/skeletons/opencl/any_array.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "arrays/storage.hpp"

namespace tagflow::opencl {
namespace {

const Buffer& host_elements(const std::shared_ptr<detail::Storage>& storage, Firing* firing) {
  static const Buffer none;
  if (!storage) {
    return none;
  }
  return detail::calling_opencl([&]() -> const Buffer& { return storage->on_host(firing); });
}

}  // namespace

AnyArray::AnyArray(ElementType type, const Shape& shape, Buffer elements)
    : type_(type), shape_(shape) {
  const std::size_t bytes = element_count(shape) * element_bytes(type);
  if (elements.size() != bytes) {
    throw std::invalid_argument(fmt::format("an array of {} {} needs {} bytes, and was given {}",
                                            to_string(shape), to_string(type), bytes,
                                            elements.size()));
  }
  storage_ = std::make_shared<detail::Storage>(std::move(elements));
}

const Buffer& AnyArray::buffer() const {
  return host_elements(storage_, nullptr);
}

const Buffer& AnyArray::buffer(Firing& firing) const {
  return host_elements(storage_, &firing);
}

bool AnyArray::is_on_host() const {
  return !storage_ || detail::calling_opencl([this] { return storage_->is_on_host(); });
}

namespace detail {

void check_element_type(const AnyArray& array, ElementType wanted) {
  if (array.type() != wanted) {
    throw std::invalid_argument(
        fmt::format("the array holds {}, and not {}", to_string(array.type()), to_string(wanted)));
  }
}

std::shared_ptr<Storage> ArrayAccess::storage(const AnyArray& array) {
  return array.storage_ ? array.storage_ : std::make_shared<Storage>(Buffer());
}

AnyArray ArrayAccess::array(ElementType type, const Shape& shape,
                            std::shared_ptr<Storage> storage) {
  AnyArray made;
  made.type_ = type;
  made.shape_ = shape;
  made.storage_ = std::move(storage);
  return made;
}

}  // namespace detail
}  // namespace tagflow::opencl
