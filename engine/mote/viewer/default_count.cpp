#include <algorithm>
#include <cmath>

#include <mote/viewer/default_count.hpp>

namespace mote {
namespace {

/// Lowers a default count on a small GPU, so that a step takes about as long as on a large one.
std::size_t scaled_to_the_card(std::size_t count, const DefaultCounts& counts, const Machine& machine) {
    constexpr int large_card = 60;  // multiprocessors
    if (!machine.device || machine.device->multiprocessors >= large_card) return count;
    const double share = static_cast<double>(machine.device->multiprocessors) / large_card;
    const auto scaled =
        static_cast<std::size_t>(static_cast<double>(count) * std::pow(share, 1 / counts.cost_exponent));
    return std::clamp(scaled / 1000 * 1000, std::min(counts.on_cpu, count), count);
}

}  // namespace

std::size_t default_count(const SceneType& type, const Parameters& parameters, const Machine& machine,
                          const Placement& placement) {
    if (const auto only = type.count_fixed_by(parameters)) return *only;
    const DefaultCounts counts = type.other_default_counts(parameters).value_or(type.default_counts);
    if (placement.splats() && !type.is_drawn_as_spheres)
        return placement.mode == Mode::cpu ? counts.splatted_on_cpu / type.cpu_cost(parameters)
                                           : scaled_to_the_card(counts.on_gpu, counts, machine);
    if (placement.drawn && machine.draws_in_software()) return counts.software_gl;
    if (placement.mode == Mode::cpu) return counts.on_cpu;
    return scaled_to_the_card(
        placement.drawn && machine.interop_problem ? counts.through_host : counts.on_gpu, counts, machine);
}

}  // namespace mote
