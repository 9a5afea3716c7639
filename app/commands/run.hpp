#pragma once

#include <optional>
#include <string>
#include <vector>

namespace mote::app {

/// As typed. What was not given is empty.
struct RunOptions {
    using Text = std::optional<std::string>;

    Text scene, count, mode, renderer, seed, preset, from, field, substeps, block_size, steps, size,
        screenshot, config;
    std::vector<std::string> assignments;
    std::optional<float> ui_scale;
    bool write_combined = false;
    bool headless = false;
    bool json = false;
};

std::string scene_names();

/// False if the simulation blew up.
bool run(RunOptions options);

}  // namespace mote::app
