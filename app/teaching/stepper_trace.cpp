#include "teaching/stepper_trace.hpp"

#include <mote/core/detail/names.hpp>
#include <mote/io/embedded.hpp>

#include "common/json.hpp"

namespace mote::app {
namespace {

Json json_of_step(const StepperView& view) {
    const auto& [step, work] = view.log.back();
    Json json{{"step", name_of(step)},    {"explanation", view.explanation},
              {"ms", work.milliseconds},  {"calls", Json::array()},
              {"buffers", Json::array()}, {"way_to_opengl", view.way_to_opengl}};
    for (const auto& [text, milliseconds] : work.calls)
        json["calls"].push_back({{"call", text}, {"ms", milliseconds}});
    for (const StepperView::BufferView& buffer : view.buffers)
        json["buffers"].push_back({{"name", buffer.name},
                                   {"side", buffer.is_read_side ? "read" : "write"},
                                   {"opengl_owns", buffer.is_opengls},
                                   {"state", buffer.owner},
                                   {"first_x", buffer.first_xs}});
    return json;
}

/// Reads a step of the built-in trace, which continues the log of the view before it.
StepperView recorded_view(const Json& json, std::vector<StepRecord> log) {
    StepRecord record{static_cast<InteropStep>(
                          detail::find_name("step", json.at("step").get<std::string>(), interop_step_names)),
                      {{}, json.at("ms")}};
    for (const Json& call : json.at("calls")) record.work.calls.push_back({call.at("call"), call.at("ms")});
    if (record.step == InteropStep::map && log.size() > 1) log.clear();
    log.push_back(std::move(record));
    StepperView view{.log = std::move(log),
                     .explanation = json.at("explanation"),
                     .mode = "interop",
                     .uses_cuda = true,
                     .is_drawn_in_place = true,
                     .way_to_opengl = json.at("way_to_opengl")};
    for (std::size_t i = 0; i < view.buffers.size(); ++i) {
        const Json& buffer = json.at("buffers").at(i);
        view.buffers.at(i) = {buffer.at("name"), buffer.at("side") == "read", buffer.at("opengl_owns"),
                              buffer.at("state"), buffer.at("first_x")};
    }
    return view;
}

}  // namespace

StepperTrace StepperTrace::record(Viewer& viewer, FrameStepper& stepper) {
    const std::optional<Device>& device = viewer.workspace.machine().device;
    StepperTrace trace{device && viewer.workspace.source().memory().uses_cuda() ? device->name : ""};
    constexpr Extent size{640, 360};
    const auto take_step = [&] {
        stepper.run_phase(1, size);
        trace.views.push_back(view_of(viewer, stepper));
    };
    // A first frame goes unseen, since it compiles shaders and loads kernels.
    stepper.run_phase(1, size);
    viewer.drain();
    if (stepper.can_unregister()) {
        stepper.unregister(size);
        take_step();
    }
    for (std::size_t phase = 0; phase < 2 * frame_phase_names.size(); ++phase) take_step();
    if (stepper.can_unregister()) {
        stepper.unregister(size);
        trace.views.push_back(view_of(viewer, stepper));
    }
    return trace;
}

const StepperTrace& StepperTrace::built_in() {
    static const StepperTrace trace = [] {
        const Json json = Json::parse(embedded_file("assets/stepper_trace.json"));
        StepperTrace read{.card = json.at("card"), .is_recording = true};
        for (const Json& step : json.at("steps"))
            read.views.push_back(
                recorded_view(step, read.views.empty() ? std::vector<StepRecord>() : read.views.back().log));
        for (std::size_t i = 0; i < read.views.size(); ++i)
            read.views[i].next = read.views[(i + 1) % read.views.size()].log.back().step;
        return read;
    }();
    return trace;
}

std::string StepperTrace::json() const {
    Json steps = Json::array();
    for (const StepperView& view : views) steps.push_back(json_of_step(view));
    return json_text({{"card", card.empty() ? Json() : Json(card)},
                      {"mode", views.front().mode},
                      {"is_recording", is_recording},
                      {"steps", steps}});
}

std::string StepperTrace::recording_label() const {
    return fmt::format("This is a recording from an {}. Nothing of it runs on this machine.", card);
}

}  // namespace mote::app
