#include <tagflow/skeletons/opencl/element.hpp>

#include <algorithm>
#include <array>

namespace tagflow::opencl {
namespace {

constexpr std::array<std::string_view, detail::element_types> element_names{
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"};

}  // namespace

std::string_view to_string(ElementType type) {
  return element_names.at(static_cast<std::size_t>(type));
}

std::optional<ElementType> element_type_named(std::string_view name) {
  const auto number = std::ranges::find(element_names, name) - element_names.begin();
  return number < std::ssize(element_names) ? std::optional(static_cast<ElementType>(number))
                                            : std::nullopt;
}

}  // namespace tagflow::opencl
