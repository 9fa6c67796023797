#include <tagflow/skeletons/modules/opencl.hpp>

#include <tagflow/interpreter/roll_call.hpp>

#include <map>
#include <string>

#include "device/discovery.hpp"
#include "files/flow_file.hpp"

namespace tagflow::opencl {
namespace {

using tagflow::detail::ask_every_rank;
using tagflow::detail::RuntimeAccess;
using tagflow::detail::Seat;

/// The text of one file, and of all that it names.
struct Bundle {
  std::string file;
  std::map<std::string, std::string> texts;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(file, texts);
  }
};

template <class Read>
Bundle bundle_up(const std::filesystem::path& file, Read read) {
  Bundle bundle{file.string(), {}};
  read(file, [&bundle](const std::filesystem::path& path) {
    const auto known = bundle.texts.find(path.string());
    return known != bundle.texts.end() ? known->second
                                       : bundle.texts[path.string()] = detail::read_text(path);
  });
  return bundle;
}

/// Rank 0 reads once to learn which files are needed, and then all read the same texts.
template <class Read>
auto load_everywhere(Runtime& runtime, const std::filesystem::path& file, Read read) {
  const auto answer = [&](Seat seat) { return seat.rank == 0 ? bundle_up(file, read) : Bundle(); };
  const Bundle bundle =
      ask_every_rank<Bundle>(RuntimeAccess::engine(runtime), "flow-model file", answer).front();
  return read(bundle.file, [&bundle](const std::filesystem::path& path) {
    return bundle.texts.at(path.string());
  });
}

}  // namespace

std::vector<RankDevices> list_devices(Runtime& runtime) {
  return ask_every_rank<RankDevices>(RuntimeAccess::engine(runtime), "devices", [](Seat seat) {
    return detail::report_devices(seat.place_on_host);
  });
}

FlowModel load_flow_model(Runtime& runtime, const std::filesystem::path& file) {
  return load_everywhere(runtime, file, detail::read_flow_model);
}

MetaPipeline load_meta_pipeline(Runtime& runtime, const std::filesystem::path& file) {
  return load_everywhere(runtime, file, detail::read_meta_pipeline);
}

}  // namespace tagflow::opencl
