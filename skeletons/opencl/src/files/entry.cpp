#include "files/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

namespace tagflow::opencl::detail {

toml::table parse_toml(const std::string& text, const std::filesystem::path& path) {
  try {
    return toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    throw std::runtime_error(fmt::format("{}:{}: this is not valid TOML: {}", path.string(),
                                         error.source().begin.line, error.description()));
  }
}

std::filesystem::path Entry::file() const {
  return *region().path;
}

const toml::table& Entry::table() const {
  if (!is_table()) {
    refuse(fmt::format("\"{}\" must hold a table, such as {{ key = value }}", key_));
  }
  return *node_->as_table();
}

void Entry::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Entry& member : members()) {
    if (std::ranges::count(keys, member.key_) == 0) {
      member.refuse(fmt::format("\"{}\" is no key of {}, which has {}", member.key_,
                                key_.empty() ? "this file" : '"' + key_ + '"',
                                fmt::join(keys, ", ")));
    }
  }
}

std::optional<Entry> Entry::find(std::string_view key) const {
  const toml::node* member = table().get(key);
  return member != nullptr ? std::optional(Entry(*member, std::string(key))) : std::nullopt;
}

Entry Entry::at(std::string_view key) const {
  std::optional<Entry> member = find(key);
  if (!member) {
    for (const Entry& inner : members()) {
      if (const std::optional<Entry> astray = inner.is_table() ? inner.find(key) : std::nullopt) {
        astray->refuse(fmt::format("\"{}\" must come before the line [{}]", key, inner.key_));
      }
    }
    refuse(fmt::format("the key \"{}\" is missing", key));
  }
  return std::move(*member);
}

std::vector<Entry> Entry::members() const {
  std::vector<Entry> members;
  for (const auto& [key, member] : table()) {
    members.emplace_back(member, std::string(key.str()));
  }
  return members;
}

std::vector<Entry> Entry::elements() const {
  if (!node_->is_array()) {
    return {*this};
  }
  std::vector<Entry> elements;
  for (const toml::node& element : *node_->as_array()) {
    elements.emplace_back(element, key_);
  }
  return elements;
}

std::string Entry::text() const {
  if (!node_->is_string()) {
    refuse(fmt::format("\"{}\" must hold a text in quotes", key_));
  }
  return node_->as_string()->get();
}

bool Entry::boolean() const {
  if (!node_->is_boolean()) {
    refuse(fmt::format("\"{}\" must be true or false", key_));
  }
  return node_->as_boolean()->get();
}

std::int64_t Entry::whole_number(std::int64_t most) const {
  const std::int64_t number = node_->value_exact<std::int64_t>().value_or(-1);
  if (number < 0 || number > most) {
    refuse(fmt::format("\"{}\" must be a whole number from 0 to {}", key_, most));
  }
  return number;
}

double Entry::number() const {
  if (!node_->is_number()) {
    refuse(fmt::format("\"{}\" must hold numbers, with no lists inside a list", key_));
  }
  const std::optional<double> number = node_->value<double>();
  if (!number) {
    refuse(fmt::format("\"{}\" holds a whole number beyond 2^53; pass it in two halves", key_));
  }
  return *number;
}

Formula Entry::formula() const {
  if (node_->is_integer()) {
    return node_->as_integer()->get();
  }
  if (!node_->is_string()) {
    refuse(fmt::format("\"{}\" must hold whole numbers, or formulas in quotes", key_));
  }
  return text();
}

void Entry::refuse(std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", file().string(), region().begin.line, problem));
}

}  // namespace tagflow::opencl::detail
