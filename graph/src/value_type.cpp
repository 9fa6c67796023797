#include <tagflow/graph/value_type.hpp>

#include <boost/core/demangle.hpp>

namespace tagflow::detail {

std::string name_of(const ValueType& type) {
  return boost::core::demangle(type.identity->name());
}

}  // namespace tagflow::detail
