#pragma once

// Reads who includes whom from the text of a source tree.

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace tagflow::testing {

/// From the bottom up.
inline constexpr std::array<std::string_view, 5> layers{"graph/", "interpreter/", "skeletons/",
                                                        "apps/", "tools/"};

/// Each C or C++ file's text, by its path from the root.
using Sources = std::map<std::string, std::string>;

struct Include {
  std::string from;
  /// As it is written, without its brackets or quotes.
  std::string name;
  /// The project's file of that name; empty if it is another library's.
  std::string to;
};

inline Sources read_sources(const std::filesystem::path& root) {
  Sources sources;
  for (const std::string_view layer : layers) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / layer)) {
      const std::filesystem::path ending = entry.path().extension();
      if (ending == ".cpp" || ending == ".hpp" || ending == ".c" || ending == ".h") {
        sources[entry.path().lexically_relative(root).string()] = read_file(entry.path());
      }
    }
  }
  return sources;
}

/// Of several files that end in `name`, it takes the nearest.
inline std::string find_included(const Sources& sources, const std::string& from,
                                 const std::string& name) {
  std::string nearest = (std::filesystem::path(from).parent_path() / name).lexically_normal();
  if (sources.contains(nearest)) {
    return nearest;
  }
  const auto nearness = [&from](const std::string& path) {
    return path.empty() ? -1 : std::ranges::mismatch(from, path).in1 - from.begin();
  };
  const std::string ending = '/' + name;
  nearest.clear();
  for (const auto& [path, text] : sources) {
    if (path.ends_with(ending) && nearness(path) > nearness(nearest)) {
      nearest = path;
    }
  }
  return nearest;
}

inline std::vector<Include> find_includes(const Sources& sources) {
  constexpr std::string_view directive = "#include ";
  std::vector<Include> includes;
  for (const auto& [path, text] : sources) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(directive)) {
        const std::string rest = line.substr(directive.size() + 1);
        const std::string name = rest.substr(0, rest.find_first_of(">\""));
        const bool is_ours = line[directive.size()] == '"' || name.starts_with("tagflow/");
        includes.push_back({path, name, is_ours ? find_included(sources, path, name) : ""});
      }
    }
  }
  return includes;
}

}  // namespace tagflow::testing
