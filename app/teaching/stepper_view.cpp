#include "teaching/stepper_view.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include <mote/core/detail/names.hpp>
#include <mote/core/detail/sizes.hpp>
#include <mote/io/embedded.hpp>

#include "teaching/planted_faults.hpp"

namespace mote::app {
namespace {

constexpr std::size_t values_shown = 3;

const char* explanation_of(InteropStep step, const Viewer& viewer) {
    constexpr std::array usual{
        "CUDA learns of the VBOs. That is slow, so it is done once, before the first frame.",
        "OpenGL hands its buffers over, and may not touch them until the unmap.",
        "The step reads one side and writes the other. A mode that copies does it here.",
        "The buffers are OpenGL's again, and every pointer into them has ended.",
        "What was written becomes what is read, and no byte moves. This is the simulation's own step, and no "
        "part of interop.",
        "OpenGL draws the read side, and the frame is over.",
        "CUDA forgets the VBOs. Only now may they be resized or deleted."};
    const Memory memory = viewer.workspace.source().memory();
    const bool is_external = memory.kind() == MemoryKind::external;
    if (step == InteropStep::map && is_external)
        return "Nothing is mapped: the memory is CUDA's own. The host waits until OpenGL has finished "
               "drawing from it.";
    if (step == InteropStep::unmap && is_external)
        return "Nothing is unmapped. The host waits for the kernels, so that OpenGL sees what they wrote.";
    if ((step == InteropStep::map || step == InteropStep::unmap) && !memory.is_vbo())
        return "These buffers are no VBOs, so they stay with the kernels.";
    if (step == InteropStep::swap && planted_fault(viewer) == PlantedFault::forgotten_swap)
        return "The planted fault leaves the two sides as they were.";
    if (step == InteropStep::draw && viewer.workspace.placement().splats())
        return "OpenGL shows the image that was drawn after the step, and the frame is over.";
    return usual.at(static_cast<std::size_t>(step));
}

/// Describes how the particles get to OpenGL, and how many bytes cross the bus on the way.
std::string way_to_opengl(const Viewer& viewer, const FrameStepper& stepper) {
    const Placement& placement = viewer.workspace.placement();
    const bool copies = !shares_vbos_with_cuda(placement.mode) && placement.mode != Mode::cpu;
    const char* way = placement.mode == Mode::device ? "a copy on the card" : "a copy through the host";
    if (!copies) way = "no copy";
    if (placement.mode == Mode::external) way = "imported, no copy";
    if (placement.splats()) way = "only an image, from splat";
    // In mode cpu, only OpenGL's driver knows what it moves.
    if (!stepper.has_run(FramePhase::kernel) || placement.mode == Mode::cpu) return way;
    return fmt::format("{}; {} across the bus", way, detail::format_bytes(viewer.timings().bus_bytes()));
}

std::vector<float> first_xs_of(const Workspace& workspace, Side side) {
    const PingPong<Vec4>& particles = workspace.simulation()->particles();
    std::vector<Vec4> first(std::min(values_shown, workspace.source().point_count()));
    particles.download(side, first, 0, workspace.stream());
    if (particles.memory().uses_cuda()) workspace.stream().synchronize();
    std::vector<float> xs(first.size());
    std::ranges::transform(first, xs.begin(), &Vec4::x);
    return xs;
}

/// Describes both buffers. Each keeps its place through a swap.
std::array<StepperView::BufferView, 2> buffers_of(const Viewer& viewer, bool is_unregistered) {
    const Memory memory = viewer.workspace.source().memory();
    const SideState read = side_state(viewer, Side::read);
    const SideState write = side_state(viewer, Side::write);
    const bool reads_first =
        memory.is_vbo() ? read.vbo < write.vbo : std::less()(read.identity, write.identity);
    std::array<StepperView::BufferView, 2> buffers;
    for (std::size_t place = 0; place < buffers.size(); ++place) {
        const bool is_read = reads_first == (place == 0);
        const SideState& state = is_read ? read : write;
        const bool is_opengls = memory.is_vbo() && !state.is_mapped;
        const char* worker = memory.uses_cuda() ? "CUDA" : "the CPU";
        const char* owner = is_opengls ? "OpenGL" : worker;
        StepperView::BufferView& buffer = buffers.at(place);
        buffer = {memory.is_vbo() ? fmt::format("VBO {}", state.vbo)
                                  : fmt::format("buffer {}", place == 0 ? 'A' : 'B'),
                  is_read, is_opengls,
                  memory.kind() == MemoryKind::external ? fmt::format("shared; {}'s turn", owner)
                                                        : fmt::format("owned by {}", owner)};
        if (is_unregistered) {
            buffer.owner =
                "unknown to CUDA";  // and so its values are not read, which would register it again
        } else {
            buffer.first_xs = first_xs_of(viewer.workspace, is_read ? Side::read : Side::write);
        }
    }
    return buffers;
}

}  // namespace

std::string StepperView::BufferView::values() const {
    return first_xs.empty() ? "" : fmt::format("x: {:.4g}", fmt::join(first_xs, "  "));
}

const StepRecord* StepperView::record_of(InteropStep step) const {
    const auto found = std::ranges::find(log, step, &StepRecord::step);
    return found == log.end() ? nullptr : &*found;
}

StepperView view_of(const Viewer& viewer, const FrameStepper& stepper) {
    const Placement& placement = viewer.workspace.placement();
    const Memory memory = viewer.workspace.source().memory();
    const bool is_unregistered = stepper.is_unregistered();
    StepperView view{.can_unregister = stepper.can_unregister(),
                     .buffers = buffers_of(viewer, is_unregistered),
                     .mode = std::string(to_string(placement.mode)),
                     .uses_cuda = memory.uses_cuda(),
                     .is_external = memory.kind() == MemoryKind::external,
                     .is_drawn_in_place = memory.is_vbo() && !placement.splats(),
                     .is_splatted = placement.splats(),
                     .way_to_opengl = way_to_opengl(viewer, stepper)};
    const FrameStepper::PhaseRecord* registration = stepper.registration_record();
    if (registration != nullptr && !is_unregistered)
        view.log.push_back({InteropStep::register_buffers, *registration});
    for (std::size_t phase = 0; phase < stepper.phases().size(); ++phase)
        view.log.push_back({static_cast<InteropStep>(phase + 1), stepper.phases()[phase]});
    if (registration != nullptr && is_unregistered)
        view.log.push_back({InteropStep::unregister_buffers, *registration});

    if (!view.log.empty()) view.explanation = explanation_of(view.log.back().step, viewer);
    if (stepper.is_open()) view.next = static_cast<InteropStep>(stepper.phases().size() + 1);
    if (is_unregistered) view.next = InteropStep::register_buffers;
    return view;
}

// A step's lines follow a comment that begins with its name, and go on to an empty line or the end of a
// block.
std::vector<std::string> raw_lines_of(InteropStep step) {
    std::istringstream source{std::string(embedded_file(std::string("app/examples/") + raw_program_name))};
    const std::string heading = fmt::format("// {}:", name_of(step));
    std::vector<std::string> lines;
    bool is_inside = false;
    for (std::string line; std::getline(source, line);) {
        const std::string_view code = detail::trimmed(line);
        if (is_inside && (code.empty() || code == "}")) break;
        if (is_inside && code != "CHECK(cudaGetLastError());")
            lines.push_back(code.starts_with("CHECK(") ? std::string(code.substr(6, code.size() - 8)) + ';'
                                                       : std::string(code));
        is_inside = is_inside || detail::same_name(code.substr(0, heading.size()), heading);
    }
    return lines;
}

}  // namespace mote::app
