# Defines PkgConfig::TAGFLOW_FFMPEG if FFmpeg's libraries are there, both for Tagflow's build and
# for the installed package. The prefix keeps it apart from a user's own search for FFmpeg.

set(TAGFLOW_FFMPEG_MODULES libavformat>=59.27 libavcodec libavutil libswscale)
set(TAGFLOW_FFMPEG_NEEDS
    "pkg-config, and libavformat, libavcodec, libavutil and libswscale of FFmpeg 5.1 or later")

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TAGFLOW_FFMPEG QUIET IMPORTED_TARGET ${TAGFLOW_FFMPEG_MODULES})
endif()
