#pragma once

#include <tagflow/interpreter/runtime.hpp>

#include "sift/arguments.hpp"

namespace tagflow::sift {

void detect(Runtime& runtime, const Arguments& arguments);
void match(Runtime& runtime, const Arguments& arguments);

}  // namespace tagflow::sift
