#pragma once

#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "timed_run.hpp"

namespace mote::test {

inline SceneSettings flow_with(std::size_t count, const std::vector<std::string>& assignments = {}) {
    SceneSettings settings{.count = count, .parameters = scene_types().front().parameters};
    for (const std::string& assignment : assignments) settings.parameters.assign(assignment);
    return settings;
}

inline std::vector<Vec4> particles_of(const app::Visualizer& visualizer, Side side = Side::read) {
    std::vector<Vec4> particles(visualizer.count());
    visualizer.buffers().front().buffer->download_elements(side, particles.data(), 0, particles.size());
    return particles;
}

}  // namespace mote::test
