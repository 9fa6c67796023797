#pragma once

#include "bench/clips.hpp"
#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// Races whole processes over `clip`, repeated to last long enough.
Section compare_speed(const Clip& clip, const Setting& setting);

/// Finds the lowest quality at which `--tune psnr` reaches ffmpeg's PSNR, and compares the sizes.
Section compare_size(const Clip& clip, const Setting& setting);

inline void bench_mjpeg(const Setting& setting, Sheet& sheet) {
  for (const auto& [name, file] :
       {std::pair("1080p", "video/street_1080p.264"), std::pair("CIF", "video/foreman_cif.264")}) {
    const Clip clip = make_clip(name, file, setting);
    sheet.add(compare_speed(clip, setting));
    sheet.add(compare_size(clip, setting));
  }
}

/// What checkpoints cost tagflow-mjpeg.
void bench_checkpoint(const Setting& setting, Sheet& sheet);

}  // namespace tagflow::bench
