#pragma once

// Programs may include `read_some` from here too.

#include <tagflow/graph/read.hpp>
