#include "command/cpp_compiler.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>
#include <tagflow/graph/error.hpp>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>

#include "command/output.hpp"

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

/// Returns whether it succeeded.
bool run_to_end(Arguments arguments) {
  std::vector<char*> words;
  for (std::string& argument : arguments) {
    words.push_back(argument.data());
  }
  words.push_back(nullptr);
  pid_t process = 0;
  if (const int failure =
          posix_spawnp(&process, words[0], nullptr, nullptr, words.data(), environ)) {
    throw Error(fmt::format("cannot run \"{}\": {}; name a C++ compiler in CXX", arguments.front(),
                            std::generic_category().message(failure)));
  }
  int status = 0;
  return waitpid(process, &status, 0) == process && status == 0;
}

/// A file of C++ that is removed with this.
class ScratchSource {
 public:
  explicit ScratchSource(std::string_view cpp)
      : path_(std::filesystem::temp_directory_path() / "tagflow-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    }
    write_output(file(), [cpp](std::ostream& stream) { stream << cpp; });
  }

  ScratchSource(const ScratchSource&) = delete;
  ScratchSource& operator=(const ScratchSource&) = delete;

  ~ScratchSource() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  /// Alone in its folder, which the compiler searches first for a header.
  std::string file() const { return path_ + "/program.cpp"; }

 private:
  std::string path_;
};

}  // namespace

void compile_and_link(std::string_view cpp, const std::filesystem::path& executable,
                      const Arguments& flags) {
  const Recipe recipe = read_recipe();
  const ScratchSource source(cpp);
  Arguments arguments = compiler_from_environment();
  if (arguments.empty()) {
    arguments = recipe.compiler;
  }
  for (const Arguments& part :
       {recipe.options, {source.file(), "-o", executable.string()}, flags, recipe.libraries}) {
    arguments.insert(arguments.end(), part.begin(), part.end());
  }
  if (!run_to_end(std::move(arguments))) {
    throw Error(fmt::format("the C++ compiler could not make \"{}\"", executable.string()));
  }
}

}  // namespace tagflow::command
