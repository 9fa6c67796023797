#include "flow/files/number_writers.hpp"

#include <fmt/format.h>
#include <tagflow/graph/output_file.hpp>

#include <iterator>
#include <optional>
#include <stdexcept>
#include <utility>

#include "numbers/kinds.hpp"
#include "numbers/sinks.hpp"

namespace tagflow::flow_app {
namespace {

constexpr int usual_rate = 48000;

/// A result with rows has a channel for each column, unless it just has the input's shape. One long
/// row that is made from frames is a single channel.
std::size_t channels_of(const Shape& result, const InputFacts& facts) {
  if (result == facts.first_shape) {
    return facts.channels;
  }
  if (result.height > 1) {
    return result.width;
  }
  const bool is_mixed_down =
      facts.first_shape.width == facts.channels && result.width != facts.channels;
  return is_mixed_down ? 1 : facts.channels;
}

class RawArrayWriter final : public ArrayWriter {
 public:
  explicit RawArrayWriter(const std::filesystem::path& path) : output_(path) {}

  void write(const AnyArray& array) override { output_.write(array.buffer().view()); }
  void finish(Firing& firing) override { output_.finish(firing); }

 private:
  OutputFile output_;
};

char separator_for(const std::filesystem::path& path) {
  const std::string extension = numbers::extension_of(path);
  if (extension == "csv") {
    return ',';
  }
  return extension == "tsv" ? '\t' : ' ';
}

class TextArrayWriter final : public ArrayWriter {
 public:
  TextArrayWriter(const std::filesystem::path& path, const InputFacts& facts,
                  std::vector<std::string> titles)
      : output_(path), separator_(separator_for(path)), facts_(facts), titles_(std::move(titles)) {}

  void write(const AnyArray& array) override {
    // A stream's last item may be down to one row.
    has_rows_ = has_rows_ || array.shape().height > 1 || channels_of(array.shape(), facts_) > 1;
    std::string text;
    visit_element(array.type(), [&]<class T>(T /*element*/) {
      for (std::size_t index = 0; const T element : array.buffer().view<T>()) {
        append_title(text, index, array.shape());
        // Adding 0 makes a number of a char, and 0 of -0.
        fmt::format_to(std::back_inserter(text), "{}", element + 0);
        text += ++index % array.shape().width == 0 || !has_rows_ ? '\n' : separator_;
      }
    });
    output_.write(text);
  }

  void finish(Firing& firing) override { output_.finish(firing); }

 private:
  void append_title(std::string& text, std::size_t index, const Shape& shape) const {
    const std::size_t plane = shape.width * shape.height;
    if (index / plane < titles_.size() && index % plane == 0) {
      text += titles_[index / plane] + '\n';
    }
  }

  OutputFile output_;
  char separator_;
  const InputFacts& facts_;
  bool has_rows_ = false;
  std::vector<std::string> titles_;
};

class SoundArrayWriter final : public ArrayWriter {
 public:
  SoundArrayWriter(std::filesystem::path path, InputFacts& facts)
      : path_(std::move(path)), facts_(facts) {}

  void write(const AnyArray& array) override {
    if (array.size() == 0) {
      return;
    }
    numbers::SoundSink& sound = opened(sound_ ? channels_ : channels_of(array.shape(), facts_));
    if (array.size() % channels_ != 0) {
      throw std::runtime_error(fmt::format(
          "a result of {} numbers does not suit a sound of {} channels; write it as text",
          array.size(), channels_));
    }
    sound(filters::Items<float>(converted(array, ElementType::float32).buffer()));
  }

  void finish(Firing& /*firing*/) override { opened(facts_.channels).finish(); }

 private:
  /// Only the first result tells how many channels there are.
  numbers::SoundSink& opened(std::size_t channels) {
    if (!sound_) {
      channels_ = channels;
      sound_.emplace(path_, facts_.rate != 0 ? facts_.rate : usual_rate,
                     numbers::Layout{.channels = static_cast<int>(channels)},
                     facts_.output_remarks);
    }
    return *sound_;
  }

  std::filesystem::path path_;
  InputFacts& facts_;
  std::size_t channels_ = 1;
  std::optional<numbers::SoundSink> sound_;
};

}  // namespace

std::unique_ptr<ArrayWriter> number_writer(const NamedFile& file, InputFacts& facts,
                                           std::vector<std::string> titles) {
  if (file.kind == FileKind::text) {
    return std::make_unique<TextArrayWriter>(file.path, facts, std::move(titles));
  }
  if (file.kind == FileKind::sound) {
    return std::make_unique<SoundArrayWriter>(file.path, facts);
  }
  return std::make_unique<RawArrayWriter>(file.path);
}

}  // namespace tagflow::flow_app
