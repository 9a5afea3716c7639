#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/file_options.hpp"

namespace mote::app {

/// Holds the options of `mote run` as the user typed them. An option that was not given is empty.
struct RunOptions {
    using Text = std::optional<std::string>;

    Text scene, count, mode, renderer, seed, preset, from, field, substeps, block_size, steps, size,
        screenshot, config, save, resume, condition, history, style, trails, palette, video, screenshot_size,
        kernel, fault, serve, listen;
    std::optional<int> notebook;  ///< The descriptor of a socket to Python, which shows the window in a cell.
    FileOptions file;
    std::vector<std::string> assignments;
    std::optional<float> ui_scale;
    bool write_combined = false;
    bool headless = false;
    bool json = false;
    bool check = false;
    bool tour = false;
};

}  // namespace mote::app
