#pragma once

#include <tagflow/skeletons/opencl/formula.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "files/toml.hpp"

namespace tagflow::opencl::detail {

/// Throws std::runtime_error, with the place, unless `text` is TOML.
toml::table parse_toml(const std::string& text, const std::filesystem::path& path);

/// One value in a TOML file, under its key. Asked for what it does not hold, it throws
/// std::runtime_error with its file and line.
class Entry {
 public:
  Entry(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  const std::string& key() const noexcept { return key_; }
  std::filesystem::path file() const;
  const toml::source_region& region() const noexcept { return node_->source(); }
  bool is_table() const noexcept { return node_->is_table(); }

  /// Throws unless it is a table with no other keys.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  std::optional<Entry> find(std::string_view key) const;
  Entry at(std::string_view key) const;
  std::vector<Entry> members() const;

  /// The elements of a list. Any other value counts as a list of itself.
  std::vector<Entry> elements() const;

  std::string text() const;
  bool boolean() const;
  std::int64_t whole_number(std::int64_t most) const;
  double number() const;
  Formula formula() const;

  /// `read(entry)` for the member `key`, if there is one.
  template <class T, class Read>
  T read_or(std::string_view key, T otherwise, Read read) const {
    const std::optional<Entry> member = find(key);
    return member ? T(std::invoke(read, *member)) : std::move(otherwise);
  }

  /// `read(element)` for each element of the member `key`, which may be missing.
  template <class Read>
  auto read_each(std::string_view key, Read read) const {
    std::vector<std::invoke_result_t<Read, const Entry&>> results;
    for (const Entry& element : read_or(key, std::vector<Entry>(), &Entry::elements)) {
      results.push_back(std::invoke(read, element));
    }
    return results;
  }

  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  const toml::table& table() const;

  const toml::node* node_;
  std::string key_;
};

}  // namespace tagflow::opencl::detail
