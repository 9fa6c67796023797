#pragma once

#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/complex.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/list.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/unordered_set.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <tagflow/graph/archive.hpp>

#include <type_traits>

namespace tagflow {

namespace detail {
template <class T>
struct SendableByDefault;
}

/// Whether values of type T can cross ranks. Edges of any other type stay on one rank.
///
/// True for numbers, strings, Buffer, default-constructible types that cereal can serialise, and
/// standard containers of sendable types. Specialise it to overrule that:
///
///     template <>
///     inline constexpr bool tagflow::sendable<Handle> = false;
template <class T>
inline constexpr bool sendable = detail::SendableByDefault<T>::value;

namespace detail {

template <class T>
concept CerealSerialises = !std::is_pointer_v<T> && std::is_default_constructible_v<T> &&
                           cereal::traits::is_output_serializable<T, ParcelWriter>::value &&
                           cereal::traits::is_input_serializable<T, ParcelReader>::value;

template <class T, template <class...> class Template>
inline constexpr bool is_instance_of = false;

template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance_of<Template<Arguments...>, Template> = true;

template <class T, template <class...> class... Templates>
concept InstanceOf = (is_instance_of<T, Templates> || ...);

template <class... Parts>
using AllSendable = std::bool_constant<(sendable<std::remove_const_t<Parts>> && ...)>;

template <class T>
struct SendableByDefault : std::bool_constant<CerealSerialises<T>> {};

// cereal claims any standard container, and only fails once it is asked to write one.

template <InstanceOf<std::vector, std::deque, std::list, std::optional, std::set, std::multiset,
                     std::unordered_set, std::unordered_multiset, std::map, std::multimap,
                     std::unordered_map, std::unordered_multimap>
              Container>
struct SendableByDefault<Container> : AllSendable<typename Container::value_type> {};

template <template <class...> class Template, class... Parts>
  requires InstanceOf<Template<Parts...>, std::pair, std::tuple, std::variant>
struct SendableByDefault<Template<Parts...>> : AllSendable<Parts...> {};

template <class Element, std::size_t size>
struct SendableByDefault<std::array<Element, size>> : AllSendable<Element> {};

/// A pointer to a base class may hold a type that cereal was never told about.
template <class Pointee>
using PointeeSendable =
    std::bool_constant<!std::is_polymorphic_v<Pointee> && !std::is_array_v<Pointee> &&
                       AllSendable<Pointee>::value>;

template <class Pointee, class Deleter>
struct SendableByDefault<std::unique_ptr<Pointee, Deleter>>
    : std::bool_constant<std::is_same_v<Deleter, std::default_delete<Pointee>> &&
                         PointeeSendable<Pointee>::value> {};

template <class Pointee>
struct SendableByDefault<std::shared_ptr<Pointee>> : PointeeSendable<Pointee> {};

/// What it points to would arrive with no owner.
template <class Pointee>
struct SendableByDefault<std::weak_ptr<Pointee>> : std::false_type {};

}  // namespace detail
}  // namespace tagflow
