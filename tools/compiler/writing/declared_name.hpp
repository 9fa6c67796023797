#pragma once

#include <optional>
#include <string_view>

namespace tagflow::compiler {

/// The variable of a C++ declaration that is plainly `TYPE name`, `TYPE name = ...` or
/// `TYPE name{...}`. None wherever there could be another one, or it could be no variable.
std::optional<std::string_view> declared_name(std::string_view declaration);

}  // namespace tagflow::compiler
