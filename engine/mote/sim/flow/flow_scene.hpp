#pragma once

#include <mote/sim/scene.hpp>

namespace mote::flow {

/// Particles carried by a velocity field, coloured by speed.
SceneType scene_type();

}  // namespace mote::flow
