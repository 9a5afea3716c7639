#include <mote/sim/flow/flow_scene.hpp>
#include <mote/sim/scene.hpp>

namespace mote {

const std::vector<SceneType>& scene_types() {
    static const std::vector<SceneType> types{
        flow::scene_type(),
    };
    return types;
}

}  // namespace mote
