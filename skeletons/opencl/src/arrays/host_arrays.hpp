#pragma once

#include <tagflow/skeletons/opencl/any_array.hpp>

#include <span>
#include <string_view>

namespace tagflow::opencl::detail {

/// Brings all of them to the host, with one wait.
void download_all(std::span<const AnyArray> arrays, Firing& firing);

/// The elements of a new array, all `number`. Throws std::runtime_error, naming `subject`, if they
/// are more than the host's memory, which they would otherwise be left to exhaust.
Buffer filled_on_host(double number, const Shape& shape, ElementType type,
                      std::string_view subject);

}  // namespace tagflow::opencl::detail
