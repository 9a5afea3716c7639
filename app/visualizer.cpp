// The commands. The frame itself is in frame.cpp.
#include "visualizer.hpp"

#include <fmt/core.h>

#include <utility>

#include <mote/inspect/checksum.hpp>

namespace mote::app {
namespace {

BufferList list_of(const std::vector<NamedBuffer>& buffers) {
    BufferList list;
    for (const NamedBuffer& named : buffers) list.emplace_back(*named.buffer);
    return list;
}

}  // namespace

std::size_t default_count(const SceneType& type, const Machine& machine, const Placement& placement) {
    const DefaultCounts& counts = type.default_counts;
    if (placement.drawn && machine.draws_in_software()) return counts.software_gl;
    if (placement.mode == Mode::cpu) return counts.on_cpu;
    return placement.drawn && machine.interop_problem ? counts.through_host : counts.on_gpu;
}

Visualizer::Visualizer(Machine machine, const SceneType& type, SceneSettings settings,
                       const Placement& placement)
    : machine_(std::move(machine)), placement_(placement) {
    require_possible(placement);
    if (machine_.device) stream_.emplace();
    if (placement.drawn) renderer_.emplace();
    if (machine_.draws_in_software()) look_.bloom = 0;  // it would halve the frame rate
    load(type, std::move(settings));
    reset_camera();
}

StreamRef Visualizer::stream_for(Mode mode) const {
    return stream_ && mode != Mode::cpu ? StreamRef(*stream_) : StreamRef();
}

void Visualizer::require_possible(const Placement& placement) const {
    if (const auto problem = machine_.obstacle(placement)) {
        throw Error(fmt::format("use mode {}", to_string(placement.mode)),
                    fmt::format("{}. {}", problem->cause, problem->remedy));
    }
}

void Visualizer::drain() {
    if (placement_.mode != Mode::cpu) stream().synchronize();
    if (machine_.gl) finish_gl();
    collect_results();
}

void Visualizer::start(Scene& scene, const Parameters& parameters) const {
    Mapping mapping(list_of(scene.state()), stream());
    scene.start({mapping, parameters, 0, block_size_});
    mapping.unmap();
}

// The new scene is made whole beside the old one, which goes on if anything fails.
void Visualizer::load(const SceneType& type, SceneSettings settings) {
    if (settings.from && settings.from->shape().size() == 2) settings.count = settings.from->shape()[0];
    require_room(placement_, settings.count * type.state_bytes_per_particle, settings.count * sizeof(Vec4));
    std::unique_ptr<Scene> scene = type.create(settings, memory_for(placement_));
    std::unique_ptr<Route> route = make_route(placement_, scene->particles().size(), machine_.shared_staging);
    scene->prepare(settings.parameters, memory_for(placement_));
    start(*scene, settings.parameters);
    drain();

    type_ = &type;
    settings_ = std::move(settings);
    scene_ = std::move(scene);
    route_ = std::move(route);
    step_ = 0;
    row_fetcher_.clear();
    note_new_buffers();
}

void Visualizer::place(const Placement& placement) {
    require_possible(placement);
    const Memory memory = memory_for(placement);
    const bool moves = memory != scene_->particles().memory();
    if (moves || placement.mode != placement_.mode) {
        require_room(placement, moves ? count() * type_->state_bytes_per_particle : 0,
                     count() * sizeof(Vec4));
        drain();
        std::unique_ptr<Route> route = make_route(placement, count(), machine_.shared_staging);
        scene_->prepare(settings_.parameters, memory);
        move_together(list_of(scene_->state()), memory);
        route_ = std::move(route);
        note_new_buffers();
    }
    placement_ = placement;
}

void Visualizer::note_new_buffers() {
    buffers_ = scene_->state();
    to_map_ = list_of(buffers_);
    route_->add_buffers(to_map_);
    screen_is_stale_ = true;
    timer_.discard();
    history_.start_new_series();
}

void Visualizer::set_count(std::size_t count) {
    SceneSettings settings = settings_;
    settings.count = count;
    settings.from.reset();
    load(*type_, std::move(settings));
}

void Visualizer::set_parameter(std::string_view name, double value) {
    Parameters parameters = settings_.parameters;
    parameters.set(name, value);
    scene_->prepare(parameters, memory_for(placement_));
    settings_.parameters.set(name, value);  // in place, since a panel is walking the list
}

void Visualizer::set_block_size(unsigned block_size) {
    if (block_size == 0 || block_size > largest_block_size) {
        throw InputError(fmt::format("use blocks of {} threads", block_size),
                         fmt::format("the valid range is 1 to {}", largest_block_size));
    }
    block_size_ = block_size;
}

void Visualizer::reset() {
    start(*scene_, settings_.parameters);
    step_ = 0;
    screen_is_stale_ = true;
}

std::vector<NamedKernel> Visualizer::kernels() const {
    if (placement_.mode == Mode::cpu) return {};
    return scene_->kernels(settings_.parameters, block_size_);
}

std::string Visualizer::checksum() {
    drain();
    Checksum checksum;
    checksum.add(step_);
    const Mapping mapping(to_map_);
    for (const NamedBuffer& named : scene_->state()) checksum.add(*named.buffer, Side::read);
    return checksum.text();
}

Image Visualizer::picture(Extent size) {
    if (!renderer_) throw InputError("take a picture", "the renderer is none");
    const GlFramebuffer canvas = make_canvas(size);
    if (screen_is_stale_) frame(0, canvas.target());
    Camera centred = camera_;
    centred.set_margins(0, 0);
    draw(centred, canvas.target());
    return read_pixels(canvas.target());
}

}  // namespace mote::app
