#include "python/view_commands.hpp"

#include <fmt/core.h>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/evaluate.hpp>
#include <mote/sources/file_source.hpp>

#include "common/quantities.hpp"
#include "config/run_plan.hpp"
#include "config/view_options.hpp"

namespace mote::app {
namespace {

/// Returns a colour's name as #RRGGBB, and any other text as an expression. A field's name comes first.
std::string colour_expression(const std::string& text, const PointSet& set, const Source& source) try {
    const bool is_a_field =
        std::ranges::count(source.buffers(), set.name + '/' + text, &NamedBuffer::name) > 0;
    return is_a_field ? text : hex_colour_text(parse_colour(text));
} catch (const InputError&) {
    return text;
}

/// Throws if a set's red, green and blue are far above 1, which would make every point white.
void require_channels_in_range(const MappedState& mapped, const PointSet& set) {
    const Elements rows = mapped.elements(set.buffers.at(set.colour.buffer));
    for (const Field& channel : set.colour.channels) {
        const double greatest =
            survey_values(mapped.runner, rows, Expression::of_field(rows.column(channel))).greatest;
        if (greatest * set.colour.factor > 2)
            throw InputError(
                fmt::format("use the colours of '{}'", set.name),
                fmt::format("as floats, red, green and blue must be from 0 to 1, and they reach {:g}",
                            greatest));
    }
}

}  // namespace

void ViewCommands::carry_out(const Request& request) try {
    const std::string command = request.text("do").value_or("");
    if (command == "picture") {
        send_picture(request);
        return;
    }
    if (command == "change_set") change_set(request);
    if (command == "change_picture") change_picture(request);
    if (request.members.value("fit", false)) fit();
    if (command == "start_video") start_video(request);
    if (command == "add_frame") add_frame();
    if (command == "finish_video") finish_video();
    const auto renderer = static_cast<std::size_t>(viewer_.workspace.placement().renderer);
    request.answer({{"source", origin_name(viewer_.workspace.source())},
                    {"renderer", renderer_names.at(renderer)},
                    {"url", url}});
} catch (const std::exception& failure) {
    request.refuse(failure);
    if (const auto* error = dynamic_cast<const Error*>(&failure); error != nullptr && error->sticky()) throw;
}

void ViewCommands::change_set(const Request& request) {
    const std::vector<PointSet>& sets = viewer_.workspace.source().point_sets();
    const PointSet& set =
        sets[detail::find_name("set", request.text("name").value_or(""), sets, &PointSet::name)];
    DataView view = viewer_.display.view();
    SetSettings& settings = view.sets.at(set.name);
    if (const auto text = request.text("colour"))
        settings.colour.expression = colour_expression(*text, set, viewer_.workspace.source());
    if (const auto text = request.text("range")) parse_range(*text, settings.colour);
    if (const auto text = request.text("scale"))
        settings.colour.scale =
            text->empty() ? std::nullopt
                          : std::optional(static_cast<Scale>(detail::find_name("scale", *text, scale_names)));
    settings.radius = request.text("radius").value_or(settings.radius);
    settings.arrows = request.text("arrows").value_or(settings.arrows);
    settings.filter = request.text("where").value_or(settings.filter);
    settings.is_visible = request.members.value("visible", settings.is_visible);
    if (request.text("colour") == "" && !set.colour.channels.empty())
        viewer_.workspace.with_mapped_state(
            [&](const MappedState& mapped) { require_channels_in_range(mapped, set); });
    viewer_.display.set_view(std::move(view));
}

void ViewCommands::change_picture(const Request& request) {
    Display& display = viewer_.display;
    const bool ends_clipping = request.text("clip") == "";
    const ViewOptions options{.run = {.style = request.text("style"), .palette = request.text("palette")},
                              .clip = ends_clipping ? std::nullopt : request.text("clip"),
                              .camera = request.text("camera"),
                              .up = request.text("up"),
                              .bounds = request.text("bounds"),
                              .background = request.text("background")};
    require_well_formed(options);
    const ViewSettings named = RunPlan(options.run, {}).named_settings;

    std::vector<std::string> remarks;
    DataView view = with_options(display.view(), options, viewer_.workspace.state(), remarks);
    if (ends_clipping) view.slab.reset();
    view.shows_axes = request.members.value("axes", view.shows_axes);
    view.shows_legend = request.members.value("legend", view.shows_legend);
    display.set_view(std::move(view));
    if (request.members.contains("axes")) chosen_axes_ = display.view().shows_axes;
    if (request.members.contains("legend")) chosen_legend_ = display.view().shows_legend;
    if (options.run.style) display.settings().style = named.style;
    if (options.run.palette) display.settings().palette = named.palette;

    // A new box would reset the camera, but Python sets one thing at a time.
    const Pose before = display.camera().pose();
    apply_camera_options(options, display, viewer_.workspace.source());
    Pose pose = display.camera().pose();
    if (!options.camera && !options.up) std::tie(pose.yaw, pose.pitch) = std::tie(before.yaw, before.pitch);
    pose.is_orthographic = request.members.value("ortho", before.is_orthographic);
    display.camera().set_pose(pose);
    fills_view = fills_view || options.bounds;
}

void ViewCommands::show_labels(bool by_default) {
    DataView view = viewer_.display.view();
    view.shows_axes = chosen_axes_.value_or(by_default);
    view.shows_legend = chosen_legend_.value_or(by_default);
    viewer_.display.set_view(std::move(view));
}

void ViewCommands::fit() {
    viewer_.display.fit_again(Fit::Steps::present);
    fills_view = true;
}

Figure& ViewCommands::figure_of(Extent size) {
    if (!figure_ || size != figure_size_) figure_.emplace(size);
    figure_size_ = size;
    return *figure_;
}

Image ViewCommands::draw(Extent size, Figure::Samples samples) {
    Figure& figure = figure_of(size);
    if (fills_view) figure.zoom_to_fill(viewer_);
    return figure.draw(viewer_, samples);
}

void ViewCommands::send_picture(const Request& request) {
    const Extent size = parse_extent(request.text("size").value_or(""));
    const auto send = [&](std::span<const std::uint8_t> pixels) {
        request.answer({{"shape", {size.height, size.width, 3}}});
        request.append(std::as_bytes(pixels));
    };
    if (request.members.contains("path")) {
        write_png(path_from(request.members["path"]), draw(size, Figure::Samples::for_still));
        request.answer(Json::object());
    } else if (request.members.value("smooth", false)) {
        send(draw(size, Figure::Samples::for_still).rgb);
    } else {
        send(figure_of(size).draw_quickly(viewer_, fills_view));
    }
}

void ViewCommands::start_video(const Request& request) {
    if (video_) throw InputError("start a video", "this view is recording one already");
    video_size_ = parse_extent(request.text("size").value_or(""));
    const auto rate =
        static_cast<int>(parse_whole("the frame rate", request.text("fps").value_or(""), 1, 240));
    video_ = std::make_unique<VideoRecorder>(path_from(request.members.at("path")), video_size_, std::nullopt,
                                             rate);
}

void ViewCommands::add_frame() {
    if (!video_) throw InputError("add a frame", "the video has ended");
    video_->add(draw(video_size_, Figure::Samples::for_video));
    if (video_->failure()) finish_video();
}

void ViewCommands::finish_video() {
    if (const std::unique_ptr<VideoRecorder> video = std::move(video_)) video->finish();
}

}  // namespace mote::app
