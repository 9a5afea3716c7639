#pragma once

#include <filesystem>

#include <mote/cuda/launch.hpp>
#include <mote/gl/extent.hpp>
#include <mote/interop/mode.hpp>
#include <mote/render/view_settings.hpp>
#include <mote/sim/scene.hpp>
#include <mote/viewer/load_request.hpp>

#include "config/config_file.hpp"
#include "config/run_options.hpp"
#include "config/serve_address.hpp"

namespace mote::app {

/// Holds the options of `mote run` in parsed form. They are checked before any window or GPU is started.
struct RunPlan {
    RunPlan(const RunOptions& options, const std::vector<ConfigParameter>& from_config);

    void apply_to(ViewSettings& settings) const;
    /// Returns the request for a live kernel. Its parameters are assigned only here, since the kernel's
    /// sliders are not known until it is compiled.
    [[nodiscard]] SceneRequest request_with(std::shared_ptr<const live::Kernel> kernel) const;

    SceneRequest request;  ///< With a count of 0, mote chooses one that suits the machine.
    std::vector<ConfigParameter> kernel_assignments;
    std::optional<Mode> mode;
    bool drawn = true;
    std::optional<Renderer> renderer;
    ViewSettings named_settings;  ///< Only its style, trails and palette are used.
    unsigned substeps = 1;
    std::size_t history_bytes = 0;
    unsigned block_size = default_block_size;
    std::optional<std::uint64_t> steps;
    Extent size{1280, 720};
    std::filesystem::path screenshot;
    std::optional<Extent> screenshot_size;
    std::filesystem::path video;
    std::optional<ServeAddress> serve;
    std::vector<std::string> warnings;  ///< Each names an option that will have no effect.
};

}  // namespace mote::app
