#pragma once

#include <tagflow/skeletons/filters/detail/namespaces.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <utility>

namespace tagflow {

namespace detail::filters {

/// Portals are the same if they share their name's memory.
using PortalName = std::shared_ptr<const std::string>;

}  // namespace detail::filters

namespace filters {

/// The address of teleport messages, which pass from filters that declare `sends` to those that
/// declare `on_message`, upstream or downstream. Its copies are the same portal.
template <std::move_constructible Message>
class Portal {
 public:
  /// The name is for errors.
  explicit Portal(std::string name = "portal")
      : name_(std::make_shared<const std::string>(std::move(name))) {}

  // A move is a copy, so that a portal is never left empty.
  Portal(const Portal&) = default;
  Portal& operator=(const Portal&) = default;

  /// For the library's own use.
  const detail::filters::PortalName& identity() const noexcept { return name_; }

 private:
  detail::filters::PortalName name_;
};

}  // namespace filters
}  // namespace tagflow
