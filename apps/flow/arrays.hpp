#pragma once

// Arrays on the host, whatever their type of element.

#include <tagflow/skeletons/opencl/device_array.hpp>

#include <utility>
#include <vector>

namespace tagflow::flow_app {

using opencl::AnyArray;
using opencl::DeviceArray;
using opencl::ElementType;
using opencl::Shape;

/// An item: an array for each entrance, or for each exit.
using Arrays = std::vector<AnyArray>;

template <opencl::DeviceElement T>
AnyArray make_array(const Shape& shape, std::vector<T> elements) {
  return DeviceArray<T>(shape, std::move(elements)).untyped();
}

/// To become a whole number, an element is rounded and held to the type's range, and NaN is 0.
AnyArray converted(const AnyArray& array, ElementType type);

/// Exchanges the rows and columns of an array of one plane.
AnyArray transposed(const AnyArray& array);

/// The same elements, or the first of them.
AnyArray reshaped(const AnyArray& array, const Shape& shape);

}  // namespace tagflow::flow_app
