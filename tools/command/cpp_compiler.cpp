#include "command/cpp_compiler.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <tagflow/graph/error.hpp>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>

#include "command/output.hpp"
#include "system/process.hpp"
#include "system/temporary.hpp"

namespace tagflow::command {
namespace {

using Arguments = std::vector<std::string>;

/// How this copy of Tagflow is compiled against. CMake writes it (package/recipe.cmake).
struct Recipe {
  Arguments compiler;
  Arguments options;
  Arguments libraries;
};

/// In a build tree it lies beside this program.
std::filesystem::path find_recipe() {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = (folder / TAGFLOW_INSTALLED_RECIPE).lexically_normal();
  const std::filesystem::path built = folder / installed.filename();
  return exists(built) ? built : installed;
}

/// Its paths start from its own folder, so that an installed tree can be moved.
Recipe read_recipe() {
  const std::filesystem::path path = find_recipe();
  const auto json = nlohmann::json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) {
    throw Error(fmt::format("cannot read \"{}\"; install Tagflow again", path.string()));
  }
  Recipe recipe{json.at("compiler"), json.at("options"), {}};
  for (const std::string folder : json.at("include_folders")) {
    recipe.options.push_back("-I" + (path.parent_path() / folder).lexically_normal().string());
  }
  for (const std::string library : json.at("own_libraries")) {
    recipe.libraries.push_back((path.parent_path() / library).lexically_normal());
  }
  std::ranges::copy(json.at("link_options").get<Arguments>(), std::back_inserter(recipe.libraries));
  return recipe;
}

/// It may be several words, as in `ccache g++`.
Arguments compiler_from_environment() {
  const char* const setting = std::getenv("CXX");
  std::istringstream words(setting == nullptr ? "" : setting);
  return {std::istream_iterator<std::string>(words), {}};
}

bool run_compiler(Arguments arguments) {
  try {
    return tools::run_to_end(std::move(arguments));
  } catch (const std::system_error& error) {
    throw Error(fmt::format("{}; name a C++ compiler in CXX", error.what()));
  }
}

}  // namespace

void compile_and_link(std::string_view cpp, const std::filesystem::path& executable,
                      const Arguments& flags) {
  const Recipe recipe = read_recipe();
  // It is alone in its folder, which the compiler searches first for a header.
  const tools::TemporaryFolder folder;
  const std::string source = folder.path() / "program.cpp";
  write_output(source, [cpp](std::ostream& stream) { stream << cpp; });
  Arguments arguments = compiler_from_environment();
  if (arguments.empty()) {
    arguments = recipe.compiler;
  }
  for (const Arguments& part :
       {recipe.options, {source, "-o", executable.string()}, flags, recipe.libraries}) {
    arguments.insert(arguments.end(), part.begin(), part.end());
  }
  if (!run_compiler(std::move(arguments))) {
    throw Error(fmt::format("the C++ compiler could not make \"{}\"", executable.string()));
  }
}

}  // namespace tagflow::command
