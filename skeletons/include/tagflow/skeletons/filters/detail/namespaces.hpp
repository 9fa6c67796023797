#pragma once

namespace tagflow::filters {}

/// What is behind the filters calls them by their plain names.
namespace tagflow::detail::filters {
using namespace tagflow::filters;
}
