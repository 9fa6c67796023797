#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>

// Checks of arguments that several programs share.

namespace tagflow::flags {

/// In any case. Each of the `extensions` has its dot.
bool has_extension(const std::filesystem::path& name,
                   std::initializer_list<const char*> extensions);

/// Whether it ends as videos commonly do, in any case.
bool has_video_name(const std::filesystem::path& name);

/// For CLI11: returns the complaint about a word, which is empty if there is none.
using Check = std::function<std::string(const std::string&)>;

/// CLI11's own range lets "nan" pass.
Check between(double least, double most);

/// Makes a complaint of whatever std::exception `attempt` throws.
Check passes(std::function<void(const std::string&)> attempt);

/// Makes a UsageError of whatever std::runtime_error `check` throws.
void check_usage(const std::function<void()>& check);

/// Refuses an empty name, and a picture's or a video's, which a slip would otherwise overwrite with
/// text.
Check names_text_file();

/// Throws UsageError if writing `output` would destroy `input`, under whatever names, `-` included.
/// An empty name stands for no file. Call it on the rank that opens them.
void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input);

/// The same for two outputs, which need not exist yet.
void refuse_to_share(const std::filesystem::path& output, const std::filesystem::path& other);

}  // namespace tagflow::flags
